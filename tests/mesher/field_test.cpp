#include <cmath>
#include <numbers>

#include "tests/mesher/backends.hpp"
#include "tests/mesher/mesh_checks.hpp"
#include "tests/mesher/reference_field.hpp"

namespace metamarch::test {
namespace {

constexpr Falloff kFalloffs[] = {Falloff::kCubic, Falloff::kInverseSquare};

void expectFollowsField(const Mesh& mesh, const Scene& scene, const MeshOptions& options) {
  EXPECT_TRUE(options.open ? isWellFormed(mesh) : isClosedSolid(mesh));
  EXPECT_TRUE(hasVertexOnEachCrossedEdge(mesh, scene, options));
  const Deviation deviation = deviationOf(mesh, scene, options);
  EXPECT_LT(deviation.mean_cells, 0.001);
  EXPECT_LT(deviation.max_cells, 0.02);
  EXPECT_LT(deviation.mean_radians, 0.01);
}

double toLinear(double srgb) {
  srgb /= 255;
  return srgb <= 0.04045 ? srgb / 12.92 : std::pow((srgb + 0.055) / 1.055, 2.4);
}

double toSrgb(double linear) {
  return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055);
}

TEST_P(Conformance, RandomScenesFollowTheField) {
  unsigned seed = 0;
  for (const Falloff falloff : kFalloffs) {
    for (const bool shaped : {false, true}) {
      SCOPED_TRACE(++seed);
      const Scene scene = randomScene(seed, 12, falloff, shaped);
      const MeshOptions options{.samples = 61, .open = seed % 3 == 0, .time = 0.7 * seed};
      expectFollowsField(mesh(scene, options), scene, options);
    }
  }
}

TEST_P(Conformance, SceneInsideBelow) {
  for (const Falloff falloff : kFalloffs) {
    const Scene scene = randomScene(9, 10, falloff, false);
    for (const double level : {0.5, -0.25}) {
      const MeshOptions options{.samples = 57, .level = level, .inside = Inside::kBelow};
      expectFollowsField(mesh(scene, options), scene, options);
    }
  }
}

TEST_P(LargeInput, ManyElementsOfMixedSizes) {
  for (const bool shaped : {false, true}) {
    Scene scene = randomScene(5, 1500, Falloff::kCubic, shaped);
    for (Element& element : scene.elements) element.radius *= 2;
    scene.elements[700] = {.radius = 3, .strength = -4};
    const MeshOptions options{.samples = 33};
    const Mesh result = mesh(scene, options);
    EXPECT_TRUE(isClosedSolid(result));
    EXPECT_TRUE(hasVertexOnEachCrossedEdge(result, scene, options));
    EXPECT_LT(deviationOf(result, scene, options).mean_cells, 0.002);
  }
}

TEST_P(Conformance, FittedGridHoldsTheWholeMotion) {
  for (const Falloff falloff : kFalloffs) {
    Scene scene = randomScene(2, 3, falloff, true);
    scene.bounds.reset();
    scene.elements[0].mirror = {true, false, true};
    for (const double time : {0.0, 0.4, 1.3}) {
      const Mesh open = mesh(scene, {.samples = 40, .open = true, .time = time});
      EXPECT_FALSE(open.triangles.empty());
      EXPECT_TRUE(isClosedSolid(open));
    }
  }
}

TEST_P(Conformance, LoneBallHasTheRadiusOfItsFormula) {
  const std::pair<Falloff, double> radii[] = {{Falloff::kCubic, 2 * std::sqrt(1 - std::cbrt(0.2))},
                                              {Falloff::kInverseSquare, 2 * std::sqrt(5)}};
  for (const auto& [falloff, radius] : radii) {
    const Vec3 centre{3e6, -2e6, 5};
    const Scene scene{.falloff = falloff, .elements = {{centre, 2, 3}}};
    const Mesh ball = mesh(scene, {.samples = 65, .open = true});
    EXPECT_TRUE(isClosedSolid(ball));
    EXPECT_NEAR(volumeOf(ball) / (4 * std::numbers::pi / 3 * std::pow(radius, 3)), 1, 0.003);
    for (const Vec3f& position : ball.positions) {
      ASSERT_NEAR(length(ball.origin - centre + widen(position)), radius, 1e-3);
    }
  }
}

TEST_P(Conformance, FlatFieldAtTheLevel) {
  // The box's core has exactly the level's value, and faces that lie on samples.
  const Scene scene{.threshold = 1,
                    .bounds = Box{{-1, -1, -1}, {1, 1, 1}},
                    .elements = {{.radius = 0.25, .extent = {0.5, 0.5, 0.5}}}};
  const Mesh box = mesh(scene, {.samples = 33});
  EXPECT_TRUE(isClosedSolid(box));
  EXPECT_EQ(box.positions.size(), 6 * 17 * 17);
}

TEST_P(Conformance, AbsurdElementsStillGiveASoundMesh) {
  for (const Falloff falloff : kFalloffs) {
    for (const bool shaped : {false, true}) {
      Scene scene = randomScene(4, 3, falloff, shaped);
      scene.elements.push_back({.position = {1e300, 0, 0}, .radius = 1e-300});
      scene.elements.push_back({.position = {-1, -0.9, -1}, .radius = 1e-300, .strength = 1e15});
      scene.elements.push_back({.radius = 1e300, .strength = 1e-300});
      const Mesh result = mesh(scene, {.samples = 30});
      EXPECT_FALSE(result.triangles.empty());
      EXPECT_TRUE(isClosedSolid(result));
    }
  }
}

TEST_P(Conformance, VastTiltedFloor) {
  for (const double size : {3e4, 3e7}) {
    const Element floor{.position = {size * std::sin(0.1), -size * std::cos(0.1), 0},
                        .radius = 0.2,
                        .extent = {size, size, size},
                        .rotation = {0, 0, std::sin(0.05), std::cos(0.05)}};
    const Scene scene{.bounds = Box{{-1, -1, -1}, {1, 1, 1}},
                      .elements = {{.position = {0, 0.1, 0}, .radius = 0.6}, floor}};
    expectFollowsField(mesh(scene, {.samples = 64}), scene, {.samples = 64});
  }
}

TEST_P(Conformance, EmptySceneGivesAnEmptyMesh) {
  for (const Falloff falloff : kFalloffs)
    EXPECT_TRUE(mesh(Scene{.falloff = falloff}, {}) == Mesh{});
}

TEST_P(Conformance, ColoursBlendInLinearLightByPositiveTerms) {
  for (const Falloff falloff : kFalloffs) {
    Scene scene = randomScene(6, 10, falloff, falloff == Falloff::kCubic);
    EXPECT_TRUE(mesh(scene, {.samples = 20}).colors.empty());
    for (std::uint8_t i = 1; i < 10; ++i) {
      scene.elements[i].color = Color{static_cast<std::uint8_t>(i * 83), 0, 0};
    }
    const Mesh result = mesh(scene, {.samples = 80, .open = true});
    ASSERT_EQ(result.colors.size(), result.positions.size());
    double error = 0;
    for (std::size_t i = 0; i < result.colors.size(); ++i) {
      double red = 0;
      double weights = 0;
      for (const Element& element : scene.elements) {
        const double term = referenceTerm(element, falloff, widen(result.positions[i]), 0);
        red += std::max(term, 0.0) * toLinear(element.color.value_or(Color{}).r);
        weights += std::max(term, 0.0);
      }
      error += std::abs(result.colors[i].r - toSrgb(red / weights));
      ASSERT_NEAR(result.colors[i].r, toSrgb(red / weights), 3);
    }
    EXPECT_LT(error / static_cast<double>(result.colors.size()), 0.3);
  }
}

TEST_P(Conformance, LoneColoursComeOutExactly) {
  for (int value = 0; value < 86; ++value) {
    const Color color{static_cast<std::uint8_t>(value), static_cast<std::uint8_t>(value + 85),
                      static_cast<std::uint8_t>(value + 170)};
    const Mesh ball = mesh(Scene{.elements = {{.color = color}}}, {.samples = 7});
    ASSERT_FALSE(ball.colors.empty());
    EXPECT_TRUE(ball.colors == std::vector(ball.colors.size(), color)) << value;
  }
}

TEST_P(Conformance, MirrorAddsImagesAndHiddenAddsNothing) {
  Scene mirrored = randomScene(8, 4, Falloff::kCubic, true);
  Scene written = mirrored;
  mirrored.elements[0].hidden = true;
  mirrored.elements[3].mirror = {true, false, false};

  Element image = written.elements[3];
  image.position[0] *= -1;
  image.motion.amplitude[0] *= -1;
  image.rotation[1] *= -1;
  image.rotation[2] *= -1;
  written.elements[0] = image;
  const MeshOptions options{.samples = 50, .time = 1};
  expectFollowsField(mesh(mirrored, options), written, options);
}

TEST_P(Conformance, SceneGivesTheSameBytesEveryTimeAndTheCpusTriangles) {
  for (const Falloff falloff : kFalloffs) {
    Scene scene = randomScene(7, 20, falloff, false);
    scene.elements[0].color = Color{255, 0, 0};
    const MeshOptions options{.samples = 70};
    const Mesh first = mesh(scene, options);
    mesh(scene, {.samples = 90, .time = 1});
    EXPECT_TRUE(mesh(scene, options) == first);
    const Mesh cpu = meshOnCpu(scene, options, 1);
    EXPECT_TRUE(meshOnCpu(scene, options, 2) == cpu);
    EXPECT_TRUE(first.triangles ==
                cpu.triangles);  // No sample here is within rounding of the level.
  }
}

TEST(GridOf, CoversShorterSidesWithCubicCells) {
  const Scene scene{.bounds = Box{{1, 0, -0.3}, {2, 0.3, -0.049}}};
  const Grid grid = gridOf(scene, {.samples = 11});
  EXPECT_EQ(grid.dims, (Index3{11, 4, 4}));
  EXPECT_EQ(grid.transform, (Affine{{{0.1, 0, 0, 1}, {0, 0.1, 0, 0}, {0, 0, 0.1, -0.3}}}));
}

TEST(SampleField, MatchesTheDefinition) {
  for (const Falloff falloff : kFalloffs) {
    const Scene scene = randomScene(1, 8, falloff, true);
    std::vector<Vec3> points{{1e8, 0, 0}};
    points.reserve(1 + scene.elements.size());
    for (const Element& element : scene.elements) {
      points.push_back(element.position + Vec3{0.2, 0.3, 0.1});
    }
    const std::vector<float> values = sampleField(scene, points, 2);
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double expected = referenceField(scene, points[i], 2);
      EXPECT_NEAR(values[i], expected, 1e-4 * (1 + std::abs(expected)));
    }
  }
}

}  // namespace
}  // namespace metamarch::test
