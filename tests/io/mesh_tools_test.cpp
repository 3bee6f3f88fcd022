#include "metamarch/mesh_tools.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "metamarch/mesher.hpp"
#include "tests/io/files.hpp"

namespace metamarch {
namespace {

/// Two cones on a ring of `sides` vertices. Its tips are vertices 0 and 1.
Mesh spindle(std::uint32_t sides) {
  Mesh mesh;
  mesh.positions = {{0, 0, 1}, {0, 0, -1}};
  for (std::uint32_t i = 0; i < sides; ++i) {
    const float angle = 2 * std::numbers::pi_v<float> * i / sides;
    mesh.positions.push_back({std::cos(angle), std::sin(angle), 0});
    mesh.triangles.push_back({0, 2 + i, 2 + (i + 1) % sides});
    mesh.triangles.push_back({1, 2 + (i + 1) % sides, 2 + i});
  }
  return mesh;
}

/// An octahedron, which faces inward if `size` is negative.
void addPart(Mesh& mesh, float x, float size) {
  const auto base = static_cast<std::uint32_t>(mesh.positions.size());
  const Mesh part = spindle(4);
  for (const Vec3f& p : part.positions)
    mesh.positions.push_back({x + size * p[0], size * p[1], size * p[2]});
  for (const Triangle& t : part.triangles)
    mesh.triangles.push_back({base + t[0], base + t[1], base + t[2]});
}

Mesh meshOf(int size, const std::function<float(float, float, float)>& field, bool open = false) {
  std::vector<float> samples;
  for (int n = 0; n < size * size * size; ++n) {
    const auto place = [&](int index) { return 2.0F * (index % size) / (size - 1) - 1; };
    samples.push_back(field(place(n), place(n / size), place(n / size / size)));
  }
  Mesh mesh;
  Mesher({.backend = Backend::kCpu})
      .mesh(Volume{.data = samples.data(), .dims = {size, size, size}}, {.level = 0, .open = open},
            mesh);
  return mesh;
}

float waves(float x, float y, float z) {
  return std::sin(7 * x) * std::cos(7 * y) + std::sin(7 * y) * std::cos(7 * z) + std::sin(7 * z);
}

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
      [](Mesh& m, const Progress& p) { dropInnerShells(m, p); }};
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

TEST(SimplifyMesh, ReachesTheShareAndKeepsTheShape) {
  const auto ball = [](float x, float y, float z) { return 0.7F - x * x - y * y - z * z; };
  for (Mesh mesh : {meshOf(40, ball), meshOf(40, waves)}) {
    const MeshMeasures before = measureMesh(mesh);
    const auto triangles = static_cast<double>(mesh.triangles.size());
    simplifyMesh(mesh, 0.2);
    const MeshMeasures after = measureMesh(mesh, MeshFormat::kStl);
    EXPECT_TRUE(after.closed);
    EXPECT_NEAR(static_cast<double>(mesh.triangles.size()) / triangles, 0.2, 0.01);
    EXPECT_NEAR(after.volume / before.volume, 1, 0.02);
    EXPECT_NEAR(after.area / before.area, 1, 0.02);
    EXPECT_EQ(mesh.normals.size(), mesh.positions.size());
  }
}

TEST(SimplifyMesh, NoiseStaysClosed) {
  std::mt19937 random(3);
  for (const double share : {0.5, 0.1, 1e-6}) {
    Mesh mesh = meshOf(20, [&](float, float, float) { return random() % 1000 - 600.0F; });
    const std::size_t before = mesh.triangles.size();
    simplifyMesh(mesh, share);
    EXPECT_TRUE(measureMesh(mesh, MeshFormat::kStl).closed);
    EXPECT_LT(mesh.triangles.size(), before * 6 / 10);
  }
}

TEST(SimplifyMesh, TakesAnOpenMesh) {
  Mesh mesh = meshOf(40, waves, true);
  const double area = measureMesh(mesh).area;
  const std::size_t before = mesh.triangles.size();
  simplifyMesh(mesh, 0.3);
  EXPECT_LT(mesh.triangles.size(), before * 4 / 10);
  EXPECT_NEAR(measureMesh(mesh).area / area, 1, 0.02);
}

}  // namespace
}  // namespace metamarch
