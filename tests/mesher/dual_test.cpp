// The dual method: its soundness, its triangles, its creases and its choices by value.
#include <gmock/gmock.h>

#include <numbers>
#include <numeric>
#include <random>
#include <set>

#include "metamarch/io.hpp"
#include "tests/mesher/backends.hpp"
#include "tests/mesher/mesh_checks.hpp"
#include "tests/mesher/reference_field.hpp"
#include "tests/support/soundness.hpp"

namespace metamarch::test {
namespace {

MeshOptions dualAt(double level, bool open = false) {
  return {.level = level, .open = open, .method = Method::kDual};
}

/// The share of the triangles with an angle below 10 degrees.
double sliverShare(const Mesh& mesh) {
  const auto is_sliver = [&](const Triangle& t) {
    for (int i = 0; i < 3; ++i) {
      const Vec3 a = widen(mesh.positions[t[(i + 1) % 3]]) - widen(mesh.positions[t[i]]);
      const Vec3 b = widen(mesh.positions[t[(i + 2) % 3]]) - widen(mesh.positions[t[i]]);
      if (dot(a, b) > std::cos(std::numbers::pi / 18) * length(a) * length(b)) return true;
    }
    return false;
  };
  return static_cast<double>(std::ranges::count_if(mesh.triangles, is_sliver)) /
         static_cast<double>(mesh.triangles.size());
}

/// A box in the middle of a grid of unit cells, turned about two axes.
struct TurnedBox {
  static constexpr int kSamples = 96;
  Vec3 centre{47.2, 47.1, 47.3};
  Vec3 half{31.3, 24.1, 19.4};
  Vec3 axis = Vec3{3, 2, 1} * (1 / std::sqrt(14));
  double angle = 0.8;

  Vec3 turned(const Vec3& v, double by) const {
    return v * std::cos(by) + cross(axis, v) * std::sin(by) +
           axis * (dot(axis, v) * (1 - std::cos(by)));
  }

  Volume distanceField() const {
    return makeVolume<float>(
        SampleType::kFloat32, {kSamples, kSamples, kSamples}, [&](int x, int y, int z) {
          const Vec3 p = turned(Vec3{1.0 * x, 1.0 * y, 1.0 * z} - centre, -angle);
          const Vec3 d = Vec3{std::abs(p[0]), std::abs(p[1]), std::abs(p[2])} - half;
          return -length({std::max(d[0], 0.0), std::max(d[1], 0.0), std::max(d[2], 0.0)}) -
                 std::min(std::ranges::max(d), 0.0);
        });
  }

  /// A metaball whose edges are rounded by a hundredth of a cell.
  Scene scene() const {
    constexpr double kRound = 0.01;
    const Vec3 q = axis * std::sin(angle / 2);
    return {.bounds = Box{{}, Vec3{1, 1, 1} * (kSamples - 1)},
            .elements = {{.position = centre,
                          .radius = kRound * kParticleReach,
                          .extent = half - Vec3{1, 1, 1} * kRound,
                          .rotation = {q[0], q[1], q[2], std::cos(angle / 2)}}}};
  }

