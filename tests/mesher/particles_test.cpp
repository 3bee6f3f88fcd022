#include <algorithm>
#include <cmath>
#include <random>

#include "tests/mesher/backends.hpp"
#include "tests/mesher/mesh_checks.hpp"
#include "tests/mesher/reference_field.hpp"

namespace metamarch::test {
namespace {

/// A jittered lattice of unit spacing, shuffled, with a cavity that culling must not miss.
std::vector<Vec3f> hollowBlock(int side) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> jitter(-0.2F, 0.2F);
  const int middle = side / 2;
  const auto at = [&](int index) { return static_cast<float>(index - middle) + jitter(random); };
  std::vector<Vec3f> positions;
  for (int i = 0; i < side * side * side; ++i) {
    const Vec3f position{at(i % side), at(i / side % side), at(i / side / side)};
    if (length(widen(position)) > 1.9) positions.push_back(position);
  }
  std::ranges::shuffle(positions, random);
  return positions;
}

Scene sceneOf(const Particles& particles, const MeshOptions& options) {
  const Grid grid = gridOf(particles, options);
  Box box;
  for (int i = 0; i < 3; ++i) {
    box.min[i] = grid.transform[i][3];
    box.max[i] = box.min[i] + grid.transform[i][i] * (grid.dims[i] - 1);
  }
  Scene scene{.bounds = box};
  for (const Vec3f& position : particles.positions) {
    scene.elements.push_back({widen(position), particles.radius / std::sqrt(1 - std::cbrt(0.6))});
  }
  return scene;
}

TEST_P(Conformance, LoneParticlesHaveTheirOwnRadiusAndColour) {
  const Vec3f positions[] = {{0, 0, 0}, {5, 0, 0}};
  const float radii[] = {1, 0.5};
  const Color colors[] = {{255, 0, 10}, {0, 128, 255}};
  const Mesh result = mesh(Particles{positions, radii, colors}, {.samples = 100});
  EXPECT_TRUE(isClosedSolid(result));
  ASSERT_EQ(result.colors.size(), result.positions.size());
  ASSERT_GT(result.colors.size(), 1000);
  for (std::size_t i = 0; i < result.positions.size(); ++i) {
    const int nearest = result.positions[i][0] > 3 ? 1 : 0;
    ASSERT_NEAR(length(widen(result.positions[i]) - widen(positions[nearest])), radii[nearest],
                1e-3);
    ASSERT_TRUE(result.colors[i] == colors[nearest]);
  }
}

TEST_P(LargeInput, DenseParticlesFollowTheField) {
  const std::vector<Vec3f> positions = hollowBlock(11);
  const Particles particles{.positions = positions, .radius = 0.8};
  // On the coarse grid, hundreds of particles reach each brick.
  for (const int samples : {12, 60}) {
    const MeshOptions options{.samples = samples};
    const Mesh result = mesh(particles, options);
    const Scene scene = sceneOf(particles, options);
    EXPECT_TRUE(isClosedSolid(result));
    EXPECT_TRUE(hasVertexOnEachCrossedEdge(result, scene, options));
    EXPECT_LT(deviationOf(result, scene, options).mean_cells, 0.003);
  }
}

// The GPU adds only the particles that reach each lane's samples, and the CPU all in a brick.
TEST_P(Cuda, ACrowdOfMixedSizesGivesTheCpusMesh) {
  const std::vector<Vec3f> positions = hollowBlock(12);
  std::mt19937 random(2);
  std::vector<float> radii;
  std::vector<Color> colors;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    radii.push_back(i % 97 == 0 ? 1.5F : std::uniform_real_distribution(0.2F, 0.7F)(random));
    const auto channel = [&] { return static_cast<std::uint8_t>(random()); };
    colors.push_back({channel(), channel(), channel()});
  }
  const Particles particles{positions, radii, colors};
  // From several listfuls of particles in a brick, to one particle in many bricks.
  for (const int samples : {14, 40, 150}) {
    for (const Inside inside : {Inside::kAbove, Inside::kBelow}) {
      SCOPED_TRACE(samples);
      const MeshOptions options{.samples = samples, .inside = inside};
      const Mesh result = mesh(particles, options);
      const Mesh expected = meshOnCpu(particles, options);
      ASSERT_GT(expected.triangles.size(), 500);
      ASSERT_TRUE(result.triangles == expected.triangles);
      for (std::size_t i = 0; i < result.positions.size(); ++i) {
        ASSERT_LT(length(widen(result.positions[i]) - widen(expected.positions[i])), 1e-3);
        ASSERT_NEAR(result.colors[i].r, expected.colors[i].r, 1);
      }
    }
  }
}

