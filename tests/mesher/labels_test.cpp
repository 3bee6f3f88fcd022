// A part for each label of a label map.
#include <gmock/gmock.h>

#include <limits>
#include <random>

#include "tests/mesher/backends.hpp"
#include "tests/mesher/mesh_checks.hpp"
#include "tests/support/soundness.hpp"

namespace metamarch::test {
namespace {

const MeshOptions kAllLabels{.labels = Labels{}};

/// The number, from 0, of the nearest of some seeded points.
auto nearestOf(int count, double side) {
  std::mt19937 random(7);
  std::uniform_real_distribution<double> place(0, side);
  std::vector<Vec3> points(count);
  for (Vec3& point : points) point = {place(random), place(random), place(random)};
  return [points](int x, int y, int z) {
    const auto distance = [&](const Vec3& p) {
      return length(p - Vec3{1.0 * x, 1.0 * y, 1.0 * z});
    };
    return std::ranges::min_element(points, {}, distance) - points.begin();
  };
}

std::vector<Label> labelsOf(const Mesh& mesh) {
  std::vector<Label> labels;
  labels.reserve(mesh.parts.size());
  for (const Part& part : mesh.parts) labels.push_back(part.label);
  return labels;
}

/// Each part is sound, and holds the centres of its own voxels and of no others.
template <class LabelAt>
void expectPartsHoldTheirVoxels(const Mesh& mesh, const Index3& dims, const LabelAt& label_at) {
  const std::vector<Mesh> parts = partsApart(mesh);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    ASSERT_TRUE(isSound(parts[i])) << "part " << i;
    EXPECT_THAT(parts[i].colors, testing::Each(mesh.parts[i].color));
    for (int n = 0; n < dims[0] * dims[1] * dims[2]; ++n) {
      const Index3 at{n % dims[0], n / dims[0] % dims[1], n / dims[0] / dims[1]};
      const auto label = static_cast<std::uint64_t>(label_at(at[0], at[1], at[2]));
      ASSERT_EQ(encloses(parts[i], {1.0 * at[0], 1.0 * at[1], 1.0 * at[2]}),
                label == mesh.parts[i].label.magnitude)
          << "part " << i << " and voxel " << testing::PrintToString(at);
    }
  }
}

TEST_P(LargeInput, EachVoxelsCentreIsInItsOwnPartAlone) {
  const Index3 dims{10, 9, 9};
  const auto cells = nearestOf(6, 10);
  const auto speckled = [&](int x, int y, int z) {
    return (x * 7 + y * y * 3 + z * x) % 5 == 0 ? (x + y * z) % 6 : cells(x, y, z);
  };
  const Volume volume = makeVolume<std::uint8_t>(SampleType::kUint8, dims, speckled);
  for (const Method method : {Method::kCubes, Method::kDual}) {
    for (const int smooth : {0, kLabelSmoothing}) {
      const Mesh result = mesh(volume, {.method = method, .smooth = smooth, .labels = Labels{}});
      EXPECT_EQ(result.parts.size(), 5);
      expectPartsHoldTheirVoxels(result, dims, speckled);
    }
  }
}

TEST_P(Conformance, ALabelsPartIsTheSurfaceOfItsMask) {
  const Index3 dims{33, 30, 16};
  const auto cells = nearestOf(12, 30);
  const Volume volume = makeVolume<std::int16_t>(SampleType::kInt16, dims, cells);
  for (const bool open : {false, true}) {
    const Mesh result = mesh(volume, {.open = open, .edges = true, .labels = Labels{}});
    const std::vector<Mesh> parts = partsApart(result);
    ASSERT_GT(parts.size(), 6);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const Volume mask =
          makeVolume<std::uint8_t>(SampleType::kUint8, dims, [&](int x, int y, int z) {
            return static_cast<std::uint64_t>(cells(x, y, z)) == result.parts[i].label.magnitude;
          });
      EXPECT_TRUE(open ? isWellFormed(parts[i]) : isClosedSolid(parts[i]));
      const Mesh alone = mesh(mask, {.level = 0.5, .open = open});
      EXPECT_EQ(parts[i].positions.size(), alone.positions.size());
      EXPECT_EQ(parts[i].triangles.size(), alone.triangles.size());
    }
  }
}

