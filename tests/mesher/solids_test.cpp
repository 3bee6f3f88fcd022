// Solids: their surfaces against a reference, their colours, their grids and their limits.
#include <gmock/gmock.h>

#include <numbers>
#include <random>

#include "tests/mesher/backends.hpp"
#include "tests/mesher/mesh_checks.hpp"
#include "tests/mesher/reference_solids.hpp"
#include "tests/support/soundness.hpp"

namespace metamarch::test {
namespace {

using testing::HasSubstr;

constexpr Color kRed{255, 0, 0};
constexpr Color kBlue{0, 0, 255};

Scene solidsOf(std::vector<Element> elements) {
  return {.elements = std::move(elements), .kind = SceneKind::kSolids};
}

std::vector<Element> everyShape() {
  std::vector<Element> shapes{
      {.radius = 0.7, .shape = ShapeKind::kSphere},
      {.shape = ShapeKind::kEllipsoid, .size = {1.8, 0.5, 1.1}},
      {.shape = ShapeKind::kBox, .size = {1.4, 0.9, 1.1}},
      {.shape = ShapeKind::kBox, .size = {1.4, 0.9, 1.1}, .round = 0.2},
      {.radius = 0.5, .shape = ShapeKind::kCylinder, .height = 1.3},
      {.radius = 0.5, .shape = ShapeKind::kCylinder, .height = 1.3, .round = 0.15},
      {.radius = 0.7, .shape = ShapeKind::kCone, .height = 1.2},
      {.radius = 0.3, .shape = ShapeKind::kCone, .height = 1.2, .round = 0.1, .top_radius = 0.7},
      {.radius = 0.6, .shape = ShapeKind::kTorus, .tube = 0.25},
      {.shape = ShapeKind::kCurve, .points = {{{-0.6, 0, 0}, 0.4}, {{0.7, 0.2, 0}, 0.1}}},
      {.shape = ShapeKind::kCurve,
       .points = {{{-0.7, 0, 0}, 0.25},
                  {{0, 0.5, 0.2}, 0.15},
                  {{0.6, 0, 0}, 0.2},
                  {{0, -0.5, -0.3}, 0.1}}},
      {.radius = 0.6, .shape = ShapeKind::kSphere, .shell = 0.15},
      {.position = {0.5, 0, 0},
       .radius = 0.3,
       .shape = ShapeKind::kSphere,
       .repeat = {4, {0, 0.1, 0}, 70}}};
  for (Element& shape : shapes) shape.rotation = {0.3, -0.2, 0.5, 0.8};
  return shapes;
}

/// The mean distance, in cells, of up to some 3,000 of the vertices from the reference's surface.
double meanDeviation(const Mesh& mesh, const Scene& scene, double cell) {
  double total = 0;
  double count = 0;
  for (std::size_t i = 0; i < mesh.positions.size(); i += mesh.positions.size() / 3000 + 1) {
    total += std::abs(referenceDistance(scene, widen(mesh.positions[i]) + mesh.origin));
    ++count;
  }
  return total / count / cell;
}

Box boxOf(const Mesh& mesh) {
  Box box{widen(mesh.positions.at(0)), widen(mesh.positions.at(0))};
  for (const Vec3f& position : mesh.positions) {
    for (int i = 0; i < 3; ++i) {
      box.min[i] = std::min<double>(box.min[i], position[i]);
      box.max[i] = std::max<double>(box.max[i], position[i]);
    }
  }
  return box;
}

Color colorNear(const Mesh& mesh, const Vec3& point) {
  const auto nearest = std::ranges::min_element(
      mesh.positions, {}, [&](const Vec3f& position) { return length(widen(position) - point); });
  return mesh.colors.at(nearest - mesh.positions.begin());
}

TEST(Solids, FieldIsTheDefinedDistance) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> coordinate(-1.2, 1.2);
  std::vector<Vec3> points(500);
  for (Vec3& p : points) p = {coordinate(random), coordinate(random), coordinate(random)};
  points[0] = {};
  std::vector<Scene> scenes;
  for (const Element& shape : everyShape()) scenes.push_back(solidsOf({shape}));
  for (unsigned seed = 0; seed < 10; ++seed) scenes.push_back(randomSolids(seed, 6));
  for (std::size_t s = 0; s < scenes.size(); ++s) {
    const std::vector<float> values = sampleField(scenes[s], points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double truth = referenceDistance(scenes[s], points[i]);
      // Far inside a curve's bend, many of its spheres are almost equally near.
      ASSERT_NEAR(values[i], truth, 2e-5 + 2e-3 * std::abs(truth))
          << "scene " << s << ", point " << i;
    }
  }
}

TEST_P(Conformance, SolidsOfEveryShapeLieOnTheirSurface) {
  int index = 0;
  for (const Element& shape : everyShape()) {
    SCOPED_TRACE(index++);
    const Scene scene = solidsOf({shape});
    const Mesh result = mesh(scene, {.samples = 64});
    EXPECT_TRUE(isClosedSolid(result));
    // A dual vertex stands off a curved surface by the square of the cell, so 128 samples halve it.
    EXPECT_LT(meanDeviation(result, scene, gridOf(scene, {.samples = 64}).transform[0][0]), 0.02);
  }
}

TEST_P(LargeInput, SolidsUnderEveryOperationLieOnTheirSurface) {
  int index = 0;
  for (Element shape : everyShape()) {
    for (const Operation op : {Operation::kAdd, Operation::kSubtract, Operation::kIntersect}) {
      SCOPED_TRACE(index++);
      shape.op = op;
      shape.blend = index % 2 == 0 ? 0 : 0.15;
      const Scene scene = solidsOf(
          {{.position = {0.2, -0.5, 0}, .shape = ShapeKind::kBox, .size = {1.5, 1.2, 1.6}}, shape});
      EXPECT_LT(meanDeviation(mesh(scene, {}), scene, gridOf(scene).transform[0][0]), 0.01);
    }
  }
}

TEST_P(LargeInput, SolidsAtRandomAreSoundAndOnTheirSurface) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    const Scene scene = randomSolids(seed, 8);
    const MeshOptions options{.samples = 36};
    EXPECT_TRUE(isSound(mesh(scene, options)));
    const Mesh fine = mesh(scene, {.method = Method::kCubes});
    EXPECT_LT(meanDeviation(fine, scene, gridOf(scene).transform[0][0]), 0.002);
  }
}