// The GPU skips what it can prove to be inside from the nearest particles alone.
TEST_P(Cuda, BubblesDeepInALiquidAreAllFound) {
  std::vector<Vec3f> positions = hollowBlock(30);
  std::erase_if(positions, [](const Vec3f& position) {
    return std::ranges::all_of(position, [](float x) { return std::fmod(x + 20.5F, 9.0F) < 3; });
  });
  const Particles particles{.positions = positions, .radius = 0.85};
  // From too many particles in a block to sort, to too few near an octant to prove anything.
  for (const double cell : {0.5, 0.38, 0.25, 0.14}) {
    for (const Inside inside : {Inside::kAbove, Inside::kBelow}) {
      SCOPED_TRACE(cell);
      const MeshOptions options{.level = 2, .inside = inside, .cell = cell};
      const Mesh expected = meshOnCpu(particles, options);
      const auto is_deep = [](const Vec3f& position) { return length(widen(position)) < 12; };
      ASSERT_GT(std::ranges::count_if(expected.positions, is_deep), 1000);
      ASSERT_TRUE(mesh(particles, options).triangles == expected.triangles);
    }
  }
}

TEST_P(LargeInput, ParticlesGiveTheSameBytesEveryTimeAndWhereverTheyAre) {
  const std::vector<Vec3f> positions = hollowBlock(24);
  Particles particles{.positions = positions, .radius = 0.6};
  const MeshOptions options{.samples = 90};
  const Mesh near = mesh(particles, options);
  EXPECT_TRUE(isClosedSolid(near));
  EXPECT_TRUE(mesh(particles, options) == near);
  EXPECT_TRUE(meshOnCpu(particles, options, 1) == meshOnCpu(particles, options, 2));

  particles.origin = {4e6, -5e6, 100};
  const Mesh far = mesh(particles, options);
  ASSERT_TRUE(far.triangles == near.triangles);
  for (std::size_t i = 0; i < far.positions.size(); ++i) {
    const Vec3 moved = far.origin - particles.origin + widen(far.positions[i]);
    ASSERT_LT(length(moved - widen(near.positions[i])), 1e-5);
  }
}

TEST_P(Conformance, UnusableParticlesAreSkipped) {
  const Vec3f positions[] = {{1, 2, 1}, {std::nanf(""), 0, 0}, {0, INFINITY, 0}, {9, 9, 9}, {}};
  const float radii[] = {1, 1, 1, 0, -1};
  // On the coarser grids, the surface shares a brick with the field's origin.
  for (const MeshOptions& options : {MeshOptions{.samples = 20}, {.samples = 6}, {.cell = 0.7}}) {
    const Mesh alone = mesh(Particles{.positions = std::span(positions, 1)}, options);
    EXPECT_FALSE(alone.triangles.empty());
    EXPECT_TRUE(mesh(Particles{positions, radii}, options) == alone);
  }
  EXPECT_TRUE(mesh(Particles{}, {}) == Mesh{});
}

TEST_P(Conformance, BoundsCutParticlesWithCaps) {
  const Vec3f positions[] = {{0, 0, 0}, {0, 0, -50}};
  const Particles particles{
      .positions = positions, .origin = {10, 0, 0}, .bounds = Box{{10, -2, -2}, {12, 2, 2}}};
  const Mesh half = mesh(particles, {.samples = 80});
  EXPECT_TRUE(isClosedSolid(half));
  EXPECT_NEAR(volumeOf(half), 2.094, 0.01);
}

}  // namespace
}  // namespace metamarch::test
