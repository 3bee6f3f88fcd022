// The whole export job, as a program sees it.
#include "metamarch/export.hpp"

#include <cstring>
#include <map>
#include <nlohmann/json.hpp>

#include "tests/io/files.hpp"

namespace metamarch {
namespace {

using testing::HasSubstr;
using Export = FileTest;

const ExportOptions kEveryStep{.mesher = {.backend = Backend::kCpu},
                               .drop_inner = true,
                               .drop_small = 0.01,
                               .simplify = {.share = 0.5}};

struct StageListener : ExportListener {
  void progress(ExportStage stage, double share) override {
    if (stage == cancel_at) throw Cancelled();
    if (shares.empty() || shares.rbegin()->first <= stage) shares[stage].push_back(share);
  }

  std::optional<ExportStage> cancel_at;
  std::map<ExportStage, std::vector<double>> shares;  ///< Of the stages that came in order.
};

TEST_F(Export, EveryStageReportsAndCanBeCancelled) {
  const Source scene = builtinScene("classic").value_or(Scene{});
  StageListener listener;
  exportMesh(scene, {.samples = 40}, folder_ / "whole.ply", kEveryStep, &listener);
  ASSERT_EQ(listener.shares.size(), 5);
  const std::filesystem::path path = write("old.ply", "old");
  for (const auto& [stage, shares] : listener.shares) {
    SCOPED_TRACE(stageName(stage));
    EXPECT_TRUE(std::ranges::is_sorted(shares));
    EXPECT_THAT(shares, testing::Each(testing::AllOf(testing::Ge(0), testing::Le(1))));
    StageListener cancelling;
    cancelling.cancel_at = stage;
    EXPECT_THROW(exportMesh(scene, {.samples = 40}, path, kEveryStep, &cancelling), Cancelled);
    EXPECT_EQ(contentsOf(path), "old");
  }
}

TEST_F(Export, ARangeIsRefusedBeforeAnyOfItIsWritten) {
  const Input classic("classic", {.samples = 16});
  EXPECT_THAT(errorFrom([&] { exportFrames(classic, {}, folder_ / "a.ply"); }),
              HasSubstr("no last frame"));
  EXPECT_THAT(errorFrom([&] { exportFrames(classic, {.last = 3, .step = 0}, folder_ / "a.ply"); }),
              HasSubstr("step"));
  EXPECT_TRUE(std::filesystem::is_empty(folder_));
  const RangeResult result = exportFrames(
      classic, {.first = 1, .last = 9, .step = 2, .shard = 1, .shards = 2}, folder_ / "a.ply");
  EXPECT_THAT(result.written,
              testing::ElementsAre(testing::Field(&WrittenFrame::path, folder_ / "a_0003.ply"),
                                   testing::Field(&WrittenFrame::path, folder_ / "a_0007.ply")));
}

std::vector<float> floatsAt(const std::string& bytes, std::size_t offset, std::size_t count) {
  std::vector<float> floats(count);
  std::memcpy(floats.data(), &bytes.at(offset), count * sizeof(float));
  return floats;
}

TEST_F(Export, AttributesLastThroughEveryStepIntoPlyAndGlb) {
  const std::vector<Vec3f> positions{{0, 0, 0}, {9, 0, 0}};
  const std::vector<float> radii{2, 0.3F};
  const std::vector<float> heat{20, -5};
  const std::vector<float> velocity{1, 2, 4, 0, 0, 0};
  const Particles particles{.positions = positions,
                            .radii = radii,
                            .attributes = {{"heat\nin K", 1, heat}, {"v", 3, velocity}}};
  ExportOptions options = kEveryStep;
  options.z_up = true;
  const auto close_to = [](const std::vector<float>& values) {
    return testing::Pointwise(testing::FloatNear(1e-5), values);
  };

  const ExportResult result =
      exportMesh(particles, {.samples = 100, .normals = false}, folder_ / "a.ply", options);
  EXPECT_EQ(result.dropped_parts, 1);
  const std::string ply = contentsOf(folder_ / "a.ply");
  EXPECT_THAT(
      ply, HasSubstr("float z\nproperty float heat_in_K\nproperty float v_x\nproperty float v_y\n"
                     "property float v_z\nelement face"));
  const std::size_t last = ply.find("end_header\n") + 11 + 28 * (result.vertices - 1);
  EXPECT_THAT(floatsAt(ply, last + 12, 4), close_to({20, 1, -4, 2}));

  exportMesh(particles, {.samples = 100}, folder_ / "a.glb", options);
  const std::string glb = contentsOf(folder_ / "a.glb");
  const std::size_t buffer = glb.find(std::string("BIN\0", 4)) + 4;
  const nlohmann::json gltf = nlohmann::json::parse(glb.substr(20, buffer - 28));
  const int accessor = gltf["meshes"][0]["primitives"][0]["attributes"]["_v"];
  const int view = gltf["accessors"][accessor]["bufferView"];
  const std::size_t offset = gltf["bufferViews"][view]["byteOffset"];
  EXPECT_THAT(floatsAt(glb, buffer + offset + 12 * (result.vertices - 1), 3), close_to({1, -4, 2}));

  const Particles clashing{.positions = positions, .attributes = {{"x", 1, heat}}};
  EXPECT_THAT(errorFrom([&] { exportMesh(clashing, {}, folder_ / "b.ply"); }),
              HasSubstr("named 'x'"));
}

}  // namespace
}  // namespace metamarch
