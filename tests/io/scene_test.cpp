#include <unistd.h>

#include <clocale>
#include <cmath>
#include <cstdlib>
#include <random>

#include "tests/io/files.hpp"

namespace metamarch {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string refusalOf(const std::string& json) {
  return errorFrom([&] { parseScene(json); });
}

std::string withElement(const std::string& members) {
  return R"({"elements": [{"position": [0, 0, 0], "radius": 1}, {)" + members + "}]}";
}

// This file must read the same in every later version.
TEST(SceneFile, Version1WithEveryKey) {
  const std::string json = contentsOf(std::string(kFormatsFolder) + "every_key_v1.json");
  const Scene expected{.falloff = Falloff::kInverseSquare,
                       .threshold = 1.25,
                       .bounds = Box{{-2, -3, -4}, {2, 3, 4}},
                       .elements = {{.position = {0.5, 0.25, -0.125},
                                     .radius = 0.4,
                                     .strength = 2,
                                     .extent = {0.2, 0, 0.1},
                                     .rotation = {0, 0.6, 0, 0.8},
                                     .scale = {1, 2, 0.5},
                                     .color = Color{255, 85, 51},
                                     .motion = {{0, 0.5, 0}, {0, 0.25, 0}, {0, 1.5, 0}},
                                     .mirror = {true, false, false},
                                     .name = "tête \"A\""},
                                    {.radius = 0.1, .strength = -1, .hidden = true}},
                       .view = R"({"camera":{"distance":4.5},"material":"clay"})"};
  std::vector<std::string> warnings;
  EXPECT_EQ(parseScene(json, &warnings), expected);
  EXPECT_THAT(warnings, ElementsAre());
  EXPECT_EQ(formatScene(expected), json);
}

TEST(SceneFile, SavingChangesNoBit) {
  std::mt19937_64 random(1);
  const auto number = [&] {
    return std::ldexp(static_cast<double>(random() >> 11) + 1,
                      static_cast<int>(random() % 200) - 150);
  };
  Scene scene{.threshold = number()};
  for (int i = 0; i < 200; ++i) {
    scene.elements.push_back({.position = {number(), -number(), 0},
                              .radius = number(),
                              .strength = -0x1p-54 * number(),
                              .name = {'\\', static_cast<char>(i % 128), '"'}});
  }
  EXPECT_EQ(parseScene(formatScene(scene)), scene);
  EXPECT_EQ(parseScene(formatScene({})), Scene());
}

TEST(SceneFile, TakesCommentsNullsAndAnyCase) {
  const Scene scene = parseScene(R"(// A note
      {"FALLOFF": "Inverse Square", "bounds": null,
       "Elements": [{"Position": [1, 2, 3], "RADIUS": 2, "color": "#F53"}]})");
  EXPECT_EQ(scene.falloff, Falloff::kInverseSquare);
  EXPECT_THAT(
      scene.elements,
      ElementsAre(Element{.position = {1, 2, 3}, .radius = 2, .color = Color{255, 85, 51}}));
}

TEST(SceneFile, SuggestsTheKeyThatWasMeant) {
  std::vector<std::string> warnings;
  parseScene(withElement(R"("position": [0, 0, 0], "radius": 1, "colour": "#fff", "strenght": 2)"),
             &warnings);
  EXPECT_THAT(
      warnings,
      ElementsAre("line 1: elements[1]: ignored the unknown key 'colour'; did you mean 'color'?",
                  HasSubstr("'strenght'; did you mean 'strength'?")));
  EXPECT_EQ(refusalOf(withElement(R"("position": [0, 0, 0], "raduis": 1)")),
            "line 1: elements[1]: 'radius' is missing; is 'raduis' a misspelling of it?");
}

TEST(SceneFile, WarnsOfMisspeltViewKeysButNotOfForeignOnes) {
  std::vector<std::string> warnings;
  parseScene(R"({"elements": [], "view": {"materail": "clay", "lens": 50, "ground": false,
                                          "camera": {"distance": 2, "Yaw": 3}}})",
             &warnings);
  EXPECT_THAT(
      warnings,
      ElementsAre("line 1: view: ignored the unknown key 'materail'; did you mean 'material'?",
                  "line 2: view.camera: ignored the unknown key 'Yaw'; did you mean 'yaw'?"));
}

TEST(SceneFile, ErrorsNameThePlaceAndTheCause) {
  const std::pair<std::string, std::string> cases[] = {
      {R"({"version": 3, "shapes": []})", "format version 3"},
      {"{\n\"elements\": [1,]}", "line 2, column 16: not valid JSON: no comma"},
      {R"({"elements": [)", "truncated"},
      {R"({"elements": [], "threshold": 1e999})", "overflow"},
      {R"({"elements": [], "falloff": "linear"})", R"(falloff should be "cubic" or)"},
      {R"({"elements": [], "bounds": {"min": [0, 0, 0], "max": [1, 0, 1]}})", "max must exceed"},
      {"[]", "a scene should be an object"},
      {withElement(R"("position": [0, 0], "radius": 1)"),
       "elements[1].position should be a list of 3"},
      {withElement(R"("position": [0, "0", 0], "radius": 1)"), "elements[1].position[1] should be"},
      {withElement(R"("position": [0, 0, 0], "radius": 0)"),
       "elements[1]: radius must be positive"},
      {withElement(R"("radius": 1, "radius": 2)"), "elements[1]: the key 'radius' is given twice"},
      {std::string(100000, '['), "too many levels of nesting"},
  };
  for (const auto& [json, message] : cases) EXPECT_THAT(refusalOf(json), HasSubstr(message));
}

TEST(SceneFile, IgnoresALocaleWithDecimalCommas) {
  const std::string folder = testing::TempDir() + "metamarch-locales-" + std::to_string(getpid());
  std::filesystem::create_directories(folder);
  ASSERT_EQ(std::system(("localedef -i de_DE -f ISO-8859-1 '" + folder + "/de_DE'").c_str()), 0);
  setenv("LOCPATH", folder.c_str(), 1);
  const char* loaded = std::setlocale(LC_NUMERIC, "de_DE");
  unsetenv("LOCPATH");
  std::filesystem::remove_all(folder);
  ASSERT_NE(loaded, nullptr);
  EXPECT_EQ(std::to_string(0.5), "0,500000");
  const std::string json = formatScene({.threshold = 1234.5, .view = R"({"a":0.5})"});
  const Scene scene = parseScene(json);
  std::setlocale(LC_ALL, "C");
  EXPECT_THAT(json, HasSubstr("1234.5"));
  EXPECT_EQ(scene, (Scene{.threshold = 1234.5, .view = R"({"a":0.5})"}));
}

}  // namespace
}  // namespace metamarch
