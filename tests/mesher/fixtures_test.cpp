// The meshers against figures from elsewhere: the awkward volumes, and Blender's metaballs.
#include <fstream>
#include <nlohmann/json.hpp>

#include "metamarch/io.hpp"
#include "tests/mesher/backends.hpp"
#include "tests/mesher/mesh_checks.hpp"
#include "tests/mesher/reference_field.hpp"

namespace metamarch::test {
namespace {

nlohmann::json readJson(const std::string& name) {
  return nlohmann::json::parse(std::ifstream("tests/data/" + name));
}

Source readSource(const std::string& name) {
  return InputFile("tests/data/" + name).read().source;
}

TEST_P(Conformance, AwkwardVolumesHaveTheExpectedCounts) {
  const nlohmann::json files = readJson("edge/expected.json");
  ASSERT_EQ(files.size(), 11);
  for (const auto& file : files.items()) {
    SCOPED_TRACE(file.key());
    const Source volume = readSource("edge/" + file.key());
    const double level = file.value()["iso"];
    EXPECT_EQ(mesh(volume, {.level = level}).positions.size(), file.value()["vertices_closed"]);
    EXPECT_EQ(mesh(volume, {.level = level, .open = true}).positions.size(),
              file.value()["vertices_open"]);
    expectConforms(mesher(), std::get<Volume>(volume), {.level = level});
  }
}

TEST_P(LargeInput, ScenesMatchBlender) {
  const nlohmann::json blender = readJson("scenes/blender.json");
  for (const std::string name : {"balls64.json", "balls1000.json", "shapes.json"}) {
    for (const nlohmann::json& expected : blender.at(name)) {
      SCOPED_TRACE(name + " " + expected["samples"].dump());
      const Mesh result = mesh(readSource("scenes/" + name), {.samples = expected["samples"]});
      const auto vertices = static_cast<double>(result.positions.size());
      EXPECT_NEAR(vertices / expected["vertices"].get<double>(), 1, 0.002);
      EXPECT_NEAR(areaOf(result) / expected["area"].get<double>(), 1, 0.002);
      EXPECT_NEAR(volumeOf(result) / expected["volume"].get<double>(), 1, 0.002);
      EXPECT_TRUE(isClosedSolid(result));
    }
  }
}

TEST_P(Conformance, Balls64LiesWithinAThousandthOfACell) {
  const Source scene = readSource("scenes/balls64.json");
  const double cells = deviationOf(mesh(scene, {}), std::get<Scene>(scene), {}).mean_cells;
  RecordProperty("mean_cells", testing::PrintToString(cells));
  EXPECT_LT(cells, 0.001);
}

}  // namespace
}  // namespace metamarch::test
