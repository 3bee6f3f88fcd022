// Tiles and functions must give the very mesh that one pass over the whole grid gives.
#include "metamarch/tiles.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "tests/mesher/backends.hpp"
#include "tests/mesher/mesh_checks.hpp"

namespace metamarch::test {
namespace {

Mesh meshInTiles(const Volume& volume, const MeshOptions& options, const Index3& size) {
  const Tiling tiling({volume.dims, volume.transform}, options, size);
  EXPECT_GT(tiling.size(), 1U);
  std::vector<Mesh> tiles;
  for (std::size_t i = tiling.size(); i-- > 0;) {
    const auto [first, dims] = tiling.samplesOf(i);
    tiles.push_back(tiling.mesh(i, crop(volume, first, dims)));
  }
  return tiling.stitch(std::move(tiles));
}

/// Renumbers the vertices of `mesh` as those of `model` that are in the same places, and sorts the
/// triangles of both.
void matchOrder(Mesh& mesh, Mesh& model) {
  const auto key = [](const Mesh& of, std::uint32_t i) {
    return dot(widen(of.positions[i]), {1, 0.731, 0.419});
  };
  std::multimap<double, std::uint32_t> known;
  for (std::uint32_t i = 0; i < model.positions.size(); ++i) known.emplace(key(model, i), i);
  Mesh matched = mesh;
  std::vector<std::uint32_t> place;
  for (std::uint32_t i = 0; i < mesh.positions.size(); ++i) {
    const auto last = known.upper_bound(key(mesh, i) + 1e-4);
    const auto same = std::find_if(known.lower_bound(key(mesh, i) - 1e-4), last, [&](auto other) {
      return length(widen(model.positions[other.second]) - widen(mesh.positions[i])) < 5e-5 &&
             (mesh.colors.empty() || mesh.colors[i] == model.colors[other.second]);
    });
    ASSERT_NE(same, last);
    place.push_back(same->second);
    matched.positions[same->second] = model.positions[same->second];
    matched.normals[same->second] = mesh.normals[i];
  }
  for (Triangle& triangle : matched.triangles) {
    for (std::uint32_t& index : triangle) index = place[index];
  }
  mesh = std::move(matched);
  std::ranges::sort(mesh.triangles);
  std::ranges::sort(model.triangles);
}

void expectSameMesh(Mesh actual, Mesh expected) {
  ASSERT_FALSE(expected.triangles.empty());
  ASSERT_EQ(actual.normals.size(), expected.normals.size());
  if (expected.quads) matchOrder(actual, expected);
  double worst = 0;
  for (std::size_t i = 0; i < actual.normals.size(); ++i)
    worst = std::max(worst, length(widen(actual.normals[i]) - widen(expected.normals[i])));
  EXPECT_LT(worst, 1e-6);
  actual.normals = expected.normals;
  EXPECT_TRUE(actual == expected);
}

TEST(Tiles, GiveTheMeshOfOnePassThroughAwkwardNoise) {
  const MeshOptions cases[] = {{.level = 0, .edges = true},
                               {.level = 0, .inside = Inside::kBelow, .open = true},
                               {.level = 0, .method = Method::kDual},
                               {.level = 0, .edges = true, .unknown = Unknown::kSkip},
                               {.level = 0, .method = Method::kDual, .unknown = Unknown::kSkip}};
  for (unsigned seed = 0; seed < kKindsOfNoise + 2; ++seed) {
    const Volume volume = awkwardNoise({53, 25, 9}, seed);
    for (const MeshOptions& options : cases) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", case " << &options - cases);
      expectSameMesh(meshInTiles(volume, options, {13, 12, 64}), meshOnCpu(volume, options));
    }
  }
}

double ripples(double x, double y, double z) {
  return std::sin(0.31 * x) * std::cos(0.23 * y) + std::sin(0.27 * z + 0.1 * x);
}

