// A volume's mesh depends on its values, and not on how they are laid out in memory.
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "tests/mesher/backends.hpp"
#include "tests/mesher/mesh_checks.hpp"

namespace metamarch::test {
namespace {

/// Lopsided, so that no exchange of axes leaves it alike, and wide enough for several blocks.
template <class Sample>
Volume lopsided(SampleType type, const Index3& dims = {70, 37, 33}) {
  return makeVolume<Sample>(type, dims, [](int x, int y, int z) {
    return 40 +
           12 * (std::sin(0.31 * x + 0.1 * z) + std::sin(0.53 * y) + std::cos(0.87 * z + x % 3));
  });
}

/// The same samples, with `order` from the fastest axis to the slowest, and steps of this many
/// samples along each.
template <class Sample>
Volume rearranged(const Volume& dense, const Index3& order, const Index3& steps) {
  Strides strides{};
  std::ptrdiff_t size = 1;
  std::ptrdiff_t first = 0;
  for (const int axis : order) {
    strides[axis] = size * steps[axis];
    if (steps[axis] < 0) first -= strides[axis] * (dense.dims[axis] - 1);
    size *= std::abs(steps[axis]) * dense.dims[axis];
  }
  const auto data = std::make_shared<std::vector<Sample>>(size, 99);
  const auto* from = static_cast<const Sample*>(dense.data);
  for (int z = 0; z < dense.dims[2]; ++z) {
    for (int y = 0; y < dense.dims[1]; ++y) {
      for (int x = 0; x < dense.dims[0]; ++x) {
        (*data)[first + x * strides[0] + y * strides[1] + z * strides[2]] = *from++;
      }
    }
  }
  return {.data = data->data() + first,
          .type = dense.type,
          .dims = dense.dims,
          .owner = data,
          .strides = strides};
}

TEST_P(Conformance, EveryOrderOfTheAxesGivesTheSameBytes) {
  const Volume floats = lopsided<float>(SampleType::kFloat32);
  const Volume bytes = lopsided<std::uint8_t>(SampleType::kUint8);
  for (const bool open : {false, true}) {
    const MeshOptions options{.level = 44.5, .open = open, .edges = true};
    const Mesh of_floats = mesh(floats, options);
    const Mesh of_bytes = mesh(bytes, options);
    ASSERT_GT(of_bytes.triangles.size(), 10000);
    Index3 order{0, 1, 2};
    do {
      SCOPED_TRACE(testing::PrintToString(order));
      EXPECT_TRUE(mesh(rearranged<float>(floats, order, {1, 1, 1}), options) == of_floats);
      EXPECT_TRUE(mesh(rearranged<std::uint8_t>(bytes, order, {-1, 2, -3}), options) == of_bytes);
    } while (std::ranges::next_permutation(order).found);
  }
}

TEST_P(Conformance, AStrideOfZeroRepeatsSamples) {
  Volume prism = lopsided<float>(SampleType::kFloat32, {30, 20, 2});
  const auto* plane = static_cast<const float*>(prism.data);
  prism.dims = {9, 30, 20};
  prism.strides = {0, 1, 30};
  const Volume dense = makeVolume<float>(SampleType::kFloat32, prism.dims,
                                         [&](int, int y, int z) { return plane[y + 30 * z]; });
  EXPECT_TRUE(mesh(prism, {.level = 50}) == mesh(dense, {.level = 50}));
}

TEST_P(Conformance, ACropIsTheMeshOfItsSamplesInTheirPlace) {
  Volume whole = lopsided<float>(SampleType::kFloat32, {72, 37, 33});
  whole.transform = {{{0, -2, 0, 10}, {3, 0, 1, 20}, {0, 0, 4, 30}}};
  const auto* samples = static_cast<const float*>(whole.data);
  for (const int left : {4, 5}) {  // Aligned for wide loads, and not.
    Volume copy = makeVolume<float>(SampleType::kFloat32, {64, 30, 9}, [&](int x, int y, int z) {
      return samples[left + x + 72 * (2 + y + 37 * (20 + z))];
    });
    copy.transform = {{{0, -2, 0, 6}, {3, 0, 1, 40.0 + 3 * left}, {0, 0, 4, 110}}};
    EXPECT_TRUE(mesh(crop(whole, {left, 2, 20}, copy.dims), {.level = 44}) ==
                mesh(copy, {.level = 44}));
  }
  EXPECT_THAT(errorOf(Error::Kind::kInvalidInput,
                      [&] {
                        crop(whole, {9, 0, 0}, {64, 2, 2});
                      }),
              testing::HasSubstr("within its volume"));
}

/// From the definition of binary16.
float valueOfHalf(int bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  const double size = exponent == 31  ? (fraction == 0 ? HUGE_VAL : NAN)
                      : exponent == 0 ? std::ldexp(fraction, -24)
                                      : std::ldexp(1024 + fraction, exponent - 25);
  return static_cast<float>(bits >= 0x8000 ? -size : size);
}

TEST_P(Conformance, Float16MeshesLikeTheSameValuesInFloat32) {
  // All 65,536 values, in an order that puts unlike ones side by side.
  const auto bits = [](int x, int y, int z) { return (x + 128 * (y + 32 * z)) * 40503U % 65536; };
  const Volume halves = makeVolume<std::uint16_t>(SampleType::kFloat16, {128, 32, 16}, bits);
  const Volume floats = makeVolume<float>(SampleType::kFloat32, halves.dims,
                                          [&](auto... at) { return valueOfHalf(bits(at...)); });
  for (const double level : {0.0, 1e-6, -1000.3}) {
    const MeshOptions options{.level = level,
                              .inside = level < 0 ? Inside::kBelow : Inside::kAbove};
    const Mesh expected = mesh(floats, options);
    EXPECT_TRUE(mesh(halves, options) == expected) << level;
    EXPECT_TRUE(mesh(rearranged<std::uint16_t>(halves, {2, 1, 0}, {1, 1, 1}), options) == expected);
  }
}

TEST_P(Conformance, Bfloat16MeshesLikeTheSameValuesInFloat32) {
  const auto bits = [](int x, int y, int z) { return (x + 128 * (y + 32 * z)) * 40503U % 65536; };
  const Volume halves = makeVolume<std::uint16_t>(SampleType::kBfloat16, {128, 32, 16}, bits);
  const Volume floats = makeVolume<std::uint32_t>(SampleType::kFloat32, halves.dims,
                                                  [&](auto... at) { return bits(at...) << 16; });
  for (const Unknown unknown : {Unknown::kOutside, Unknown::kSkip}) {
    const MeshOptions options{.level = 0.3, .unknown = unknown};
    EXPECT_TRUE(mesh(halves, options) == mesh(floats, options));
  }
}

TEST(Strides, PastTheLimitAreRefused) {
  Volume volume = lopsided<float>(SampleType::kFloat32, {2, 2, 2});
  volume.strides = {1, 2, std::ptrdiff_t{1} << 31};
  EXPECT_THAT(errorOf(Error::Kind::kTooLarge, [&] { gridOf(volume); }),
              testing::HasSubstr("strides"));
}

}  // namespace
}  // namespace metamarch::test
