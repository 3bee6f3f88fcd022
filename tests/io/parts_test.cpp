// Finishing and writing a mesh that has parts or quads. tests/cli reads real ones back.
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

#include "io/write/filaments.hpp"
#include "metamarch/export.hpp"
#include "tests/io/files.hpp"
#include "tests/support/shapes.hpp"
#include "tests/support/soundness.hpp"

namespace metamarch {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

void appendPart(Mesh& mesh, const Mesh& piece, Part part) {
  const auto base = static_cast<std::uint32_t>(mesh.positions.size());
  mesh.positions.insert(mesh.positions.end(), piece.positions.begin(), piece.positions.end());
  mesh.colors.resize(mesh.positions.size(), part.color);
  for (const auto [a, b, c] : piece.triangles)
    mesh.triangles.push_back({base + a, base + b, base + c});
  part.vertices = piece.positions.size();
  part.triangles = piece.triangles.size();
  mesh.parts.push_back(part);
}

Mesh joinParts(const std::vector<Mesh>& pieces) {
  Mesh mesh;
  for (const Mesh& piece : pieces) appendPart(mesh, piece, {.label = {mesh.parts.size() + 1}});
  return mesh;
}

std::vector<Mesh> splitParts(const Mesh& mesh) {
  std::vector<Mesh> pieces;
  std::uint32_t base = 0;
  auto triangle = mesh.triangles.begin();
  for (const Part& part : mesh.parts) {
    Mesh& piece = pieces.emplace_back();
    piece.positions.assign(&mesh.positions[base], &mesh.positions[base] + part.vertices);
    for (std::size_t i = 0; i < part.triangles; ++i, ++triangle) {
      piece.triangles.push_back(
          {(*triangle)[0] - base, (*triangle)[1] - base, (*triangle)[2] - base});
    }
    base += part.vertices;
  }
  return pieces;
}

/// Octahedra about the x axis, each a place and a size, which is negative for a cavity.
Mesh octahedra(const std::vector<std::pair<float, float>>& shells) {
  Mesh mesh;
  for (const auto& [x, size] : shells) test::addPart(mesh, x, size);
  return mesh;
}

/// A cube of six quads.
Mesh quadCube(float x, float side) {
  Mesh mesh;
  for (int i = 0; i < 8; ++i)
    mesh.positions.push_back({x + side * (i & 1), side * (i >> 1 & 1), side * (i >> 2)});
  constexpr std::uint32_t kQuads[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                          {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
  for (const auto& [a, b, c, d] : kQuads)
    mesh.triangles.insert(mesh.triangles.end(), {{a, b, c}, {a, c, d}});
  mesh.quads = true;
  return mesh;
}

Mesh ballAt(float centre, float radius) {
  return test::meshOf(
      24, [=](float x, float y, float z) { return radius - std::hypot(x - centre, y, z); });
}

TEST(Parts, AreChecked) {
  const auto error_after = [](const std::function<void(Mesh&)>& change) {
    Mesh mesh = joinParts({quadCube(0, 1), quadCube(2, 1)});
    mesh.quads = true;
    change(mesh);
    return errorFrom([&] { measureMesh(mesh); });
  };
  EXPECT_EQ(error_after([](Mesh&) {}), "no error");
  EXPECT_THAT(error_after([](Mesh& m) { m.parts.pop_back(); }), HasSubstr("add up"));
  EXPECT_THAT(error_after([](Mesh& m) { m.parts[0].vertices = -1; }), HasSubstr("add up"));
  EXPECT_THAT(error_after([](Mesh& m) { m.parts.emplace_back(); }), HasSubstr("empty"));
  EXPECT_THAT(error_after([](Mesh& m) { m.triangles[0][1] = 8; }), HasSubstr("another part"));
  EXPECT_THAT(error_after([](Mesh& m) { m.triangles[12][1] = 7; }), HasSubstr("another part"));
  EXPECT_THAT(error_after([](Mesh& m) { std::swap(m.triangles[2], m.triangles[3]); }),
              HasSubstr("triangle 2 and the next"));
}

TEST(Parts, AreMeasuredEachAlone) {
  Mesh open = quadCube(5, 1);
  open.triangles.pop_back();
  const Mesh mesh = joinParts({quadCube(0, 2), quadCube(0, 2), open});
  const std::vector<MeshMeasures> measures = measureParts(mesh, MeshFormat::kStl);
  ASSERT_EQ(measures.size(), 3);
  EXPECT_TRUE(measures[0].closed && measures[1].closed);
  EXPECT_DOUBLE_EQ(measures[1].volume, 8);
  EXPECT_FALSE(measureMesh(mesh).closed);
  EXPECT_EQ(measureMesh(mesh).bounds, (Box{{0, 0, 0}, {6, 2, 2}}));
}

TEST(Parts, OneInAnothersCavitySurvivesFillingIt) {
  Mesh mesh =
      joinParts({octahedra({{0, 9}, {0, -6}, {3, 1}}), octahedra({{20, -1}}), octahedra({{0, 1}})});
  EXPECT_EQ(dropInnerShells(mesh), 3);
  EXPECT_THAT(mesh.parts, ElementsAre(Part{.label = {1}, .vertices = 6, .triangles = 8},
                                      Part{.label = {3}, .vertices = 6, .triangles = 8}));
  for (const Mesh& piece : splitParts(mesh)) EXPECT_TRUE(test::isSound(piece));
}

TEST(Parts, DropletsAreSmallBesideTheirOwnPart) {
  Mesh mesh = joinParts({octahedra({{0, 9}, {20, 1}}), octahedra({{30, 1}, {40, 0.1F}})});
  EXPECT_EQ(dropSmallParts(mesh, 0.01), 2);
  EXPECT_THAT(splitParts(mesh), ElementsAre(octahedra({{0, 9}}), octahedra({{30, 1}})));
}

TEST(Parts, ThatOverlapAreSimplifiedAsIfAlone) {
  const std::vector<Mesh> before = {ballAt(0, 0.8F), ballAt(0, 0.8F), ballAt(0.01F, 0.79F),
                                    ballAt(0.5F, 0.4F)};
  for (const SimplifyTarget& target : {SimplifyTarget{.triangles = 501}, {.max_error = 0.5}}) {
    Mesh mesh = joinParts(before);
    const double error = simplifyMeshTo(mesh, target).max_error;
    EXPECT_LE(mesh.triangles.size(), target.triangles.value_or(1000));
    EXPECT_LE(error, target.max_error.value_or(1));
    const std::vector<Mesh> after = splitParts(mesh);
    ASSERT_EQ(after.size(), 4);
    double largest = 0;
    for (std::size_t i = 0; i < after.size(); ++i) {
      EXPECT_TRUE(test::isSound(after[i]));
      const double deviation = test::sampledDeviation(before[i], after[i], 0.5);
      EXPECT_GT(deviation, error / 2) << "it has more than its share of the triangles";
      largest = std::max(largest, deviation);
    }
    EXPECT_LE(largest, error);
    EXPECT_GT(largest, 0.85 * error);
  }
}

TEST(Quads, LastThroughDroppingButNotSimplifying) {
  Mesh mesh = joinParts({quadCube(0, 1), quadCube(2, 1)});
  mesh.quads = true;
  for (Vec3f& position : std::span(mesh.positions).first(8)) position[0] *= -1;
  EXPECT_EQ(dropInnerShells(mesh), 1);
  EXPECT_TRUE(mesh.quads);
  simplifyMeshTo(mesh, {.triangles = 10});
  EXPECT_FALSE(mesh.quads);
  EXPECT_EQ(mesh.parts.at(0).triangles, 10);
}

using WritingParts = FileTest;

TEST_F(WritingParts, QuadsAreWrittenOnlyOnRequest) {
  const auto written = [&](const char* name, bool quads, const Mesh& mesh = quadCube(0, 1)) {
    writeMesh(folder_ / name, mesh, {}, {.quads = quads});
    return contentsOf(folder_ / name);
  };
  EXPECT_THAT(written("a.obj", false), HasSubstr("\nf 1 3 4\nf 1 4 2\n"));
  EXPECT_THAT(written("a.obj", true), HasSubstr("\nf 1 3 4 2\nf 5 6 8 7\n"));
  EXPECT_THAT(written("a.ply", true), HasSubstr("element face 6\n"));
  EXPECT_TRUE(
      written("a.ply", true).ends_with(std::string("\4\1\0\0\0\3\0\0\0\7\0\0\0\5\0\0\0", 17)));
  EXPECT_THAT(errorFrom([&] { written("a.glb", true); }), HasSubstr("only OBJ and PLY"));
  EXPECT_THAT(errorFrom([&] { written("a.obj", true, test::spindle(4)); }), HasSubstr("no quads"));
}

TEST_F(WritingParts, PlyCountsThemWhereLabelsWouldNotDo) {
  const auto written = [&](Label first, Label second) {
    Mesh mesh;
    for (const Label& label : {first, second}) appendPart(mesh, quadCube(0, 1), {.label = label});
    writeMesh(folder_ / "a.ply", mesh);
    const std::string ply = contentsOf(folder_ / "a.ply");
    const bool is_signed = ply.find("property int label\n") != std::string::npos;
    std::vector<std::int64_t> labels;
    for (const int vertex : {7, 8}) {
      std::uint32_t bits = 0;
      std::memcpy(&bits, &ply[ply.find("end_header\n") + 11 + 19 * vertex + 15], 4);
      labels.push_back(is_signed ? std::int64_t{static_cast<std::int32_t>(bits)} : bits);
    }
    return labels;
  };
  EXPECT_THAT(written({7}, {5, true}), ElementsAre(7, -5));
  EXPECT_THAT(written({7}, {0xffffffff}), ElementsAre(7, 0xffffffff));
  EXPECT_THAT(written({7, true}, {0xffffffff}), ElementsAre(1, 2));
  EXPECT_THAT(written({7}, {7}), ElementsAre(1, 2));
  EXPECT_THAT(written({7}, {1ULL << 40}), ElementsAre(1, 2));
  EXPECT_THAT(contentsOf(folder_ / "a.ply"), HasSubstr("part 2 has label 1099511627776"));
}

TEST_F(WritingParts, AnyNameStaysAName) {
  Mesh mesh;
  appendPart(mesh, quadCube(0, 1),
             {.label = {3}, .name = "a\nv 1 \"2\" \xff\\", .color = {255, 0, 0}});
  appendPart(mesh, quadCube(2, 1), {.label = {4}});
  writeMesh(folder_ / "a.obj", mesh);
  EXPECT_THAT(contentsOf(folder_ / "a.obj"), HasSubstr("\no a v 1 \"2\" \ufffd_\nv 0 0 0 1 0 0\n"));
  EXPECT_THAT(contentsOf(folder_ / "a.obj"), HasSubstr("\nf 2 8 6\no 4\nv 2 0 0 "));
  writeMesh(folder_ / "a.glb", mesh);
  const std::string glb = contentsOf(folder_ / "a.glb");
  const auto gltf = nlohmann::json::parse(glb.substr(20, glb.find(std::string("BIN\0", 4)) - 24));
  EXPECT_EQ(gltf["nodes"][0]["name"], "a v 1 \"2\" \ufffd\\");
  EXPECT_EQ(gltf["nodes"][1]["name"], "4");
}

TEST(PartPaths, AreSafeAndDistinct) {
  const auto paths_for = [](const std::vector<std::string>& names) {
    std::vector<Part> parts;
    parts.reserve(names.size());
    for (const std::string& name : names)
      parts.push_back({.label = {parts.size() + 1}, .name = name});
    return partPaths("out/{part}.stl", parts);
  };
  EXPECT_THAT(paths_for({"left lung", "", "../up", "-rf", "{part}"}),
              ElementsAre("out/left lung.stl", "out/2.stl", "out/_._up.stl", "out/_rf.stl",
                          "out/{part}.stl"));
  EXPECT_THAT(
      paths_for({"a/b", "A:b", "a_b_1", "", "4"}),
      ElementsAre("out/a_b_1_2.stl", "out/A_b_2.stl", "out/a_b_1.stl", "out/4.stl", "out/4_5.stl"));
  EXPECT_LT(paths_for({std::string(999, 'x')})[0].string().size(), 255);
  EXPECT_THAT(
      partPaths("{part}.stl", {{.label = {1, true}}, {.label = {1}}, {.label = {1}, .layer = 1}}),
      ElementsAre("-1.stl", "1.stl", "1_2.stl"));
  EXPECT_TRUE(partPaths("{part}/a.stl", {{}}).empty());
}

TEST(Filaments, LeaveOutBlendsButNotAPlainColourBetweenTwoOthers) {
  const auto filaments_for = [](const std::function<std::uint8_t(float)>& grey) {
    Mesh mesh =
        test::meshOf(64, [](float x, float y, float z) { return 0.9F - std::hypot(x, y, z); });
    for (const Vec3f& position : mesh.positions) {
      const std::uint8_t level = grey(position[0] / 63 + position[1] / 630);
      mesh.colors.push_back({level, level, level});
    }
    return io::chooseFilaments(mesh, {});
  };
  constexpr Color kBlack = {0, 0, 0};
  constexpr Color kWhite = {255, 255, 255};
  EXPECT_THAT(filaments_for([](float x) { return 255 * std::clamp(2 * x - 0.8F, 0.0F, 1.0F); }),
              ElementsAre(kBlack, kWhite));
  EXPECT_THAT(filaments_for([](float x) { return x < 0.6F   ? 0
                                                 : x < 0.7F ? 128
                                                            : 255; }),
              ElementsAre(kBlack, kWhite, Color{128, 128, 128}));
}

}  // namespace
}  // namespace metamarch