// sampleField folds the whole tape, so this holds pruning to dropping nothing that matters.
TEST_P(Conformance, SolidsCrossTheVeryEdgesThatTheWholeTapeDoes) {
  for (unsigned seed = 20; seed < 23; ++seed) {
    const Scene scene = randomSolids(seed, 16);
    const MeshOptions options{.samples = 40, .open = true, .edges = true};
    const Grid grid = gridOf(scene, options);
    const double cell = grid.transform[0][0];
    const Vec3 first = boundsOf(grid).min;
    const auto [nx, ny, nz] = grid.dims;
    std::vector<Vec3> points;
    for (int z = 0; z < nz; ++z) {
      for (int y = 0; y < ny; ++y) {
        for (int x = 0; x < nx; ++x) points.push_back(first + Vec3{x * cell, y * cell, z * cell});
      }
    }
    const std::vector<float> values = sampleField(scene, points);
    // Shapes are grown a little for a grid, so a sample that is nearly on the surface may differ.
    std::size_t sure = 0;
    std::size_t unsure = 0;
    for (int i = 0; i < nx * ny * nz; ++i) {
      for (const auto& [step, last] : {std::pair{1, i % nx == nx - 1},
                                       {nx, i / nx % ny == ny - 1},
                                       {nx * ny, i / nx / ny == nz - 1}}) {
        if (last) continue;
        const bool close = std::min(std::abs(values[i]), std::abs(values[i + step])) < cell / 256;
        unsure += close ? 1 : 0;
        sure += !close && (values[i] < 0) != (values[i + step] < 0) ? 1 : 0;
      }
    }
    EXPECT_GT(sure, 1000);
    EXPECT_THAT(mesh(scene, options).positions.size(),
                testing::AllOf(testing::Ge(sure), testing::Le(sure + unsure)));
  }
}

