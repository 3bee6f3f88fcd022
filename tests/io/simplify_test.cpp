#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "base/parallel.hpp"
#include "metamarch/mesh_tools.hpp"
#include "tests/support/shapes.hpp"
#include "tests/support/soundness.hpp"

namespace metamarch::test {
namespace {

float ball(float x, float y, float z) {
  return 0.7F - x * x - y * y - z * z;
}

/// `solid` of every thousand samples are inside.
Mesh noise(int size, unsigned seed, float solid, bool open = false) {
  std::mt19937 random(seed);
  return meshOf(
      size, [&](float, float, float) { return solid - 0.5F - random() % 1000; }, open);
}

/// A block of 9 x 9 x 9 samples, with flat sides and a bevel 1/256 wide.
Mesh block() {
  return meshOf(9, [](float, float, float) { return 1.0F; });
}

TEST(Simplify, ReachesTheShareAndKeepsTheShape) {
  for (Mesh mesh : {meshOf(40, ball), meshOf(40, waves)}) {
    const MeshMeasures before = measureMesh(mesh);
    const auto triangles = static_cast<double>(mesh.triangles.size());
    simplifyMesh(mesh, 0.2);
    const MeshMeasures after = measureMesh(mesh, MeshFormat::kStl);
    EXPECT_TRUE(after.closed);
    EXPECT_TRUE(isSound(mesh));
    EXPECT_NEAR(static_cast<double>(mesh.triangles.size()), 0.2 * triangles, 2);
    EXPECT_NEAR(after.volume / before.volume, 1, 0.02);
    EXPECT_NEAR(after.area / before.area, 1, 0.02);
  }
}

TEST(Simplify, AShareStopsBeforeTheShapeIsSpoiltButACountDoesNot) {
  const Mesh input = meshOf(16, ball);
  const Box box = measureMesh(input).bounds;
  Mesh mesh = input;
  EXPECT_NEAR(simplifyMeshTo(mesh, {.share = 1e-6}).max_error / (box.max[0] - box.min[0]), 0.02,
              0.002);
  for (const std::size_t count : {501, 20, 4}) {
    mesh = input;
    simplifyMeshTo(mesh, {.share = 0.9, .triangles = count});
    EXPECT_EQ(mesh.triangles.size(), count / 2 * 2);
    EXPECT_TRUE(isSound(mesh));
  }
}

TEST(Simplify, NoiseStaysSoundHoweverFarItGoes) {
  for (const float solid : {200.0F, 500.0F, 850.0F}) {
    const Mesh input = noise(11, 3, solid);
    ASSERT_TRUE(isSound(input));
    for (const std::size_t count : {input.triangles.size() / 2, std::size_t{1}}) {
      SCOPED_TRACE(testing::Message() << solid << " to " << count);
      Mesh mesh = input;
      simplifyMeshTo(mesh, {.triangles = count});
      EXPECT_TRUE(isSound(mesh));
      EXPECT_EQ(shellsOf(mesh).size(), shellsOf(input).size());
      EXPECT_LE(mesh.triangles.size(), input.triangles.size() / 2);
    }
  }
}

TEST(Simplify, OneSideOfAThinWallDoesNotPassThroughTheOther) {
  Mesh mesh = meshOf(16, ball);
  mesh.normals.clear();
  const Mesh outer = mesh;
  const auto base = static_cast<std::uint32_t>(outer.positions.size());
  for (const Vec3f& p : outer.positions) {
    const auto inward = [](float x) { return 7.5F + 0.98F * (x - 7.5F); };
    mesh.positions.push_back({inward(p[0]), inward(p[1]), inward(p[2])});
  }
  for (const auto& [a, b, c] : outer.triangles)
    mesh.triangles.push_back({base + a, base + c, base + b});
  ASSERT_TRUE(isSound(mesh));
  simplifyMeshTo(mesh, {.triangles = 200});
  EXPECT_EQ(mesh.triangles.size(), 200);
  EXPECT_TRUE(isSound(mesh));
}

TEST(Simplify, DoesNotLeaveABubbleOutside) {
  for (const float x : {-0.8F, 0.8F}) {
    Mesh mesh;
    addPart(mesh, 0, 1);
    addPart(mesh, x, -0.01F);
    simplifyMeshTo(mesh, {.triangles = 1});
    EXPECT_LT(mesh.triangles.size(), 16);
    EXPECT_TRUE(isSound(mesh));
  }
}

TEST(Simplify, ReportsTheTrueDeviation) {
  for (const Mesh& input : {meshOf(10, ball), noise(6, 1, 400), noise(6, 2, 500, true)}) {
    Mesh mesh = input;
    const double error = simplifyMeshTo(mesh, {.triangles = mesh.triangles.size() / 3}).max_error;
    // Every point is within 0.6 steps of a sample.
    constexpr double kStep = 0.08;
    const double sampled = sampledDeviation(input, mesh, kStep);
    EXPECT_GE(error, sampled);
    EXPECT_LE(error, std::min(1.1 * sampled, 1.005 * (sampled + 0.6 * kStep)));
  }
}

TEST(Simplify, GoesAsFarAsADeviationAllows) {
  for (const Mesh& input : {meshOf(14, ball), noise(10, 1, 200), noise(10, 2, 500)}) {
    for (const double limit : {0.1, 0.3}) {
      Mesh mesh = input;
      const double error = simplifyMeshTo(mesh, {.triangles = 1, .max_error = limit}).max_error;
      EXPECT_LE(error, limit);
      EXPECT_GT(error, 0.9 * limit);
      EXPECT_LE(sampledDeviation(input, mesh, 0.3), error);
      EXPECT_TRUE(isSound(mesh));
    }
  }
}

TEST(Simplify, KeepsSharpEdges) {
  const Mesh input = block();
  Mesh mesh = input;
  EXPECT_EQ(simplifyMeshTo(mesh, {.max_error = 0}).max_error, 0);
  EXPECT_LT(mesh.triangles.size(), input.triangles.size() / 4);
  EXPECT_LT(sampledDeviation(input, mesh, 0.5), 1e-6);
  EXPECT_TRUE(isSound(mesh));

  mesh = input;
  simplifyMeshTo(mesh, {.triangles = 12});
  EXPECT_EQ(mesh.triangles.size(), 12);
  EXPECT_LT(sampledDeviation(input, mesh, 0.5), 0.01);  // Only the bevel is lost.
  EXPECT_TRUE(isSound(mesh));
}

TEST(Simplify, KeepsABorderBetweenColours) {
  constexpr Color kRed = {255, 0, 0};
  constexpr Color kBlue = {0, 0, 255};
  Mesh mesh = meshOf(24, ball);
  for (const Vec3f& p : mesh.positions) mesh.colors.push_back(p[0] + p[1] > 20 ? kRed : kBlue);
  const auto blended_area = [&] {
    Mesh blended = mesh;
    std::erase_if(blended.triangles, [&](const Triangle& t) {
      return mesh.colors[t[0]] == mesh.colors[t[1]] && mesh.colors[t[0]] == mesh.colors[t[2]];
    });
    return measureMesh(blended).area;
  };
  const double before = blended_area();
  simplifyMesh(mesh, 0.15);
  EXPECT_LT(blended_area(), 1.5 * before);
}

TEST(Simplify, KeepsTheBorderOfAnOpenMesh) {
  const auto border_of = [](const Mesh& mesh) {
    std::set<std::array<Vec3f, 2>> edges;
    for (const Triangle& t : mesh.triangles) {
      for (int i = 0; i < 3; ++i) {
        const Vec3f& a = mesh.positions[t[i]];
        const Vec3f& b = mesh.positions[t[(i + 1) % 3]];
        if (edges.erase({b, a}) == 0) edges.insert({a, b});
      }
    }
    return edges;
  };
  const Mesh input = meshOf(24, waves, true);
  Mesh mesh = input;
  simplifyMesh(mesh, 0.3);
  EXPECT_NEAR(mesh.triangles.size(), 0.3 * input.triangles.size(), 2);
  EXPECT_NEAR(measureMesh(mesh).area / measureMesh(input).area, 1, 0.02);
  EXPECT_TRUE(border_of(mesh) == border_of(input));
  EXPECT_TRUE(isSoundSheet(mesh));
}

TEST(Simplify, VerticesStayPutAndKeepTheirChannels) {
  Mesh input = meshOf(12, ball);
  input.origin = {1e7, 0, 0};
  input.attributes = {{"index", 1, {}}, {"place", 3, {}}};
  for (std::size_t i = 0; i < input.positions.size(); ++i) {
    input.colors.push_back({.r = static_cast<std::uint8_t>(i % 3)});
    input.edges.push_back({.along = 1.0F / (i + 2)});
    input.attributes[0].values.push_back(i);
    std::ranges::copy(input.positions[i], std::back_inserter(input.attributes[1].values));
  }
  Mesh mesh = input;
  simplifyMesh(mesh, 0.5);
  EXPECT_EQ(mesh.origin, input.origin);
  ASSERT_EQ(mesh.positions.size(), mesh.triangles.size() / 2 + 2);
  for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
    const auto was = static_cast<std::size_t>(mesh.attributes.at(0).values.at(i));
    EXPECT_EQ(mesh.positions[i], input.positions[was]);
    EXPECT_EQ(mesh.normals.at(i), input.normals[was]);
    EXPECT_EQ(mesh.colors.at(i), input.colors[was]);
    EXPECT_EQ(mesh.edges.at(i), input.edges[was]);
    EXPECT_EQ(mesh.attributes.at(1).values.at(3 * i + 2), input.positions[was][2]);
  }
}

TEST(Simplify, DoesNotDependOnTheThreads) {
  const Mesh input = meshOf(24, waves);
  Mesh alone = input;
  Mesh shared = input;
  const SimplifyTarget target = {.max_error = 0.2};
  double error = 0;
  ThreadPool(1).run([&] { error = simplifyMeshTo(alone, target).max_error; });
  EXPECT_EQ(simplifyMeshTo(shared, target).max_error, error);
  EXPECT_TRUE(alone == shared);
}

TEST(Simplify, TakesAVertexWithManyNeighbours) {
  Mesh mesh = spindle(300);
  simplifyMeshTo(mesh, {.triangles = 8});
  EXPECT_EQ(mesh.triangles.size(), 8);
  EXPECT_TRUE(isSound(mesh));
}

TEST(Simplify, LeavesFaultsInItsInputAlone) {
  Mesh mesh = meshOf(12, ball);
  const Triangle doubled = mesh.triangles[40];
  const std::array<Vec3f, 2> ends = {mesh.positions[doubled[0]], mesh.positions[doubled[1]]};
  mesh.triangles.insert(mesh.triangles.end(), {doubled, {7, 7, 7}, {90, 90, 200}});
  const std::size_t before = mesh.triangles.size();
  EXPECT_LT(simplifyMeshTo(mesh, {.share = 0.5}).max_error, 0.2);
  EXPECT_NEAR(mesh.triangles.size(), before / 2.0, 2);
  EXPECT_THAT(mesh.positions, testing::IsSupersetOf(ends));
}

TEST(Simplify, DoesNothingWhenThereIsNothingToDo) {
  for (const Mesh& input : {Mesh{}, spindle(9)}) {
    Mesh mesh = input;
    simplifyMesh(mesh, 1);
    EXPECT_EQ(simplifyMeshTo(mesh, {.triangles = 18}).max_error, 0);
    EXPECT_EQ(mesh, input);
  }
}

TEST(Simplify, RefusesBadInput) {
  Mesh mesh = spindle(9);
  const auto refuses = [&](const SimplifyTarget& target, const char* cause) {
    EXPECT_THAT([&] { simplifyMeshTo(mesh, target); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(cause)));
  };
  refuses({}, "needs a share");
  refuses({.share = 0}, "share to keep");
  refuses({.share = NAN}, "share to keep");
  refuses({.triangles = 0}, "number of triangles");
  refuses({.max_error = -1}, "deviation");
  refuses({.max_error = NAN}, "deviation");
  mesh.positions[3][1] = INFINITY;
  refuses({.share = 0.5}, "not finite");
}

}  // namespace
}  // namespace metamarch::test
