#include "metamarch/mesh_tools.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "tests/support/shapes.hpp"
#include "tests/support/soundness.hpp"

namespace metamarch {
namespace {

using test::addPart;
using test::meshOf;
using test::spindle;
using test::waves;

TEST(MeasureMesh, GivesAreaVolumeAndBox) {
  Mesh mesh = spindle(4);
  mesh.origin = {1e7, 0, 0};
  const MeshMeasures measures = measureMesh(mesh);
  EXPECT_NEAR(measures.area, 4 * std::numbers::sqrt3, 1e-6);
  EXPECT_NEAR(measures.volume, 4.0 / 3, 1e-6);
  EXPECT_EQ(measures.bounds, (Box{{1e7 - 1, -1, -1}, {1e7 + 1, 1, 1}}));
}

TEST(MeasureMesh, FindsEveryKindOfFaultAtAnyValence) {
  for (const std::uint32_t sides : {3, 4, 8, 9, 40}) {
    SCOPED_TRACE(sides);
    const Mesh sound = spindle(sides);
    EXPECT_TRUE(measureMesh(sound).closed);
    const auto closed_after = [&](const std::function<void(Mesh&)>& change) {
      Mesh mesh = sound;
      change(mesh);
      return measureMesh(mesh).closed;
    };
    EXPECT_FALSE(closed_after([](Mesh& m) { m.triangles.pop_back(); })) << "a hole";
    EXPECT_FALSE(closed_after([](Mesh& m) { std::swap(m.triangles[0][0], m.triangles[0][1]); }))
        << "a flip";
    EXPECT_FALSE(closed_after([](Mesh& m) { m.triangles.push_back(m.triangles[0]); }))
        << "a double";
    EXPECT_FALSE(closed_after([](Mesh& m) { m.triangles = {{0, 1, 2}, {0, 2, 1}}; })) << "a pillow";
    EXPECT_FALSE(closed_after([](Mesh& m) {
      for (Triangle& t : m.triangles) t[0] = 0;
    })) << "two rings round one vertex";
  }
}

TEST(MeasureMesh, FindsOneHoleInALargeMeshInAnyOrder) {
  Mesh mesh = meshOf(64, waves);
  ASSERT_GT(mesh.positions.size(), 40000);
  std::shuffle(mesh.triangles.begin(), mesh.triangles.end(), std::mt19937(1));
  EXPECT_TRUE(measureMesh(mesh).closed);
  mesh.triangles.pop_back();
  EXPECT_FALSE(measureMesh(mesh).closed);
}

TEST(MeasureMesh, KnowsThatStlMergesCorners) {
  Mesh mesh = spindle(4);
  EXPECT_TRUE(measureMesh(mesh, MeshFormat::kStl).closed);
  mesh.origin = {0, 0, 1e9};  // The tips round to one point.
  EXPECT_TRUE(measureMesh(mesh, MeshFormat::kPly).closed);
  EXPECT_FALSE(measureMesh(mesh, MeshFormat::kStl).closed);
}

TEST(MeasureMesh, RefusesAnIndexOutOfRange) {
  Mesh mesh = spindle(4);
  mesh.triangles[3][1] = 6;
  EXPECT_THROW(measureMesh(mesh), Error);
}

TEST(DropParts, SmallOnesGoWithTheirVertices) {
  Mesh mesh;
  addPart(mesh, 9, 0.4F);
  addPart(mesh, 0, 2);
  addPart(mesh, 0, -0.1F);
  addPart(mesh, 5, 0.5F);
  mesh.colors.resize(mesh.positions.size());
  mesh.colors[18].r = 7;
  EXPECT_EQ(dropSmallParts(mesh, 0.01), 2);
  EXPECT_NEAR(measureMesh(mesh).volume, (8 + 0.125) * 4 / 3, 1e-5);
  ASSERT_EQ(mesh.colors.size(), 12);
  EXPECT_EQ(mesh.colors[6].r, 7);
}

TEST(DropParts, ACavityGoesWithWhatFloatsInIt) {
  Mesh mesh;
  for (const float size : {4.0F, -3.0F, 1.0F, -0.5F}) addPart(mesh, 0, size);
  addPart(mesh, -9, 1);  // Its ray passes through the edges of all those.
  EXPECT_EQ(dropInnerShells(mesh), 3);
  EXPECT_NEAR(measureMesh(mesh).volume, 65.0 * 4 / 3, 1e-4);
}

TEST(DropParts, ManyCavitiesGoWithWhatFloatsInThem) {
  // Noise, with a hollow in the middle that holds specks.
  std::mt19937 random(5);
  Mesh mesh = meshOf(20, [&](float x, float y, float z) {
    const bool in_hollow = std::max({std::abs(x), std::abs(y), std::abs(z)}) < 0.6F;
    return random() % 1000 - (in_hollow ? 900.5F : 40.5F);
  });
  const std::vector<test::Shell> before = test::shellsOf(mesh);
  ASSERT_GT(std::ranges::count(before, true, &test::Shell::in_solid), 50);
  ASSERT_GT(std::ranges::count(before, false, &test::Shell::in_solid), 50);
  EXPECT_EQ(dropInnerShells(mesh), before.size() - 1);
  EXPECT_TRUE(test::isSound(mesh));
  EXPECT_NEAR(measureMesh(mesh).volume, std::ranges::max(before, {}, &test::Shell::volume).volume,
              1e-3);
}

TEST(DropParts, AVertexInNoTriangleIsNotAPart) {
  Mesh mesh = spindle(4);
  mesh.positions.push_back({0, 0, 0});
  EXPECT_EQ(dropSmallParts(mesh, 0.5), 0);
  EXPECT_EQ(mesh, spindle(4));
}

TEST(MeshTools, ReportProgressAndLeaveTheMeshAloneWhenCancelled) {
  struct Stop {};
  Mesh whole = meshOf(12, waves);
  whole.normals.clear();
  addPart(whole, 40, 3);
  addPart(whole, 40, -1);
  const std::function<void(Mesh&, const Progress&)> tools[] = {
      [](Mesh& m, const Progress& p) { measureMesh(m, MeshFormat::kStl, p); },
      [](Mesh& m, const Progress& p) { dropSmallParts(m, 0.1, p); },
      [](Mesh& m, const Progress& p) { dropInnerShells(m, p); },
      [](Mesh& m, const Progress& p) { simplifyMesh(m, 0.5, p); },
      [](Mesh& m, const Progress& p) { simplifyMeshTo(m, {.max_error = 0.01}, p); }};
  for (const auto& tool : tools) {
    std::vector<double> heard;
    Mesh mesh = whole;
    tool(mesh, [&](double share) { heard.push_back(share); });
    ASSERT_GE(heard.size(), 3);
    EXPECT_TRUE(std::ranges::is_sorted(heard));
    EXPECT_LE(heard.back(), 1);
    for (const double limit : {0.0, 0.3, 0.5}) {
      mesh = whole;
      const auto stop = [&](double share) {
        if (share >= limit) throw Stop();
      };
      EXPECT_THROW(tool(mesh, stop), Stop);
      EXPECT_TRUE(mesh == whole);
    }
  }
}

}  // namespace
}  // namespace metamarch
