#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <random>

#include "tests/mesher/backends.hpp"
#include "tests/mesher/mesh_checks.hpp"

namespace metamarch::test {
namespace {

template <class Sample>
Volume noise(SampleType type, const Index3& dims, double low, double high, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> value(low, high);
  return makeVolume<Sample>(type, dims, [&](int, int, int) { return value(random); });
}

Volume floatNoise(const Index3& dims, unsigned seed = 1) {
  return noise<float>(SampleType::kFloat32, dims, -1, 1, seed);
}

/// Sparse enough that many bricks are empty, and crossing every border.
Volume waves(const Index3& dims) {
  return makeVolume<float>(SampleType::kFloat32, dims, [](int x, int y, int z) {
    return std::sin(0.11 * x + 1) + std::sin(0.13 * y + 2) + std::sin(0.17 * z);
  });
}

template <class Sample>
std::size_t countVertices(Mesher& mesher, SampleType type, Sample corner, Sample rest,
                          const MeshOptions& options) {
  Mesh mesh;
  const auto value = [&](int x, int y, int z) { return x + y + z == 0 ? corner : rest; };
  return mesher.mesh(makeVolume<Sample>(type, {2, 2, 2}, value), options, mesh).vertices;
}

TEST_P(Conformance, AllCases) {
  std::size_t triangles = 0;
  for (int inside = 0; inside < 256; ++inside) {
    SCOPED_TRACE(inside);
    const Volume cell =
        makeVolume<float>(SampleType::kFloat32, {2, 2, 2},
                          [&](int x, int y, int z) { return inside >> (x + 2 * y + 4 * z) & 1; });
    expectConforms(mesher(), cell, {.level = 0.25});
    triangles += mesh(cell, {.level = 0.25, .open = true}).triangles.size();
  }
  EXPECT_EQ(triangles, 820);
}

TEST_P(Conformance, NoiseOfSizesAroundBricksBlocksAndWords) {
  unsigned seed = 0;
  for (const int size : {2, 3, 6, 7, 8, 9, 27, 28, 29, 30, 32, 33, 57, 63, 64, 65, 128, 132}) {
    for (const Index3& dims : {Index3{size, 9, 3}, Index3{2, size, 8}, Index3{8, 4, size}}) {
      SCOPED_TRACE(testing::PrintToString(dims));
      expectConforms(mesher(), floatNoise(dims, ++seed), {.level = 0});
    }
  }
}

TEST_P(Conformance, NoiseAcrossBlockCorners) {
  expectConforms(mesher(), floatNoise({31, 32, 33}), {.level = 0.5});
}

TEST_P(Conformance, SparseSurface) {
  expectConforms(mesher(), waves({140, 61, 59}), {.level = 0.75});
}

TEST_P(Conformance, SamplesEqualToTheLevel) {
  const Volume volume = noise<std::int8_t>(SampleType::kInt8, {17, 16, 15}, -1.99, 1.99);
  for (const Inside inside : {Inside::kAbove, Inside::kBelow}) {
    expectConforms(mesher(), volume, {.level = 0, .inside = inside});
  }
}

TEST_P(Conformance, EverySampleType) {
  for (const Index3& dims : {Index3{67, 9, 10}, Index3{132, 10, 3}}) {
    const std::pair<Volume, double> cases[] = {
        {noise<std::uint8_t>(SampleType::kUint8, dims, 0, 255.9), 200},
        {noise<std::int8_t>(SampleType::kInt8, dims, -128.9, 127.9), -20.5},
        {noise<std::uint16_t>(SampleType::kUint16, dims, 0, 65535), 40000.25},
        {noise<std::int16_t>(SampleType::kInt16, dims, -32768, 32767), -500},
        {noise<std::uint32_t>(SampleType::kUint32, dims, 0, 4294967295), 3e9},
        {noise<std::int32_t>(SampleType::kInt32, dims, -2147483648, 2147483647), -7},
        {noise<std::int32_t>(SampleType::kInt32, dims, 2e9, 2e9 + 9), 2e9 + 4.5},
        {noise<float>(SampleType::kFloat32, dims, -1e30, 1e30), 0},
        {noise<float>(SampleType::kFloat32, dims, -1e-36, 1e-36), 0},
        {noise<double>(SampleType::kFloat64, dims, 1, 1 + 1e-12), 1 + 5e-13},
        {noise<double>(SampleType::kFloat64, dims, -1e-200, 1e-200), 0},
        {noise<double>(SampleType::kFloat64, dims, -1e200, 1e200), 0}};
    for (const auto& [volume, level] : cases) {
      SCOPED_TRACE(testing::Message() << "type " << static_cast<int>(volume.type) << ", " << level);
      expectConforms(mesher(), volume, {.level = level});
      expectConforms(mesher(), volume, {.level = level, .inside = Inside::kBelow});
    }
  }
}

/// Rows of whole 16-byte loads take another way on the GPU.
template <class Sample>
void expectNarrowRowsConform(Mesher& mesher, SampleType type) {
  using Limits = std::numeric_limits<Sample>;
  for (const int width : {16, 48, 144}) {
    for (const double level :
         {Limits::min() + 0.5, -0.5, 0.5, Limits::max() * 0.5, 77.0, Limits::max() - 0.5}) {
      std::mt19937 random(width);
      const Volume rows = makeVolume<Sample>(type, {width, 9, 35}, [&](int, int, int) {
        const auto draw = static_cast<int>(random() >> 8);
        return draw % 2 == 0 ? draw / 2 : static_cast<int>(level) + draw / 2 % 3 - 1;
      });
      Volume columns = rows;
      columns.dims = {35, 9, width};
      columns.strides = {std::int64_t{9} * width, width, 1};
      for (const Volume& volume : {rows, columns}) {
        for (const Inside inside : {Inside::kAbove, Inside::kBelow}) {
          const MeshOptions options{.level = level, .inside = inside};
          Mesh result;
          mesher.mesh(volume, options, result);
          ASSERT_TRUE(result.triangles == meshOnCpu(volume, options).triangles)
              << testing::PrintToString(volume.dims) << " at " << level;
        }
      }
    }
  }
}

TEST_P(Cuda, RowsOfSmallIntegersGiveTheCpusTriangles) {
  expectNarrowRowsConform<std::uint8_t>(mesher(), SampleType::kUint8);
  expectNarrowRowsConform<std::int8_t>(mesher(), SampleType::kInt8);
  expectNarrowRowsConform<std::uint16_t>(mesher(), SampleType::kUint16);
  expectNarrowRowsConform<std::int16_t>(mesher(), SampleType::kInt16);
}

TEST_P(Conformance, LevelIsRoundedForFloat32Only) {
  // 0.7F is a little less than 0.7, and 2^24 + 1 is not a float.
  const MeshOptions options{.level = 0.7};
  EXPECT_EQ(countVertices<float>(mesher(), SampleType::kFloat32, 0.7F, 0, options), 6);
  EXPECT_EQ(countVertices<double>(mesher(), SampleType::kFloat64, 0.7F, 0, options), 0);
  EXPECT_EQ(
      countVertices<int>(mesher(), SampleType::kInt32, 16777217, 16777216, {.level = 16777217}), 6);
}

TEST_P(Conformance, LevelBeyondTheTypesRange) {
  const auto count = [&](double level, Inside inside) {
    return countVertices<std::uint8_t>(mesher(), SampleType::kUint8, 255, 0,
                                       {.level = level, .inside = inside});
  };
  EXPECT_EQ(count(255.5, Inside::kAbove), 0);
  EXPECT_EQ(count(-1e300, Inside::kAbove), 24);
  EXPECT_EQ(count(-0.5, Inside::kBelow), 0);
  EXPECT_EQ(count(1e300, Inside::kBelow), 24);
}

TEST_P(Conformance, SamplesThatAreNotFinite) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const float values[] = {-1, -0.5, 0, 0.25, 1, 2, -3, std::nanf(""), kInfinity, -kInfinity};
  std::mt19937 random(3);
  const Volume volume = makeVolume<float>(SampleType::kFloat32, {70, 11, 12},
                                          [&](int, int, int) { return values[random() % 10]; });
  expectConforms(mesher(), volume, {.level = 0});
  expectConforms(mesher(), volume, {.level = 0, .inside = Inside::kBelow});
}

TEST_P(Conformance, ScaledValues) {
  Volume volume = noise<std::uint8_t>(SampleType::kUint8, {12, 13, 14}, 0, 7);
  volume.value_offset = 1;
  for (const double scale : {0.1, -0.7}) {
    volume.value_scale = scale;
    expectConforms(mesher(), volume, {.level = 3 * scale + 1});
  }
}

TEST_P(Conformance, SkewedAndMirroredTransforms) {
  Volume volume = floatNoise({10, 11, 12});
  for (const double hand : {1.0, -1.0}) {
    volume.transform = {{{0.5 * hand, 0.3, 0, -7}, {0.1 * hand, 0, 3, 2}, {0, -0.6, 0.4, 11}}};
    expectConforms(mesher(), volume, {.level = 0});
    expectConforms(mesher(), volume, {.level = 0, .inside = Inside::kBelow});
  }
}

TEST_P(Conformance, ThinCellsKeepTheirVerticesApartOrAreRefused) {
  Volume volume = noise<std::uint8_t>(SampleType::kUint8, {8, 8, 512}, 0, 3);
  const auto skewed = [](double tilt) {
    return Affine{{{1, 0, 1, 0}, {0, 1, 0, 0}, {1, 0, 1 + tilt, 0}}};
  };
  volume.transform = skewed(0.01);
  EXPECT_TRUE(isClosedSolid(mesh(volume, {.level = 1})));
  volume.transform = skewed(0.001);
  EXPECT_THAT(errorOf(Error::Kind::kInvalidInput, [&] { mesh(volume, {.level = 1}); }),
              testing::HasSubstr("too skewed"));
}

TEST_P(Conformance, VerticesBesideAnInfiniteSampleAreMidway) {
  const Volume volume = makeVolume<float>(SampleType::kFloat32, {3, 3, 3}, [](int x, int y, int z) {
    return x == 1 && y == 1 && z == 1 ? INFINITY : 0;
  });
  const Mesh result = mesh(volume, {.level = 0.5});
  ASSERT_EQ(result.positions.size(), 6);
  for (const Vec3f& at : result.positions) EXPECT_EQ(length(widen(at) - Vec3{1, 1, 1}), 0.5);
}

TEST_P(Conformance, FarFromZeroKeepsDetailInTheOrigin) {
  Volume volume = floatNoise({9, 9, 9});
  EXPECT_EQ(mesh(volume, {.level = 0}).origin, Vec3{});
  volume.transform = {{{0.01, 0, 0, 5e6}, {0, 0.01, 0, -4e6}, {0, 0, 0.01, 300}}};
  EXPECT_NEAR(mesh(volume, {.level = 0}).origin[0], 5e6, 0.1);
  expectConforms(mesher(), volume, {.level = 0});
}

TEST_P(LargeInput, LongestAxisWithTies) {
  for (const Index3& dims : {Index3{32768, 2, 2}, Index3{2, 32768, 2}, Index3{2, 2, 32768}}) {
    Volume volume = noise<std::uint8_t>(SampleType::kUint8, dims, 0, 1.2);
    expectConforms(mesher(), volume, {.level = 1});
    volume.transform = {{{0.6, 0.8, 0, 0}, {-0.8, 0.6, 0, 0}, {0, 0, 0.7, 0}}};
    EXPECT_TRUE(isClosedSolid(mesh(volume, {.level = 1})));
  }
}

TEST_P(Conformance, VolumeGivesTheSameBytesEveryTimeAndTheCpusTriangles) {
  const Volume volume = waves({100, 90, 80});
  for (const bool open : {false, true}) {
    const MeshOptions options{.level = 0.25, .open = open};
    const Mesh first = mesh(volume, options);
    mesh(floatNoise({40, 40, 40}), options);  // Leaves other contents in the working memory.
    EXPECT_TRUE(mesh(volume, options) == first);

    const Mesh cpu = meshOnCpu(volume, options, 1);
    EXPECT_TRUE(meshOnCpu(volume, options, 2) == cpu);
    ASSERT_TRUE(first.triangles == cpu.triangles);
    for (std::size_t i = 0; i < cpu.positions.size(); ++i) {
      ASSERT_LT(length(widen(first.positions[i]) - widen(cpu.positions[i])), 1e-4);
    }
  }
}

}  // namespace
}  // namespace metamarch::test
