#include <cmath>
#include <numbers>

#include "tests/mesher/backends.hpp"
#include "tests/mesher/lattices.hpp"
#include "tests/mesher/mesh_checks.hpp"
#include "tests/support/soundness.hpp"

namespace metamarch::test {
namespace {

const MeshOptions kFluid{
    .cell = 0.375, .smooth = kFluidSmoothing, .surface = ParticleSurface::kFluid};

Particles liquid(const std::vector<Vec3f>& points) {
  return {.positions = points, .radius = 0.5};
}

struct PoolTop {
  double degrees;  ///< RMS of the faces' normals.
  double height;
};

/// Five spacings in from the walls of a pool this wide, above this height.
PoolTop topOf(const Mesh& mesh, double width, double above) {
  double area = 0;
  double squares = 0;
  double height = 0;
  for (const auto& [i, j, k] : mesh.triangles) {
    const Vec3 a = widen(mesh.positions[i]);
    const Vec3 normal = cross(widen(mesh.positions[j]) - a, widen(mesh.positions[k]) - a);
    if (a[1] < above || std::min(a[0], a[2]) < 5 || std::max(a[0], a[2]) > width - 6) continue;
    area += length(normal);
    squares += length(normal) * std::pow(std::acos(normal[1] / length(normal)), 2);
    height += length(normal) * a[1];
  }
  return {std::sqrt(squares / area) * 180 / std::numbers::pi, height / area};
}

TEST_P(LargeInput, APoolIsFlatAndHasItsVolume) {
  const std::vector<Vec3f> pool = lattice({60, 20, 60}, 0.25F);
  const Mesh result = mesh(liquid(pool), kFluid);
  EXPECT_TRUE(isClosedSolid(result));
  EXPECT_EQ(shellsOf(result).size(), 1);
  EXPECT_NEAR(volumeOf(result) / 72000, 1, 0.01);
  const PoolTop top = topOf(result, 60, 10);
  EXPECT_LT(top.degrees, 1);
  EXPECT_NEAR(top.height, 19.5, 0.05);

  MeshOptions rough = kFluid;
  rough.smooth = 0;
  EXPECT_GT(topOf(mesh(liquid(pool), rough), 60, 10).degrees, 4);
}

TEST_P(Conformance, DropsThreadsAndSheetsOfFluidKeepTheirVolume) {
  for (const float jitter : {0.0F, 0.25F}) {
    for (const std::array<int, 3> size :
         {std::array{1, 1, 1}, {1, 12, 1}, {16, 1, 16}, {3, 3, 3}}) {
      const std::vector<Vec3f> points = lattice(size, jitter, {0.1F, -3.3F, 7.7F});
      SCOPED_TRACE(testing::Message() << points.size() << " particles, jittered by " << jitter);
      const Mesh result = mesh(liquid(points), kFluid);
      EXPECT_TRUE(isSound(result));
      EXPECT_NEAR(volumeOf(result) / static_cast<double>(points.size()), 1.05, 0.25);
      // One piece, with no hole through it.
      if (points.size() != 12 || jitter == 0) {
        EXPECT_EQ(2 * result.positions.size() - result.triangles.size(), 4);
      }
    }
  }
}

TEST_P(Conformance, SmoothingAFluidSparesATiltedSheetAndASparseSpray) {
  for (const float spacing : {1.0F, 2.0F}) {
    std::vector<Vec3f> points = lattice({16, 1, 16}, 0.15F);
    for (Vec3f& p : points) {
      p = {spacing * (0.8F * p[0] - 0.6F * p[1]), spacing * (0.6F * p[0] + 0.8F * p[1]),
           spacing * p[2]};
    }
    EXPECT_NEAR(volumeOf(mesh(liquid(points), kFluid)) / 256, 1.1, 0.15) << spacing;
  }
}

TEST_P(Conformance, ASplashIsSoundByEitherMethodOnAnyGrid) {
  std::mt19937 random(2);
  std::normal_distribution<float> spread(0, 2);
  std::vector<Vec3f> points(300);
  for (Vec3f& point : points) point = {spread(random), spread(random), spread(random)};
  points.push_back({NAN, 0, 0});
  for (const double cell : {0.3, 0.57, 1.3}) {
    for (const Method method : {Method::kCubes, Method::kDual}) {
      MeshOptions options = kFluid;
      options.cell = cell;
      options.method = method;
      const Mesh whole = mesh(liquid(points), options);
      EXPECT_TRUE(isSound(whole)) << cell;
      EXPECT_NEAR(volumeOf(whole), 270, 130) << cell;
      options.bounds = Box{{-1, -2, -9}, {9, 1, 0.5}};
      EXPECT_TRUE(isSound(mesh(liquid(points), options))) << cell;
    }
  }
}

TEST_P(Conformance, BoundsCutAFluidWithoutChangingIt) {
  const std::vector<Vec3f> points = lattice({30, 12, 12}, 0.25F);
  MeshOptions options = kFluid;
  const Mesh whole = mesh(liquid(points), options);
  options.bounds = Box{{-3, -3, -3}, {12, 15, 15}};
  const Mesh part = mesh(liquid(points), options);
  EXPECT_EQ(verticesBefore(part, 11.5F), verticesBefore(whole, 11.5F));
  EXPECT_NEAR(volumeOf(part), 12.5 * 144, 40);
  // Wholly within the liquid there are only the caps.
  options.bounds = Box{{3, 3, 3}, {24, 9, 9}};
  EXPECT_NEAR(volumeOf(mesh(liquid(points), options)), 21 * 36, 2);
}

TEST_P(Conformance, StillLiquidKeepsItsVerticesWhileTheRestMoves) {
  std::vector<Vec3f> points = lattice({10, 6, 8}, 0.25F);
  for (const ParticleSurface surface : {ParticleSurface::kFluid, ParticleSurface::kBlobs}) {
    MeshOptions options{.cell = 0.375, .surface = surface};
    if (surface == ParticleSurface::kFluid) options.smooth = kFluidSmoothing;
    const Mesh alone = mesh(liquid(points), options);
    for (const Vec3f& stray : {Vec3f{40, -17.3F, -9}, Vec3f{5000, 5000, -5000}}) {
      std::vector<Vec3f> next = points;
      next.push_back(stray);
      if (surface == ParticleSurface::kFluid) std::ranges::reverse(next);
      Mesh result;
      Mesher fresh({.backend = mesher().backend()});
      const MeshInfo info = fresh.mesh(liquid(next), options, result);
      EXPECT_EQ(verticesBefore(result, 30), verticesBefore(alone, 30));
      EXPECT_GT(result.positions.size(), alone.positions.size());
      EXPECT_TRUE(isClosedSolid(result));
      EXPECT_LT(info.working_bytes, 20 << 20);
    }
  }
}

TEST_P(Conformance, AFluidCarriesItsAttributesAndColours) {
  const std::vector<Vec3f> points = lattice({14, 6, 6}, 0.2F);
  std::vector<float> along;
  std::vector<float> wind;
  std::vector<Color> colors;
  for (const Vec3f& point : points) {
    along.push_back(point[0]);
    wind.insert(wind.end(), {0.1F, -7, 3e20F});
    colors.push_back(point[0] < 6.5F ? Color{200, 30, 0} : Color{0, 90, 255});
  }
  Particles particles = liquid(points);
  particles.colors = colors;
  particles.attributes = {{"along", 1, along}, {"wind", 3, wind}};
  const Mesh result = mesh(particles, kFluid);
  ASSERT_EQ(result.attributes.size(), 2);
  ASSERT_EQ(result.attributes[1].values.size(), 3 * result.positions.size());
  for (std::size_t i = 0; i < result.positions.size(); ++i) {
    const float x = result.positions[i][0];
    ASSERT_NEAR(result.attributes[0].values[i], x, x > 1 && x < 12 ? 0.3 : 1.2);
    for (int part = 0; part < 3; ++part)
      ASSERT_EQ(result.attributes[1].values[3 * i + part], wind[part]);
    if (std::abs(x - 6.5F) > 2) {
      ASSERT_EQ(result.colors[i], (x < 6.5F ? Color{200, 30, 0} : Color{0, 90, 255}));
    }
  }
}

TEST_P(Conformance, AFluidIsTheSameOnEveryRunAndBackEnd) {
  const std::vector<Vec3f> points = lattice({12, 9, 10}, 0.25F);
  const Mesh result = mesh(liquid(points), kFluid);
  EXPECT_EQ(mesh(liquid(points), kFluid), result);
  const Mesh reference = meshOnCpu(liquid(points), kFluid, 1);
  EXPECT_NEAR(volumeOf(result), volumeOf(reference), 0.01);
  EXPECT_NEAR(areaOf(result), areaOf(reference), 0.01);
  for (std::size_t i = 0; i < result.positions.size(); ++i) {
    const Vec3 outward = widen(result.positions[i]) - Vec3{5.5, 4, 4.5};
    ASSERT_GT(dot(widen(result.normals[i]), outward), 0);
  }
}

TEST_P(LargeInput, AHeapOfParticlesInOnePlaceIsADropOfFluid) {
  const std::vector<Vec3f> heap(100'000, {1, 2, 3});
  const std::vector<float> heat(heap.size(), 37);
  Particles particles = liquid(heap);
  particles.attributes = {{"heat", 1, heat}};
  const Mesh result = mesh(particles, kFluid);
  EXPECT_TRUE(isSound(result));
  EXPECT_TRUE(encloses(result, {1, 2, 3}));
  EXPECT_EQ(result.attributes[0].values, std::vector<float>(result.positions.size(), 37));
}

TEST_P(Conformance, NoParticlesMakeNoFluidAndNoMolecule) {
  for (const ParticleSurface surface : {ParticleSurface::kFluid, ParticleSurface::kMolecular}) {
    EXPECT_TRUE(mesh(Particles{}, {.smooth = 2, .surface = surface}).positions.empty());
    const std::vector<Vec3f> beyond{{50, 0, 0}, {1e30F, 0, 0}};
    const MeshOptions options{.bounds = Box{{0, 0, 0}, {4, 4, 4}}, .surface = surface};
    EXPECT_TRUE(mesh(liquid(beyond), options).positions.empty());
    const std::string message = errorOf(Error::Kind::kInvalidInput, [&] {
      mesh(liquid(beyond), {.level = 1, .surface = surface});
    });
    EXPECT_NE(message.find("only blobs have a level"), std::string::npos) << message;
  }
}

}  // namespace
}  // namespace metamarch::test