// In the small grid every brick is at the border, and in the large one none with a surface is.
TEST_P(Conformance, UnsmoothedLabelsHaveTheSameNormalsWhereverTheyLie) {
  const auto normals_with_margin = [&](int margin) {
    std::mt19937 random(3);
    const int side = 11 + 2 * margin;
    const auto noise = [&](int x, int y, int z) {
      return std::min({x, y, z}) >= margin && std::max({x, y, z}) < side - margin ? random() % 3
                                                                                  : 0;
    };
    const Volume volume = makeVolume<std::uint8_t>(SampleType::kUint8, {side, side, side}, noise);
    const Mesh result = mesh(volume, {.smooth = 0, .labels = Labels{}});
    std::vector<Vec3f> normals(result.normals.begin(), result.normals.end());
    std::ranges::sort(normals);
    return normals;
  };
  const std::vector<Vec3f> at_border = normals_with_margin(1);
  ASSERT_GT(at_border.size(), 3000);
  EXPECT_TRUE(normals_with_margin(17) == at_border);
}

TEST_P(Conformance, TwoLabelsThatTouchNeverCross) {
  const Volume volume =
      makeVolume<std::uint8_t>(SampleType::kUint8, {20, 20, 20}, [](int x, int y, int z) {
        return length(Vec3{x - 9.3, y - 9.6, z - 9.1}) < 6.5 ? 2 : 1;
      });
  for (const int smooth : {0, kLabelSmoothing}) {
    EXPECT_TRUE(isSound(mesh(volume, {.smooth = smooth, .labels = Labels{}}))) << smooth;
  }
}

TEST_P(Conformance, SmoothedLabelsKeepTheirVolumeHoweverThin) {
  // A voxel, a rod, a sheet, a block, and a slab that runs into three sides of the grid.
  const auto label_at = [](int x, int y, int z) {
    const bool middle = x >= 2 && x < 14 && y >= 2 && y < 14;
    if (z == 2) return x == 3 && y == 3 ? 1 : x == 8 && middle ? 2 : 0;
    return z == 5 && middle ? 3 : z >= 8 && z < 12 && middle ? 4 : z >= 15 && x < 12 ? 5 : 0;
  };
  const Volume volume = makeVolume<std::uint8_t>(SampleType::kUint8, {16, 16, 20}, label_at);
  const std::vector<Mesh> parts =
      partsApart(mesh(volume, {.smooth = kLabelSmoothing, .labels = Labels{}}));
  const std::vector<double> voxels{1, 12, 144, 576, 960};
  ASSERT_EQ(parts.size(), voxels.size());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    EXPECT_NEAR(volumeOf(parts[i]) / voxels[i], 1, i < 3 ? 0.05 : 0.01) << "label " << i + 1;
  }
}

template <class Sample>
void expectLabels(Mesher& mesher, SampleType type, const std::array<Sample, 3>& rising,
                  const std::vector<Label>& expected) {
  const auto region = [](int x, int y, int z) { return (x / 5 + y / 9 + z / 7) % 4; };
  const MeshOptions options{.smooth = 4, .labels = Labels{}};
  const Index3 dims{16, 12, 9};
  Mesh result;
  // In the other order, so that the part of label 1 below comes last here.
  mesher.mesh(makeVolume<Sample>(type, dims,
                                 [&](int x, int y, int z) {
                                   return region(x, y, z) == 0 ? Sample{0}
                                                               : rising[3 - region(x, y, z)];
                                 }),
              options, result);
  ASSERT_EQ(labelsOf(result), expected) << sampleTypeName(type);
  Mesh small;
  mesher.mesh(makeVolume<std::uint8_t>(SampleType::kUint8, dims, region), options, small);
  for (int i = 0; i < 3; ++i)
    EXPECT_EQ(partsApart(result)[i].positions, partsApart(small)[2 - i].positions);
}

TEST_P(Conformance, LabelsAreExactAndTheirNumbersMoveNothing) {
  constexpr std::uint64_t kTop = std::numeric_limits<std::uint64_t>::max();
  constexpr std::int64_t kLarge = std::int64_t{1} << 60;
  using enum SampleType;
  expectLabels<std::uint64_t>(mesher(), kUint64, {1, kTop - 1, kTop}, {{1}, {kTop - 1}, {kTop}});
  expectLabels<std::int64_t>(mesher(), kInt64,
                             {std::numeric_limits<std::int64_t>::min(), kLarge, kLarge + 1},
                             {{kTop / 2 + 1, true}, {kLarge}, {kLarge + 1}});
  expectLabels<std::int8_t>(mesher(), kInt8, {-128, -1, 127}, {{128, true}, {1, true}, {127}});
  expectLabels<std::uint16_t>(mesher(), kUint16, {7, 256, 65535}, {{7}, {256}, {65535}});
  expectLabels<std::int32_t>(mesher(), kInt32, {-5, 16777216, 16777217},
                             {{5, true}, {16777216}, {16777217}});
  expectLabels<float>(mesher(), kFloat32, {-7, -2, 1000}, {{7, true}, {2, true}, {1000}});
  expectLabels<double>(mesher(), kFloat64, {1, 2, 1e15}, {{1}, {2}, {1000000000000000}});
}