TEST(Tiles, GiveTheMeshOfOnePassWithSmoothingBoundsAndBothSigns) {
  Volume volume = makeVolume<float>(SampleType::kFloat32, {130, 70, 70}, ripples);
  volume.transform[0][3] = 1e7;
  const MeshOptions cases[] = {{.level = 0.2, .smooth = 3},
                               {.level = 0.2, .method = Method::kDual, .smooth = 2},
                               {.level = 0.9, .inside = Inside::kBoth},
                               {.level = 0, .bounds = Box{{1e7 + 15, 14, 3}, {1e7 + 96, 48, 60}}}};
  for (const MeshOptions& options : cases) {
    SCOPED_TRACE(&options - cases);
    expectSameMesh(meshInTiles(volume, options, {16, 16, 16}), meshOnCpu(volume, options));
  }
}

TEST(Tiles, GiveEachLabelOnePart) {
  const Volume volume = makeVolume<std::int16_t>(
      SampleType::kInt16, {70, 40, 40}, [](auto... at) { return std::round(2 * ripples(at...)); });
  for (const Method method : {Method::kCubes, Method::kDual}) {
    const MeshOptions options{.method = method, .labels = Labels{}};
    expectSameMesh(meshInTiles(volume, options, {12, 12, 12}), meshOnCpu(volume, options));
  }
  EXPECT_THAT(errorOf(Error::Kind::kInvalidInput,
                      [&] {
                        meshInTiles(volume, {.smooth = 1, .labels = Labels{}}, {12, 12, 12});
                      }),
              testing::HasSubstr("no smoothing"));
}

/// A ball that the bounds cut, and a speck of under two cells across.
double ballAndSpeck(const Vec3& p) {
  return std::min(length(p - Vec3{0.5, 0, 0}) - 0.7, length(p - Vec3{-0.8, 0.5, 0.3}) - 0.012);
}

template <class Sample>
void expectFunctionMatchesGrid(SampleType type, MeshOptions options) {
  const auto value_at = [](const Vec3& p) { return static_cast<Sample>(ballAndSpeck(p)); };
  options.samples = 150;
  options.bounds = Box{{-1, -0.8, -0.5}, {1, 0.8, 0.9}};
  Mesh mesh;
  const FunctionResult result = meshFunction(
      [&](std::span<const Vec3> points, std::span<double> values) {
        EXPECT_LE(points.size(), 5000U);
        std::ranges::transform(points, values.begin(), value_at);
      },
      options, mesh, {.batch = 5000});
  const Affine& to = result.grid.transform;
  Volume dense = makeVolume<Sample>(type, result.grid.dims, [&](int x, int y, int z) {
    return value_at({to[0][0] * x + to[0][3], to[1][1] * y + to[1][3], to[2][2] * z + to[2][3]});
  });
  dense.transform = to;
  options.bounds.reset();
  expectSameMesh(mesh, meshOnCpu(dense, options));
  EXPECT_LT(result.evaluations, 0.25 * dense.dims[0] * dense.dims[1] * dense.dims[2]);
  EXPECT_NEAR(result.steepest, 1, 1e-3);
}

TEST(Function, GivesTheMeshOfTheDenseGrid) {
  expectFunctionMatchesGrid<double>(SampleType::kFloat64, {.level = 0, .inside = Inside::kBelow});
  expectFunctionMatchesGrid<float>(SampleType::kFloat32, {.level = 0.1});
  expectFunctionMatchesGrid<float>(SampleType::kFloat32,
                                   {.level = 0, .inside = Inside::kBelow, .method = Method::kDual});
}

TEST(Function, StaysSoundAndSaysSoWhenItIsSteeperThanItsBound) {
  Mesh mesh;
  const FunctionResult result = meshFunction(
      [](std::span<const Vec3> points, std::span<double> values) {
        std::ranges::transform(points, values.begin(),
                               [](const Vec3& p) { return 50 * ballAndSpeck(p); });
      },
      {.samples = 200,
       .level = 0,
       .inside = Inside::kBelow,
       .bounds = Box{{-1, -1, -1}, {1, 1, 1}}},
      mesh);
  EXPECT_NEAR(result.steepest, 50, 5);
  EXPECT_TRUE(isClosedSolid(mesh));
}

}  // namespace
}  // namespace metamarch::test