// A brick keeps only the steps that matter near its surface, and on the GPU a long list takes
// another way. A coarse grid makes the lists long.
TEST_P(Conformance, SolidsThatCrowdABrickHaveTheirCrossingsOnTheWholeTape) {
  for (const int count : {10, 40, 150}) {
    for (unsigned seed = 30; seed < 34; ++seed) {
      Scene scene = randomSolids(seed, count);
      std::erase_if(scene.elements,
                    [](const Element& solid) { return solid.op == Operation::kIntersect; });
      const MeshOptions options{.samples = 20, .open = true, .method = Method::kCubes};
      std::vector<Vec3> points;
      for (const Vec3f& position : mesh(scene, options).positions)
        points.push_back(widen(position));
      ASSERT_GT(points.size(), 100);
      const double cell = gridOf(scene, options).transform[0][0];
      for (const float value : sampleField(scene, points)) {
        ASSERT_LT(std::abs(value) / cell, 0.1) << count << " solids of seed " << seed;
      }
    }
  }
}

TEST_P(LargeInput, SolidsInTheirThousandsAreClosedAndRepeatable) {
  Scene scene = randomSolids(5, 1500);
  std::erase_if(scene.elements,
                [](const Element& solid) { return solid.op == Operation::kIntersect; });
  for (Element& solid : scene.elements) solid.position = solid.position * 8;
  const Mesh result = mesh(scene, {.samples = 200});
  EXPECT_TRUE(isClosedSolid(result));
  const Mesh again = mesh(scene, {.samples = 200});
  EXPECT_TRUE(again.positions == result.positions && again.triangles == result.triangles &&
              again.colors == result.colors);
}

TEST_P(Conformance, SolidsWithFlushFacesLeaveNoFilm) {
  // Every face lies on a plane of samples.
  const Scene stacked =
      solidsOf({{.position = {0, -0.5, 0}, .shape = ShapeKind::kBox, .size = {2, 1, 2}},
                {.position = {0, 0.5, 0}, .shape = ShapeKind::kBox, .size = {2, 1, 2}},
                {.position = {0, 0.5, 0},
                 .shape = ShapeKind::kBox,
                 .op = Operation::kSubtract,
                 .size = {1, 1, 2}}});
  const Mesh result = mesh(stacked, {.cell = 0.125});
  EXPECT_TRUE(isSound(result));
  EXPECT_NEAR(volumeOf(result), 6, 0.03);
  EXPECT_NEAR(areaOf(result), 26, 0.3);
}

TEST_P(Conformance, SolidsApplyInOrderAndGroupsAmongThemselves) {
  const Element block{.shape = ShapeKind::kBox};
  const Element hole{
      .radius = 0.8, .shape = ShapeKind::kCylinder, .op = Operation::kSubtract, .height = 3};
  const Element ball{.radius = 0.5, .shape = ShapeKind::kSphere};
  const auto has_centre = [&](std::vector<Element> elements) {
    return encloses(mesh(solidsOf(std::move(elements)), {.samples = 24}), {0.01, 0.02, 0.03});
  };
  EXPECT_TRUE(has_centre({block, hole, ball}));
  EXPECT_FALSE(has_centre({block, ball, hole}));
  EXPECT_TRUE(has_centre({hole, ball}));
  EXPECT_TRUE(has_centre({ball, {.shape = ShapeKind::kGroup, .elements = {block, hole}}}));
  EXPECT_FALSE(has_centre({ball, {.shape = ShapeKind::kGroup, .op = Operation::kIntersect}}));
}