  /// The mean and the greatest distance from its edges to a mesh, leaving out the last cell of
  /// each.
  std::pair<double, double> edgeGaps(const Mesh& mesh) const {
    std::vector<Vec3> points;
    for (int edge = 0; edge < 12; ++edge) {
      const int a = edge / 4;
      for (int step = -20; step <= 20; ++step) {
        Vec3 p{};
        p[a] = (half[a] - 1) * step / 20;
        p[(a + 1) % 3] = half[(a + 1) % 3] * ((edge & 1) != 0 ? 1 : -1);
        p[(a + 2) % 3] = half[(a + 2) % 3] * ((edge & 2) != 0 ? 1 : -1);
        points.push_back(turned(p, angle) + centre);
      }
    }
    const std::vector<double> gaps = distancesTo(mesh, points);
    return {std::reduce(gaps.begin(), gaps.end()) / static_cast<double>(gaps.size()),
            std::ranges::max(gaps)};
  }
};

TEST_P(Conformance, DualIsSoundOnEveryKindOfNoise) {
  for (unsigned seed = 0; seed < 2 * kKindsOfNoise; ++seed) {
    SCOPED_TRACE(seed);
    expectSoundBothWays(mesher(), awkwardNoise({9, 10, 8}, seed), dualAt(0));
  }
}

TEST_P(Conformance, DualPutsOneQuadOnEachCrossedEdgeOfASmoothSurface) {
  const Vec3 centre{15.2, 14.9, 15.4};
  const Volume ball =
      makeVolume<float>(SampleType::kFloat32, {32, 32, 32}, [&](int x, int y, int z) {
        return 12 - length(Vec3{1.0 * x, 1.0 * y, 1.0 * z} - centre);
      });
  const Mesh result = mesh(ball, dualAt(0));
  EXPECT_TRUE(result.quads);
  EXPECT_EQ(result.triangles.size(), 2 * mesh(ball, {.level = 0}).positions.size());
  for (std::size_t i = 0; i < result.positions.size(); ++i) {
    const Vec3 arm = widen(result.positions[i]) - centre;
    ASSERT_NEAR(length(arm), 12, 0.05);
    ASSERT_GT(dot(arm, widen(result.normals[i])) / length(arm), 0.999);
  }
}

TEST_P(LargeInput, DualKeepsTheCreasesOfAField) {
  const TurnedBox box;
  const Mesh result = mesh(box.scene(), {.samples = TurnedBox::kSamples, .method = Method::kDual});
  EXPECT_TRUE(isSound(result));
  const auto [mean, most] = box.edgeGaps(result);
  EXPECT_LT(mean, 0.05);
  EXPECT_LT(most, 0.5);
  EXPECT_NEAR(volumeOf(result) / (8 * box.half[0] * box.half[1] * box.half[2]), 1, 0.001);
  EXPECT_LT(sliverShare(result), 0.015);
}

TEST_P(LargeInput, DualKeepsTheEdgesOfASolidBox) {
  for (const double angle : {0.8, 0.3, 1.7, 2.6}) {
    SCOPED_TRACE(angle);
    const TurnedBox box{.angle = angle};
    const Scene scene{.elements = {{.position = box.centre,
                                    .rotation = box.scene().elements[0].rotation,
                                    .shape = ShapeKind::kBox,
                                    .size = box.half * 2}},
                      .kind = SceneKind::kSolids};
    const Mesh result = mesh(scene, {});
    const double cell = gridOf(scene).transform[0][0];
    const auto [mean, most] = box.edgeGaps(result);
    EXPECT_LT(mean / cell, 0.05);
    EXPECT_LT(most / cell, 0.4);
    EXPECT_NEAR(volumeOf(result) / (8 * box.half[0] * box.half[1] * box.half[2]), 1, 0.001);
    EXPECT_LT(sliverShare(result), 0.015);
  }
}

TEST_P(LargeInput, DualIsNoFurtherThanCubesFromTheEdgesOfASampledBox) {
  const TurnedBox box;
  const Volume field = box.distanceField();
  const auto cubes = box.edgeGaps(mesh(field, {.level = 0}));
  const auto dual = box.edgeGaps(mesh(field, dualAt(0)));
  EXPECT_LT(dual.first, cubes.first);
  EXPECT_LE(dual.second, cubes.second);
}

TEST_P(LargeInput, DualHasFewSlivers) {
  const Source balls = InputFile("tests/data/scenes/balls64.json").read().source;
  const Mesh result = mesh(balls, {.method = Method::kDual});
  EXPECT_LT(sliverShare(result), 0.005);
  EXPECT_GT(sliverShare(mesh(balls, {})), 0.05);
  EXPECT_LT(deviationOf(result, std::get<Scene>(balls), {}).mean_cells, 0.02);

  const Volume gyroid =
      makeVolume<float>(SampleType::kFloat32, {128, 128, 128}, [](int x, int y, int z) {
        const Vec3 p = Vec3{1.0 * x, 1.0 * y, 1.0 * z} * 0.2;
        return std::sin(p[0]) * std::cos(p[1]) + std::sin(p[1]) * std::cos(p[2]) +
               std::sin(p[2]) * std::cos(p[0]);
      });
  EXPECT_LT(sliverShare(mesh(gyroid, dualAt(0.1, true))), 0.005);
  EXPECT_LT(sliverShare(mesh(gyroid, dualAt(0.1))), 0.005);
}

TEST_P(Conformance, DualKeepsAThinDiagonalTubeInOnePiece) {
  // Through the middles of faces, through the middles of cells, and at a slant that meets both.
  const std::pair<Vec3, Vec3> lines[] = {{{1, 1, 0}, {8, 8, 7.5}},
                                         {{1, 1, 1}, {8, 8, 8}},
                                         {{1, 1, 0.99}, {8, 8, 8}},
                                         {{1, -1, 1}, {8, 8.01, 8}}};
  for (const auto& line : lines) {
    SCOPED_TRACE(testing::PrintToString(line));
    const Volume tube =
        makeVolume<float>(SampleType::kFloat32, {17, 17, 16}, [&](int x, int y, int z) {
          return 0.8 - length(cross(Vec3{1.0 * x, 1.0 * y, 1.0 * z} - line.second, line.first)) /
                           length(line.first);
        });
    EXPECT_GT(shellsOf(mesh(tube, {.level = 0})).size(), 3);
    const Mesh result = mesh(tube, dualAt(0));
    EXPECT_TRUE(isSound(result));
    EXPECT_EQ(shellsOf(result).size(), 1);
  }
}

TEST_P(Conformance, DualPartsOrJoinsAnAmbiguousFaceByItsValues) {
  for (const double corner : {0.9, 1.1}) {
    const Volume pair = makeVolume<float>(
        SampleType::kFloat32, {4, 4, 3},
        [&](int x, int y, int z) { return z == 1 && x == y && x % 3 != 0 ? corner : -1; });
    EXPECT_EQ(shellsOf(mesh(pair, dualAt(0))).size(), corner < 1 ? 2 : 1);
  }
}

TEST_P(Conformance, DualHasFlatCapsAndReachesAnOpenBorder) {
  const Volume ramp = makeVolume<float>(SampleType::kFloat32, {9, 12, 10}, [](int x, int y, int z) {
    return 4.3 + 0.2 * x - 0.1 * y - z;
  });
  EXPECT_NEAR(areaOf(mesh(ramp, dualAt(0, true))), 8 * 11 * length({0.2, 0.1, 1}), 0.1);
  const Mesh closed = mesh(ramp, dualAt(0));
  EXPECT_NEAR(volumeOf(closed) / (8 * 11 * (4.3 + 0.8 - 0.55)), 1, 0.005);
  for (const Vec3f& p : closed.positions) {
    ASSERT_GT(std::ranges::min(p), -1.0 / 64);
    ASSERT_LT(std::max(p[0] - 8, p[1] - 11), 1.0 / 64);
  }
}

TEST_P(Conformance, DualAndSmoothingCarryColoursAndAttributes) {
  const std::vector<Vec3f> positions{{0, 0, 0}, {9, 0.3F, 0}, {9, 2.2F, 1.9F}};
  const std::vector<Color> colors{{255, 0, 0}, {10, 200, 30}, {10, 200, 30}};
  const std::vector<float> heat{5, -3, -3};
  const std::vector<float> velocity{1, 2, 3, 4, 5, 6, 4, 5, 6};
  const Particles particles{.positions = positions,
                            .colors = colors,
                            .attributes = {{"heat", 1, heat}, {"velocity", 3, velocity}}};
  for (const MeshOptions& options : {MeshOptions{.samples = 24, .method = Method::kDual},
                                     MeshOptions{.samples = 24, .smooth = 3}}) {
    const Mesh result = mesh(particles, options);
    EXPECT_TRUE(isSound(result));
    for (std::size_t i = 0; i < result.positions.size(); ++i) {
      const std::size_t own = result.positions[i][0] < 4 ? 0 : 1;
      ASSERT_EQ(result.colors[i], colors[own]);
      ASSERT_NEAR(result.attributes[0].values[i], heat[own], 1e-4);
      ASSERT_NEAR(result.attributes[1].values[3 * i + 2], velocity[3 * own + 2], 1e-4);
    }
  }
}

TEST_P(Conformance, DualOfRandomScenesIsSound) {
  for (unsigned seed = 0; seed < 3; ++seed) {
    Scene scene =
        randomScene(seed, 30, seed == 0 ? Falloff::kInverseSquare : Falloff::kCubic, true);
    if (seed == 2) scene.bounds = Box{{-0.7, -0.8, -0.6}, {0.8, 0.5, 0.7}};
    expectSoundBothWays(mesher(), scene, {.samples = 30, .method = Method::kDual});
  }
}

TEST_P(Conformance, DualKeepsTheVerticesOfWhatStandsStill) {
  Scene scene{.elements = {{.radius = 2}}};
  const MeshOptions options{.cell = 0.1, .method = Method::kDual};
  const Mesh alone = mesh(scene, options);
  scene.elements.push_back({.position = {-5.3, -2.1, 4}});
  const Mesh both = mesh(scene, options);
  const std::set<Vec3f> kept(both.positions.begin(), both.positions.end());
  EXPECT_TRUE(
      std::ranges::all_of(alone.positions, [&](const Vec3f& p) { return kept.contains(p); }));
}

TEST_P(LargeInput, DualGivesTheSameBytesEveryTime) {
  const Volume volume = awkwardNoise({40, 37, 33}, 0);
  const MeshOptions options{.level = 0.5, .method = Method::kDual, .smooth = 2};
  const Mesh first = mesh(volume, options);
  mesh(awkwardNoise({45, 40, 40}, 1), options);  // Leaves other contents in the working memory.
  EXPECT_TRUE(mesh(volume, options) == first);
  const Mesh cpu = meshOnCpu(volume, options, 1);
  EXPECT_TRUE(meshOnCpu(volume, options, 2) == cpu);
  EXPECT_NEAR(volumeOf(first) / volumeOf(cpu), 1, 1e-3);
}

TEST_P(LargeInput, DualOfTiesOnTheLongestAxisIsSound) {
  std::mt19937 random(1);
  const Volume volume = makeVolume<std::uint8_t>(
      SampleType::kUint8, {32768, 3, 3},
      [&](int x, int, int) { return x > 32000 || x < 500 ? random() % 3 : 0; });
  EXPECT_TRUE(isSound(mesh(volume, dualAt(1))));
  EXPECT_TRUE(isSound(mesh(volume, dualAt(2))));
}

TEST(Refusal, OfGridEdgesForTheDual) {
  EXPECT_THAT(errorOf(Error::Kind::kInvalidInput,
                      [] { meshOnCpu(Scene{}, {.edges = true, .method = Method::kDual}); }),
              testing::HasSubstr("not on the grid's edges"));
}

}  // namespace
}  // namespace metamarch::test