TEST_P(Conformance, LabelsAreScaledValuesAndMustBeWhole) {
  Volume volume = makeVolume<float>(SampleType::kFloat32, {9, 4, 4}, [](int x, int, int) {
    return x == 0 ? NAN : x == 1 ? -0.0F : static_cast<float>(x % 3);
  });
  EXPECT_EQ(labelsOf(mesh(volume, kAllLabels)), (std::vector<Label>{{1}, {2}}));
  volume.value_scale = -3;
  volume.value_offset = 3;
  volume.data = static_cast<const float*>(volume.data) + 2;
  volume.dims = {7, 4, 4};
  volume.strides = {1, 9, 36};
  EXPECT_EQ(labelsOf(mesh(volume, kAllLabels)), (std::vector<Label>{{3, true}, {3}}));
  volume.value_scale = 0.5;
  EXPECT_THAT(errorOf(Error::Kind::kInvalidInput, [&] { mesh(volume, kAllLabels); }),
              testing::HasSubstr("whole numbers"));
  EXPECT_THAT(errorOf(Error::Kind::kInvalidInput, [&] { mesh(Scene{}, kAllLabels); }),
              testing::HasSubstr("only a volume"));
}

TEST_P(Conformance, SegmentsNameColourAndChooseTheLabelsOfEachLayer) {
  // Two layers, interleaved as 3D Slicer stores them.
  Volume volume = makeVolume<std::uint8_t>(SampleType::kUint8, {24, 8, 8}, [](int i, int y, int) {
    return i % 2 == 0 ? i / 8 : y > 4 ? 1 : 0;
  });
  volume.dims[0] = 12;
  volume.strides = {2, 24, 192};
  volume.layers = {static_cast<const char*>(volume.data) + 1};
  Labels labels{
      .segments = {{{2}, 0, "liver", Color{1, 2, 3}}, {{1}, 1, "tumour"}, {{9}, 0, "absent"}}};
  const Mesh all = mesh(volume, {.labels = labels});
  ASSERT_EQ(labelsOf(all), (std::vector<Label>{{1}, {2}, {1}}));
  EXPECT_EQ(all.parts[0].name, "");
  EXPECT_EQ(all.parts[1].name, "liver");
  EXPECT_EQ(all.parts[1].color, (Color{1, 2, 3}));
  EXPECT_EQ(all.parts[2].name, "tumour");
  EXPECT_EQ(all.parts[2].layer, 1);
  EXPECT_NE(all.parts[2].color, all.parts[0].color);
  for (const Mesh& part : partsApart(all)) EXPECT_TRUE(isSound(part));

  labels.only_listed = true;
  EXPECT_EQ(mesh(volume, {.labels = labels}).parts,
            std::vector(all.parts.begin() + 1, all.parts.end()));
  labels.segments.clear();
  EXPECT_TRUE(mesh(volume, {.labels = labels}).triangles.empty());
}

TEST_P(LargeInput, EveryVoxelMayHaveALabelOfItsOwn) {
  const Volume volume =
      makeVolume<std::uint32_t>(SampleType::kUint32, {15, 16, 17},
                                [](int x, int y, int z) { return 1 + x + 15 * (y + 16 * z); });
  const Mesh result = mesh(volume, kAllLabels);
  EXPECT_EQ(result.parts.size(), 15 * 16 * 17);
  EXPECT_EQ(result.triangles.size(), 8 * result.parts.size());
  EXPECT_TRUE(isClosedSolid(result));
}

TEST_P(LargeInput, LabelsGiveTheSameBytesEveryTimeAndInAnyLayout) {
  const auto cells = nearestOf(40, 60);
  const Volume volume = makeVolume<std::uint16_t>(SampleType::kUint16, {61, 50, 33}, cells);
  Volume turned = makeVolume<std::uint16_t>(SampleType::kUint16, {33, 50, 61},
                                            [&](int z, int y, int x) { return cells(x, y, z); });
  turned.dims = volume.dims;
  turned.strides = {50 * 33, 33, 1};
  const MeshOptions options{.smooth = 12, .labels = Labels{}};
  const Mesh first = mesh(volume, options);
  EXPECT_TRUE(mesh(turned, options) == first);
  const Mesh cpu = meshOnCpu(volume, options, 1);
  EXPECT_TRUE(meshOnCpu(volume, options, 2) == cpu);
  EXPECT_EQ(first.parts, cpu.parts);
  ASSERT_TRUE(first.triangles == cpu.triangles);
  for (std::size_t i = 0; i < cpu.positions.size(); ++i) {
    ASSERT_LT(length(widen(first.positions[i]) - widen(cpu.positions[i])), 0.02);
  }
}

}  // namespace
}  // namespace metamarch::test
