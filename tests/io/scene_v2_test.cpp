// Version 2 of the scene format.
#include "tests/io/files.hpp"

namespace metamarch {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

/// The element is on line 3.
std::string withSolid(const std::string& members) {
  return "{\"kind\": \"solids\", \"elements\": [\n{\"shape\": \"sphere\", \"radius\": 1},\n{" +
         members + "}]}";
}

// This file must read the same in every later version.
TEST(SceneFile, Version2WithEveryKey) {
  const std::string json = contentsOf(std::string(kFormatsFolder) + "every_key_v2.json");
  const Element group{
      .scale = {1.5, 1.5, 1.5},
      .motion = {{0, 1, 0}, {0, 2, 0}, {0, 0.5, 0}},
      .mirror = {false, false, true},
      .shape = ShapeKind::kGroup,
      .keys = {{.position = Vec3{}, .rotation = Quaternion{0, 0, 0, 1}, .ease = Ease::kSmooth},
               {.time = 2,
                .position = Vec3{0, 4, 0},
                .scale = Vec3{1.25, 1.25, 1.25},
                .color = Color{0, 0, 255}}},
      .elements = {
          {.position = {0, 58, 22}, .shape = ShapeKind::kEllipsoid, .size = {12, 8, 6}, .shell = 1},
          {.shape = ShapeKind::kCurve,
           .points = {{{0, 40, 25}, 2}, {{4, 48, 30}, 1.5}, {{0, 56, 24}, 1}}}}};
  const Scene expected{.bounds = Box{{-60, -10, -60}, {80, 100, 60}},
                       .elements = {{.position = {0, 40, 0},
                                     .radius = 38,
                                     .color = Color{244, 241, 234},
                                     .name = "body",
                                     .shape = ShapeKind::kCylinder,
                                     .height = 80,
                                     .round = 2},
                                    {.position = {42, 42, 0},
                                     .radius = 22,
                                     .rotation = {1, 0, 0, 1},
                                     .shape = ShapeKind::kTorus,
                                     .blend = 6,
                                     .tube = 5},
                                    {.position = {0, 50, 0},
                                     .radius = 30,
                                     .shape = ShapeKind::kCone,
                                     .op = Operation::kSubtract,
                                     .height = 90,
                                     .top_radius = 34},
                                    {.position = {0, 45, 38},
                                     .radius = 8,
                                     .color = Color{229, 72, 77},
                                     .shape = ShapeKind::kSphere,
                                     .op = Operation::kPaint,
                                     .repeat = {3, {0, 5, 0}, 40}},
                                    {.hidden = true,
                                     .shape = ShapeKind::kBox,
                                     .op = Operation::kIntersect,
                                     .size = {200, 156, 200}},
                                    group},
                       .view = R"({"material":"clay"})",
                       .kind = SceneKind::kSolids,
                       .units = "mm",
                       .duration = 3};
  std::vector<std::string> warnings;
  EXPECT_EQ(parseScene(json, &warnings), expected);
  EXPECT_THAT(warnings, ElementsAre());
  EXPECT_EQ(formatScene(expected), json);
}

TEST(SceneFile, MetaballsTakeVersion2OnlyForWhatIsNew) {
  const Element keyed{.keys = {{.time = 1, .scale = Vec3{1, 2, 3}}}};
  const Element group{.shape = ShapeKind::kGroup, .elements = {{}}};
  for (const Scene& scene : {Scene{.units = "in"}, Scene{.duration = 2}, Scene{.elements = {keyed}},
                             Scene{.elements = {group}}}) {
    EXPECT_THAT(formatScene(scene), HasSubstr("\"version\": 2"));
    EXPECT_EQ(parseScene(formatScene(scene)), scene);
  }
  EXPECT_THAT(formatScene({.elements = {{}}}), HasSubstr("\"version\": 1"));
}

TEST(SceneFile, Version1StillIgnoresTheNewerKeys) {
  std::vector<std::string> warnings;
  EXPECT_EQ(parseScene(R"({"version": 1, "units": "furlong",
                           "elements": [{"position": [0, 0, 0], "radius": 1, "shape": "blob"}]})",
                       &warnings),
            Scene{.elements = {{}}});
  EXPECT_THAT(warnings, ElementsAre(R"(line 1: ignored the key 'units', which needs "version": 2)",
                                    StartsWith("line 2: elements[0]: ignored the key 'shape'")));
}

TEST(SceneFile, SaysWhichKeysAShapeHasNoUseFor) {
  std::vector<std::string> warnings;
  parseScene(withSolid("\"shape\": \"box\", \"size\": [1, 1, 1],\r\n\"Radius\": 2"), &warnings);
  EXPECT_THAT(warnings,
              ElementsAre("line 4: elements[1]: ignored the key 'Radius', which no box has here"));
}

TEST(SceneFile, MistakesInSolidsNameTheirLine) {
  const std::pair<std::string, std::string> cases[] = {
      {R"("radius": 1)", "line 3: elements[1]: 'shape' is missing"},
      {R"("shape": "cube")", R"(line 3: elements[1].shape should be "sphere", "ellipsoid", )"},
      {R"("shape": "torus", "radius": 1)", "line 3: elements[1]: 'tube' is missing"},
      {"\"shape\": \"sphere\",\n\n\"radius\": -1\n",
       "line 5: elements[1]: radius must be positive"},
      {"\"shape\": \"sphere\", \"radius\": 1,\n\"scale\": [1, 2, 1]",
       "line 4: elements[1]: scale must be one positive number"},
      {"\"elements\": [\n{\"shape\": \"curve\", \"points\": [\n[0, 0, 0, 1],\n[1, 0, 0]]}]",
       "line 6: elements[1].elements[0].points[1] should be a list of 4 numbers"},
      {"\"elements\": [],\n\"repeat\": {\"count\": 2.5}",
       "line 4: elements[1].repeat.count should be a whole number"},
      {"\"elements\": [],\n\"repeat\": {\"count\": 1e30}",
       "line 4: elements[1]: repeat may have a count of at most 1,000"},
      {"\"elements\": [], \"keys\": [{\"time\": 0},\n{\"time\": 1, \"ease\": \"bounce\"}]",
       "line 4: elements[1].keys[1].ease should be"},
      {"\"shape\": \"sphere\",\n\"shape\": \"box\"",
       "line 4: elements[1]: the key 'shape' is given twice"},
  };
  for (const auto& [members, message] : cases) {
    const std::string json = withSolid(members);
    EXPECT_THAT(errorFrom([&] { parseScene(json); }), StartsWith(message));
  }
  EXPECT_THAT(errorFrom([] { parseScene(R"({"version": 2, "elements": [{"shape": "box"}]})"); }),
              HasSubstr(R"(a solid needs a scene with "kind": "solids")"));
}

}  // namespace
}  // namespace metamarch