TEST_P(Conformance, SolidsTakeColoursFromPaintCuttersAndGroups) {
  constexpr Color kGreen{0, 200, 0};
  const Scene plain = solidsOf({{.color = kRed, .shape = ShapeKind::kBox, .size = {4, 2, 2}}});
  Scene scene = plain;
  scene.elements.push_back({.position = {0, 1, 0},
                            .radius = 0.5,
                            .color = kBlue,
                            .shape = ShapeKind::kSphere,
                            .op = Operation::kPaint});
  EXPECT_NEAR(volumeOf(mesh(scene, {.samples = 48})), volumeOf(mesh(plain, {.samples = 48})), 1e-4);

  scene.elements.insert(scene.elements.end(),
                        {{.position = {2, 0, 0},
                          .radius = 0.9,
                          .shape = ShapeKind::kSphere,
                          .op = Operation::kSubtract},
                         {.position = {-2, 0, 0},
                          .radius = 0.6,
                          .color = kGreen,
                          .shape = ShapeKind::kSphere,
                          .op = Operation::kSubtract},
                         {.position = {0, 0, 1}, .radius = 0.4, .shape = ShapeKind::kSphere},
                         {.position = {0, -1, 0},
                          .color = kBlue,
                          .shape = ShapeKind::kGroup,
                          .elements = {{.radius = 0.4, .shape = ShapeKind::kSphere}}},
                         {.position = {0, 0, -1},
                          .radius = 0.2,
                          .color = kBlue,
                          .shape = ShapeKind::kSphere,
                          .op = Operation::kPaint,
                          .blend = 0.8}});
  const Mesh result = mesh(scene, {.samples = 100});
  EXPECT_EQ(colorNear(result, {0, 1, 0.4}), kBlue);
  EXPECT_EQ(colorNear(result, {0, 1, 0.6}), kRed);
  EXPECT_EQ(colorNear(result, {1.1, 0, 0}), kRed);
  EXPECT_EQ(colorNear(result, {-1.4, 0, 0}), kGreen);
  EXPECT_EQ(colorNear(result, {0, 0, 1.4}), kRed);
  EXPECT_EQ(colorNear(result, {0, -1.4, 0}), kBlue);
  EXPECT_EQ(colorNear(result, {1.1, 0, -1}), kRed);
  const Color faded = colorNear(result, {0.6, 0, -1});  // Half of each, in linear light.
  EXPECT_NEAR(faded.r, 188, 10);
  EXPECT_NEAR(faded.b, 188, 10);
}

TEST_P(Conformance, SolidsOfAbsurdSizesStaySound) {
  for (const double size : {1e-300, 1e-9, 1e7, 1e300}) {
    for (Element shape : everyShape()) {
      shape.scale = {size, size, size};
      shape.blend = size;
      Scene scene = solidsOf({{.shape = ShapeKind::kSphere}, shape});
      scene.bounds = Box{{-2, -2, -2}, {2, 2, 2}};
      EXPECT_TRUE(isClosedSolid(mesh(scene, {.samples = 16}))) << size;
    }
  }
}

TEST_P(Conformance, SolidsAreOffsetByALevel) {
  const Mesh result =
      mesh(solidsOf({{.shape = ShapeKind::kSphere}}), {.samples = 48, .level = 0.5});
  EXPECT_NEAR(volumeOf(result) / (4.5 * std::numbers::pi), 1, 0.005);
}

TEST(Solids, GridHugsWhatIsLeft) {
  std::vector<Scene> scenes{
      solidsOf({{.radius = 100, .shape = ShapeKind::kSphere},
                {.position = {0, -101, 0},
                 .shape = ShapeKind::kBox,
                 .op = Operation::kSubtract,
                 .size = {400, 400, 400}}}),
      solidsOf({{.shape = ShapeKind::kBox},
                {.position = {0.5, 0, 0}, .shape = ShapeKind::kBox, .op = Operation::kSubtract}}),
      solidsOf({{.shape = ShapeKind::kSphere},
                {.position = {1, 0, 0}, .shape = ShapeKind::kSphere, .blend = 2}})};
  for (unsigned seed = 0; seed < 10; ++seed) scenes.push_back(randomSolids(seed, 6));
  for (Scene& scene : scenes) {
    SCOPED_TRACE(&scene - scenes.data());
    const Box grid = boundsOf(gridOf(scene, {.samples = 1000}));
    const double side = std::ranges::max(grid.max - grid.min);
    scene.bounds =
        Box{grid.min - Vec3{side, side, side} * 0.2, grid.max + Vec3{side, side, side} * 0.2};
    const Box solid = boxOf(meshOnCpu(scene, {.samples = 160}));
    for (int i = 0; i < 3; ++i) {
      for (const double spare : {solid.min[i] - grid.min[i], grid.max[i] - solid.max[i]}) {
        EXPECT_GT(spare / side, 0.002);
        EXPECT_LT(spare / side, 0.035);
      }
    }
  }
}

