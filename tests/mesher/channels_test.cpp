// What a mesh has beside positions and triangles, when it is asked for.
#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "tests/mesher/backends.hpp"
#include "tests/mesher/mesh_checks.hpp"
#include "tests/mesher/reference_field.hpp"

namespace metamarch::test {
namespace {

std::vector<Source> cappedSources() {
  Volume volume = makeVolume<float>(SampleType::kFloat32, {40, 30, 20}, [](int x, int y, int z) {
    return std::sin(0.3 * x) + std::sin(0.4 * y) + std::sin(0.5 * z);
  });
  volume.transform = {{{0, -2, 0, 10}, {3, 0, 1, 20}, {0, 0, 4, 30}}};
  Scene scene = randomScene(5, 12, Falloff::kCubic, true);
  scene.bounds = Box{{-0.7, -0.8, -0.6}, {0.8, 0.5, 0.7}};
  scene.elements[0].color = Color{255, 0, 0};
  return {volume, scene};
}

TEST_P(Conformance, LeavingOutNormalsChangesNothingElse) {
  for (const Source& source : cappedSources()) {
    Mesh expected = mesh(source, {.samples = 40, .level = 0.5});
    Mesh reused = expected;
    ASSERT_FALSE(expected.normals.empty());
    expected.normals.clear();
    mesher().mesh(source, {.samples = 40, .level = 0.5, .normals = false}, reused);
    EXPECT_TRUE(reused == expected);
  }
}

TEST_P(Conformance, EachVertexLiesWhereItsEdgeSays) {
  for (const Source& source : cappedSources()) {
    for (const std::optional<double> cell : {std::optional<double>(), std::optional(0.05)}) {
      Mesh result;
      const MeshOptions options{.samples = 40, .level = 0.5, .cell = cell, .edges = true};
      const Affine map = mesher().mesh(source, options, result).grid.transform;
      ASSERT_EQ(result.edges.size(), result.positions.size());
      std::set<std::array<int, 4>> distinct;
      double worst = 0;
      int caps = 0;
      for (std::size_t i = 0; i < result.edges.size(); ++i) {
        const auto [start, axis, along] = result.edges[i];
        distinct.insert({start[0], start[1], start[2], axis});
        caps += start[axis] < 0;
        Vec3 at{1.0 * start[0], 1.0 * start[1], 1.0 * start[2]};
        at[axis] += along;
        for (int row = 0; row < 3; ++row) {
          const double place = dot({map[row][0], map[row][1], map[row][2]}, at) + map[row][3];
          worst = std::max(worst, std::abs(place - result.origin[row] - result.positions[i][row]));
        }
      }
      EXPECT_EQ(distinct.size(), result.edges.size());
      EXPECT_GT(caps, 0);
      EXPECT_LT(worst, 1e-4 * length({map[0][0], map[1][0], map[2][0]}));
    }
  }
}

TEST_P(Conformance, AttributesAreBlendedByTheParticlesWeights) {
  std::vector<Vec3f> positions;
  std::vector<float> heat;
  std::vector<float> velocity;
  for (int i = 0; i < 200; ++i) {
    const auto t = static_cast<float>(i);
    positions.push_back({0.4F * t, 3 * std::sin(0.3F * t), 3 * std::cos(0.3F * t)});
    heat.push_back(100 * std::sin(t));
    velocity.insert(velocity.end(), {-7.5F, t, i == 0 ? NAN : 0});
  }
  const std::vector<Color> colors(positions.size(), Color{10, 200, 30});
  Particles particles{.positions = positions, .colors = colors};
  const Mesh plain = mesh(particles, {.samples = 400});
  particles.attributes = {{"heat", 1, heat}, {"velocity", 3, velocity}};
  Mesh result = mesh(particles, {.samples = 400});

  ASSERT_EQ(result.attributes.size(), 2);
  EXPECT_EQ(result.attributes[1].name, "velocity");
  ASSERT_EQ(result.attributes[1].values.size(), 3 * result.positions.size());
  for (std::size_t v = 0; v < result.positions.size(); v += 7) {
    Vec3 sums{};  // Of the weights, the heat and the velocity's y.
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const double distance =
          length(widen(result.positions[v]) - widen(positions[i])) / kParticleReach;
      sums = sums + Vec3{1, heat[i], velocity[3 * i + 1]} *
                        std::pow(std::max(1 - distance * distance, 0.0), 3);
    }
    // The blend is taken at the search's last point, up to a sixteenth of a cell from the vertex.
    ASSERT_NEAR(result.attributes[0].values[v], sums[1] / sums[0], 2);
    const float* blended = &result.attributes[1].values[3 * v];
    ASSERT_NEAR(blended[0], -7.5, 1e-5);
    ASSERT_NEAR(blended[1], sums[2] / sums[0], 0.05);
    ASSERT_EQ(blended[2], 0);
  }
  result.attributes.clear();
  EXPECT_TRUE(result == plain);

  particles.attributes[0].components = 3;
  EXPECT_THAT(errorOf(Error::Kind::kInvalidInput, [&] { mesh(particles, {}); }),
              testing::HasSubstr("'heat'"));
}

TEST_P(Conformance, ScalingTheRadiiIsLikeLargerRadii) {
  const std::vector<Vec3f> positions{{0, 0, 0}, {2, 1, 0}};
  const std::vector<float> small{0.5, 0.25};
  const std::vector<float> large{2, 1};
  EXPECT_TRUE(
      mesh(Particles{.positions = positions, .radii = small, .radius_scale = 4}, {.samples = 40}) ==
      mesh(Particles{.positions = positions, .radii = large}, {.samples = 40}));
}

}  // namespace
}  // namespace metamarch::test
