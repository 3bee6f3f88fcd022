// Borders between the colours of solids that do not blend, against the true ones.
#include <numbers>
#include <set>

#include "metamarch/mesh_tools.hpp"
#include "tests/mesher/backends.hpp"
#include "tests/mesher/mesh_checks.hpp"
#include "tests/mesher/reference_solids.hpp"
#include "tests/support/soundness.hpp"

namespace metamarch::test {
namespace {

constexpr Color kGround{240, 235, 220};
constexpr Color kSpot{230, 40, 50};
constexpr Color kOtherSpot{20, 60, 200};

Scene paintedBall(std::vector<Element> spots) {
  spots.insert(spots.begin(), {.color = kGround, .shape = ShapeKind::kSphere});
  return {.elements = std::move(spots), .kind = SceneKind::kSolids};
}

Element spotAt(const Vec3& way, double radius, Operation op = Operation::kPaint) {
  return {.position = way * (1 / length(way)),
          .radius = radius,
          .color = kSpot,
          .shape = ShapeKind::kSphere,
          .op = op};
}

/// The triangles whose corners differ in colour.
Mesh blendedPart(Mesh mesh) {
  std::erase_if(mesh.triangles, [&](const Triangle& t) {
    return mesh.colors[t[0]] == mesh.colors[t[1]] && mesh.colors[t[0]] == mesh.colors[t[2]];
  });
  return mesh;
}

/// How a mesh draws the circles in which the spheres of a paintedBall meet it. All are in cells.
struct Border {
  double width = 0;
  double mean_miss = 0;  ///< Of the corners of the blended triangles.
  double worst_miss = 0;

  Border(const Mesh& mesh, const Scene& scene, double cell) {
    const Mesh blended = blendedPart(mesh);
    const auto circle_of = [](const Element& spot) {
      const double height = 1 - spot.radius * spot.radius / 2;
      return std::pair{height, std::sqrt(1 - height * height)};
    };
    const auto spots = std::span(scene.elements).subspan(1);
    double circles = 0;
    for (const Element& spot : spots) circles += 2 * std::numbers::pi * circle_of(spot).second;
    width = areaOf(blended) / circles / cell;
    for (const Triangle& triangle : blended.triangles) {
      for (const std::uint32_t vertex : triangle) {
        const Vec3 point = widen(mesh.positions[vertex]);
        double miss = HUGE_VAL;
        for (const Element& spot : spots) {
          const auto [height, radius] = circle_of(spot);
          miss = std::min(miss, std::hypot(dot(point, spot.position) - height,
                                           length(cross(point, spot.position)) - radius));
        }
        mean_miss += miss / cell / 3 / static_cast<double>(blended.triangles.size());
        worst_miss = std::max(worst_miss, miss / cell);
      }
    }
  }
};

double cellOf(const Scene& scene, int samples) {
  return gridOf(scene, {.samples = samples}).transform[0][0];
}

std::size_t colorCount(const Mesh& mesh) {
  std::set<std::array<int, 3>> colors;
  for (const Color& color : mesh.colors) colors.insert({color.r, color.g, color.b});
  return colors.size();
}

bool pairsIntoQuads(const Mesh& mesh) {
  for (std::size_t i = 0; i < mesh.triangles.size(); i += 2) {
    const Triangle& other = mesh.triangles.at(i + 1);
    if (other[0] != mesh.triangles[i][0] || other[1] != mesh.triangles[i][2]) return false;
  }
  return mesh.quads;
}

void removeBlends(std::vector<Element>& elements, int& painted) {
  for (Element& element : elements) {
    element.blend = 0;
    element.color = std::array{kGround, kSpot, kOtherSpot}[painted++ % 3];
    removeBlends(element.elements, painted);
  }
}

TEST_P(Conformance, SolidsHaveCrispBordersRoundPaint) {
  const Scene scene = paintedBall({spotAt({1, 2, 3}, 0.5), spotAt({0, -1, 0}, 0.2)});
  const Mesh result = mesh(scene, {.samples = 128});
  const Border border(result, scene, cellOf(scene, 128));
  EXPECT_LT(border.width, 0.025);
  EXPECT_LT(border.mean_miss, 0.015);
  EXPECT_LT(border.worst_miss, 0.05);
  EXPECT_EQ(colorCount(result), 2);
  EXPECT_TRUE(isClosedSolid(result));
  EXPECT_TRUE(pairsIntoQuads(result));
}

TEST_P(Conformance, SolidsHaveCrispBordersAlongCreases) {
  const Scene scene = paintedBall(
      {spotAt({1, 2, 3}, 0.4, Operation::kAdd), spotAt({-2, -1, 0}, 0.5, Operation::kSubtract)});
  const Mesh result = mesh(scene, {.samples = 128});
  const Border border(result, scene, cellOf(scene, 128));
  EXPECT_LT(border.width, 0.025);
  EXPECT_LT(border.mean_miss, 0.1);
  EXPECT_LT(border.worst_miss, 0.6);
  EXPECT_EQ(colorCount(result), 2);
}

TEST_P(Conformance, SolidsAreCutOnlyWhereTheirColourJumps) {
  const MeshOptions options{.samples = 48};
  Element soft = spotAt({1, 2, 3}, 0.4);
  soft.blend = 0.2;
  const Mesh plain = mesh(paintedBall({}), options);
  EXPECT_EQ(mesh(paintedBall({soft}), options).triangles, plain.triangles);

  // A hard spot elsewhere leaves the soft one alone, and the surface where it was.
  const Element hard = spotAt({0, -1, 0}, 0.3);
  const Mesh both = mesh(paintedBall({soft, hard}), options);
  EXPECT_EQ(both.triangles, mesh(paintedBall({hard}), options).triangles);
  EXPECT_GT(both.triangles.size(), plain.triangles.size());
  EXPECT_NEAR(areaOf(both), areaOf(plain), 1e-5);
  EXPECT_NEAR(volumeOf(both), volumeOf(plain), 1e-5);
}

TEST_P(LargeInput, SolidsWithHardBordersAtRandomAreSoundAndRepeatable) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    Scene scene = randomSolids(seed, 8);
    int painted = 0;
    removeBlends(scene.elements, painted);
    const Mesh result = mesh(scene, {.samples = 36});
    EXPECT_TRUE(isSound(result));
    EXPECT_TRUE(pairsIntoQuads(result));
    EXPECT_TRUE(result == mesh(scene, {.samples = 36}));
  }
}