TEST(Solids, CurvePassesThroughItsPointsAndClosesSmoothly) {
  const std::vector<CurvePoint> points{
      {{1, 0, 0}, 0.2}, {{0, 1, 0}, 0.2}, {{-1, 0, 0}, 0.1}, {{0, -1, 0}, 0.2}, {{1, 0, 0}, 0.2}};
  const Scene ring = solidsOf({{.shape = ShapeKind::kCurve, .points = points}});
  const std::vector<Vec3> places{{0, 1, 0}, {-1, 0, 0}, {1, 0, 0.2}, {1.2, 0.1, 0}, {0.1, 1.2, 0}};
  const std::vector<float> values = sampleField(ring, places);
  EXPECT_NEAR(values[0], -0.2, 1e-3);
  EXPECT_NEAR(values[1], -0.1, 1e-3);
  EXPECT_NEAR(values[2], 0, 1e-4);
  EXPECT_NEAR(values[3], values[4], 1e-4);
}

TEST(Refusal, OfSolidsPastTheirLimits) {
  const auto refusal = [](const Element& element) {
    return errorOf(Error::Kind::kTooLarge, [&] { gridOf(solidsOf({element})); });
  };
  EXPECT_THAT(refusal({.shape = ShapeKind::kSphere, .repeat = {1001}}), HasSubstr("at most 1,000"));
  EXPECT_THAT(refusal({.shape = ShapeKind::kCurve, .points = std::vector<CurvePoint>(257)}),
              HasSubstr("at most 256 points"));
  Element nested{.shape = ShapeKind::kSphere};
  for (int i = 0; i < kMaxNesting; ++i) nested = {.shape = ShapeKind::kGroup, .elements = {nested}};
  EXPECT_NO_THROW(gridOf(solidsOf({nested})));
  EXPECT_THAT(refusal({.shape = ShapeKind::kGroup, .elements = {nested}}),
              HasSubstr("at most 16 deep"));
  Element swarm{.shape = ShapeKind::kSphere};
  for (int i = 0; i < 8; ++i)
    swarm = {.shape = ShapeKind::kGroup, .repeat = {1000}, .elements = {swarm}};
  EXPECT_THAT(refusal(swarm), HasSubstr("100,000 solids"));
}

TEST_P(Conformance, SolidsNestedToTheLimitAreRight) {
  const Element bead{.position = {0, 0.6, 0}, .radius = 0.5, .shape = ShapeKind::kSphere};
  Element nested{.shape = ShapeKind::kCurve,
                 .blend = 0.1,
                 .points = {{{}, 0.5}, {{0.5, 0, 0}, 0.3}},
                 .repeat = {2, {0, 0, 0.3}}};
  for (int i = 0; i < kMaxNesting; ++i) {
    nested = {.position = {0.1, 0, 0},
              .shape = ShapeKind::kGroup,
              .blend = 0.1,
              .repeat = {i % 5 == 0 ? 2 : 1, {}, 40},
              .elements = {bead, nested}};
  }
  const Scene scene = solidsOf({bead, nested});
  const MeshOptions options{.samples = 32, .method = Method::kCubes};
  EXPECT_LT(meanDeviation(mesh(scene, options), scene, gridOf(scene, options).transform[0][0]),
            0.002);
}

}  // namespace
}  // namespace metamarch::test
