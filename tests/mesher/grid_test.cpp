// Grids of a given cell, and within given bounds.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "tests/mesher/backends.hpp"
#include "tests/mesher/mesh_checks.hpp"
#include "tests/mesher/reference_field.hpp"

namespace metamarch::test {
namespace {

using testing::HasSubstr;

/// Whether every vertex of `part` is in `whole`, with the very same position and normal.
testing::AssertionResult keepsItsVerticesIn(const Mesh& part, const Mesh& whole) {
  std::set<std::pair<Vec3f, Vec3f>> all;
  for (std::size_t i = 0; i < whole.positions.size(); ++i)
    all.emplace(whole.positions[i], whole.normals[i]);
  std::size_t lost = 0;
  for (std::size_t i = 0; i < part.positions.size(); ++i)
    lost += !all.contains({part.positions[i], part.normals[i]});
  if (lost == 0 && part.origin == whole.origin && !part.positions.empty())
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << lost << " of " << part.positions.size() << " vertices moved";
}

TEST_P(Conformance, WithACellWhatStandsStillKeepsItsVertices) {
  constexpr MeshOptions kOptions{.cell = 0.07};
  for (const Vec3& place : {Vec3{}, Vec3{1e6, -2e6, 30}}) {
    for (const bool shaped : {false, true}) {
      Scene scene = randomScene(2, 12, Falloff::kCubic, shaped);
      scene.bounds.reset();
      for (Element& element : scene.elements) element.position = element.position + place;
      const Mesh alone = mesh(scene, kOptions);
      EXPECT_TRUE(isClosedSolid(alone));
      scene.elements.push_back({.position = place + Vec3{-7.3, 5.1, -4.9}, .radius = 0.5});
      EXPECT_TRUE(keepsItsVerticesIn(alone, mesh(scene, kOptions)));
    }
    std::vector<Vec3f> positions;
    positions.reserve(301);
    for (int i = 0; i < 300; ++i)
      positions.push_back({std::sin(1.0F * i), std::sin(2.3F * i), 0.003F * i});
    const Mesh alone =
        mesh(Particles{.positions = positions, .radius = 0.13, .origin = place}, kOptions);
    positions.push_back({-9.1F, -3.3F, -5.7F});
    EXPECT_TRUE(keepsItsVerticesIn(
        alone, mesh(Particles{.positions = positions, .radius = 0.13, .origin = place}, kOptions)));
  }
}

TEST_P(Conformance, WithACellTheSurfaceIsStillTheFields) {
  for (const Falloff falloff : {Falloff::kCubic, Falloff::kInverseSquare}) {
    Scene scene = randomScene(4, 9, falloff, true);
    scene.bounds.reset();
    for (Element& element : scene.elements) element.position = element.position + Vec3{100, -50, 7};
    const double cell = gridOf(scene, {.samples = 50}).transform[0][0];
    const MeshOptions options{.cell = cell};
    for (const auto& row : gridOf(scene, options).transform)
      EXPECT_NEAR(std::remainder(row[3] / cell, 1), 0, 1e-9);
    const Mesh result = mesh(scene, options);
    EXPECT_TRUE(isClosedSolid(result));
    EXPECT_TRUE(hasVertexOnEachCrossedEdge(result, scene, options));
    EXPECT_LT(deviationOf(result, scene, options).mean_cells, 0.002);
  }
}

TEST_P(Conformance, BoundsCutABallInHalfAndCapIt) {
  const std::vector<Vec3f> centre{{0, 0, 0}};
  const Particles ball{
      .positions = centre, .origin = {5, 0, 0}, .bounds = Box{{9, 9, 9}, {10, 10, 10}}};
  const Scene scene{.elements = {{.position = {5, 0, 0}, .radius = kParticleReach}}};
  for (const Source& source : {Source(ball), Source(scene)}) {
    for (const std::optional<double> cell : {std::optional<double>(), std::optional(0.04)}) {
      const Mesh half =
          mesh(source, {.samples = 80, .cell = cell, .bounds = Box{{5, -2, -2}, {7, 2, 2}}});
      EXPECT_TRUE(isClosedSolid(half));
      EXPECT_NEAR(volumeOf(half), 2 * M_PI / 3, 0.01);
    }
  }
}

TEST(Bounds, CutAVolumeToTheSamplesThatCoverThem) {
  Volume volume = makeVolume<float>(SampleType::kFloat32, {10, 20, 30}, [](auto...) { return 1; });
  volume.transform = {{{0, -2, 0, 10}, {0.1, 0, 0, 0}, {0, 0, 4, 30}}};
  const Grid grid = gridOf(volume, {.bounds = Box{{-5, 0.3, -1e300}, {3, 0.6, 1e300}}});
  EXPECT_THAT(grid.dims, testing::ElementsAre(4, 6, 30));
  const Box box = boundsOf(grid);
  EXPECT_THAT(box.min, testing::Pointwise(testing::DoubleEq(), Vec3{-6, 0.3, 30}));
  EXPECT_THAT(box.max, testing::Pointwise(testing::DoubleEq(), Vec3{4, 0.6, 146}));
  EXPECT_THAT(errorOf(Error::Kind::kInvalidInput,
                      [&] {
                        gridOf(volume, {.bounds = Box{{11, 0, 40}, {12, 1, 50}}});
                      }),
              HasSubstr("between (-28, 0, 30) and (10, 0.9, 146)"));
}

TEST(Cell, PastTheLimitsIsRefused) {
  const Scene ball{.elements = {{}}};
  EXPECT_THAT(errorOf(Error::Kind::kTooLarge, [&] { gridOf(ball, {.cell = 1e-5}); }),
              HasSubstr("32,768"));
  EXPECT_THAT(errorOf(Error::Kind::kTooLarge, [&] { gridOf(ball, {.cell = 1e-4}); }),
              HasSubstr("2^38"));
  for (const double cell : {0.0, -1.0, 1.0 * NAN}) {
    EXPECT_THAT(errorOf(Error::Kind::kInvalidInput, [&] { gridOf(ball, {.cell = cell}); }),
                HasSubstr("cell"));
  }
  EXPECT_THAT(gridOf(Particles{}, {.cell = 1e-9}).dims, testing::Each(2));
}

}  // namespace
}  // namespace metamarch::test