TEST_P(Conformance, SolidsKeepTheirBordersOnCapsAndOpenEdgesAndFarFromZero) {
  for (const double far : {0.0, 150.0, 1e6}) {
    SCOPED_TRACE(far);
    Scene scene = paintedBall({spotAt({1, 2, 3}, 0.9)});
    const Vec3 middle{far, -far, far};
    for (Element& element : scene.elements) element.position = element.position + middle;
    MeshOptions options{.cell = 0.07,
                        .bounds = Box{middle - Vec3{2, 2, 2}, middle + Vec3{2, 2, 0.5}},
                        .normals = far == 0};
    const Mesh closed = mesh(scene, options);
    EXPECT_TRUE(isSound(closed));
    options.open = true;
    const Mesh open = mesh(scene, options);
    EXPECT_TRUE(isSoundSheet(open));
    for (const Mesh& result : {closed, open}) EXPECT_LT(areaOf(blendedPart(result)), 0.05);
  }
}

TEST(Solids, SimplifyingKeepsBordersCrisp) {
  std::vector<Element> spots;
  for (int i = 0; i < 12; ++i) {
    const double y = (i - 5.5) / 6;
    const double across = std::sqrt(1 - y * y);
    spots.push_back(spotAt({across * std::cos(2.4 * i), y, across * std::sin(2.4 * i)}, 0.25));
  }
  const Scene scene = paintedBall(spots);
  const double cell = cellOf(scene, 128);
  Mesh result = meshOnCpu(scene, {.samples = 128});
  const SimplifyResult simplified = simplifyMeshTo(result, {.triangles = 5000});
  EXPECT_LE(result.triangles.size(), 5000);
  EXPECT_TRUE(isSound(result));
  const Border border(result, scene, cell);
  EXPECT_LT(border.width, 0.08);
  EXPECT_LT(border.worst_miss, 0.3);
  EXPECT_LT(simplified.max_error / cell, 0.3);
}

}  // namespace
}  // namespace metamarch::test
