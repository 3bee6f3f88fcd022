// Both signs of a volume, and skipping its unknown samples.
#include <gmock/gmock.h>

#include <map>

#include "tests/mesher/backends.hpp"
#include "tests/mesher/mesh_checks.hpp"
#include "tests/support/soundness.hpp"

namespace metamarch::test {
namespace {

/// A p orbital, with lobes of different sizes.
Volume orbital() {
  return makeVolume<float>(SampleType::kFloat32, {30, 24, 24}, [](int x, int y, int z) {
    return (x - 14.0) * std::exp(-length({x - 14.6, y - 11.4, z - 11.7}) / 2);
  });
}

/// Whether the triangles at each vertex are one fan or one ring.
bool isManifold(const Mesh& mesh) {
  std::vector<std::map<std::uint32_t, std::uint32_t>> fans(mesh.positions.size());
  for (const Triangle& t : mesh.triangles) {
    for (int i = 0; i < 3; ++i) fans[t[i]][t[(i + 1) % 3]] = t[(i + 2) % 3];
  }
  return std::ranges::all_of(fans, [](const auto& fan) {
    return std::ranges::count_if(fan,
                                 [&](const auto& link) { return !fan.contains(link.second); }) <= 1;
  });
}

TEST_P(Conformance, BothSignsGiveAPartEach) {
  Volume volume = orbital();
  for (const double scale : {1, -1}) {
    volume.value_scale = scale;
    for (const Method method : {Method::kCubes, Method::kDual}) {
      const Mesh both =
          mesh(volume, {.level = -0.2 * scale, .inside = Inside::kBoth, .method = method});
      EXPECT_TRUE(isSound(both));
      ASSERT_EQ(both.parts.size(), 2);
      EXPECT_EQ(both.parts[1].label, (Label{1, true}));
      EXPECT_NE(both.parts[0].color, both.parts[1].color);
      for (const int sign : {0, 1}) {
        const Mesh part = partsApart(both)[sign];
        const Mesh alone = mesh(volume, {.level = sign == 0 ? 0.2 : -0.2,
                                         .inside = sign == 0 ? Inside::kAbove : Inside::kBelow,
                                         .method = method});
        ASSERT_EQ(part.positions.size(), alone.positions.size());
        EXPECT_THAT(part.colors, testing::Each(both.parts[sign].color));
        for (std::size_t i = 0; i < part.positions.size(); ++i) {
          ASSERT_LT(length(widen(part.positions[i]) - widen(alone.positions[i])), 1e-4);
          ASSERT_GT(dot(widen(part.normals[i]), widen(alone.normals[i])), 0.9999);
        }
      }
    }
  }
  EXPECT_THAT(errorOf(Error::Kind::kInvalidInput,
                      [&] { mesh(volume, {.level = 0, .inside = Inside::kBoth}); }),
              testing::HasSubstr("level of 0"));
}

TEST_P(Conformance, BothSignsOfASceneAreWhole) {
  const Scene scene{
      .elements = {{.position = {-2, 0, 0}}, {.position = {2, 0, 0}, .strength = -1}}};
  const std::vector<Mesh> parts =
      partsApart(mesh(scene, {.samples = 100, .inside = Inside::kBoth}));
  ASSERT_EQ(parts.size(), 2);
  EXPECT_NEAR(volumeOf(parts[1]) / volumeOf(parts[0]), 1, 0.01);
}

TEST_P(Conformance, SkippingLeavesOneWallOfABand) {
  const Volume band = makeVolume<float>(SampleType::kFloat32, {20, 20, 24}, [](int, int, int z) {
    return std::abs(z - 10.3) < 1.5 ? z - 10.3 : NAN;
  });
  EXPECT_NEAR(areaOf(mesh(band, {.level = 0, .open = true})), 2 * 361, 1e-2);
  for (const Method method : {Method::kCubes, Method::kDual}) {
    const Mesh wall = mesh(band, {.level = 0, .method = method, .unknown = Unknown::kSkip});
    EXPECT_TRUE(isWellFormed(wall));
    EXPECT_NEAR(areaOf(wall), 361, 1e-2);
    for (const Vec3f& p : wall.positions) ASSERT_NEAR(p[2], 10.3, 1e-4);
  }
}

TEST_P(Conformance, SkippingKeepsJustTheKnownCellsAndStaysManifold) {
  const Index3 dims{16, 15, 10};
  const Volume volume = awkwardNoise(dims, kNoiseWithNans);
  const auto is_known = [&](const Mesh& of, const Triangle& t) {
    const Vec3 middle =
        (widen(of.positions[t[0]]) + widen(of.positions[t[1]]) + widen(of.positions[t[2]])) *
        (1.0 / 3);
    for (int corner = 0; corner < 8; ++corner) {
      const auto at = [&](int axis) {
        return static_cast<int>(middle[axis]) + (corner >> axis & 1);
      };
      if (std::isnan(
              static_cast<const float*>(volume.data)[(at(2) * dims[1] + at(1)) * dims[0] + at(0)]))
        return false;
    }
    return true;
  };
  const Mesh all = mesh(volume, {.level = 0, .open = true});
  const Mesh known = mesh(volume, {.level = 0, .unknown = Unknown::kSkip});
  EXPECT_EQ(known.triangles.size(), std::ranges::count_if(all.triangles, [&](const Triangle& t) {
              return is_known(all, t);
            }));
  for (const Method method : {Method::kCubes, Method::kDual}) {
    for (const int smooth : {0, 5}) {
      const Mesh result =
          mesh(volume, {.level = 0, .method = method, .smooth = smooth, .unknown = Unknown::kSkip});
      EXPECT_TRUE(isWellFormed(result));
      EXPECT_TRUE(isSoundSheet(result));
      EXPECT_TRUE(isManifold(result));
      EXPECT_TRUE(std::ranges::all_of(result.triangles,
                                      [&](const Triangle& t) { return is_known(result, t); }));
    }
  }
}

}  // namespace
}  // namespace metamarch::test
