#include <algorithm>
#include <array>
#include <cstdio>

#include "app/ui/fields.hpp"
#include "app/ui/icons.hpp"
#include "app/ui/test_report.hpp"
#include "app/viewer/dialogs/dialogs.hpp"
#include "app/viewer/model/shapes.hpp"
#include "app/viewer/panels/panels.hpp"
#include "base/text.hpp"

namespace metamarch::viewer {
namespace {

using ui::px;

constexpr int kMostBalls = 100;
constexpr std::array<Color, 6> kBackdrops{
    {Look().backdrop, {14, 14, 18}, {206, 208, 214}, {222, 190, 170}, {40, 92, 108}, {74, 44, 96}}};
constexpr std::array<Color, 6> kColors{
    {Look().color, {226, 160, 120}, {230, 88, 74}, {250, 190, 70}, {70, 190, 160}, kWater}};

std::string milliseconds(double value) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.*f ms", value < 1 ? 3 : value < 100 ? 1 : 0, value);
  return text.data();
}

void drawSamples(Document& document, const Grid& shown) {
  constexpr std::array kSamples{64, 128, 256, 512, 1024};
  int chosen =
      document.cell ? -1 : std::ranges::find(kSamples, document.samples) - kSamples.begin();
  if (ui::segmented(
          "Samples", std::array{"64", "128", "256", "512", "1024"}, chosen,
          "Samples along the longest side. Twice as many give four times the triangles.")) {
    document.samples = kSamples[chosen];
    document.cell.reset();
  }
  bool fixed = document.cell.has_value();
  if (ui::checkbox("Fixed cell size", fixed,
                   "Ties the grid to the world, so that what stands still keeps its vertices while "
                   "the rest moves or grows.")) {
    const double now = shown.transform[0][0] > 0 ? roundToDigits(shown.transform[0][0], 2) : 1;
    document.cell = fixed ? std::optional(now) : std::nullopt;
  }
  if (!document.cell) return;
  double& cell = *document.cell;
  ui::number("Cell", cell, {1e-30, 1e30, cell / 200},
             "The side of a cell. Drag, or click and type.");
}

void drawField(Scene& scene) {
  if (scene.kind == SceneKind::kSolids) return;
  ui::slider("Threshold", scene.threshold, {.min = 0.05, .max = 5, .logarithmic = true},
             "The field's value on the surface. Lower swells the shapes and melts them together.");
  if (scene.falloff != Falloff::kInverseSquare || scene.elements.size() > kMostBalls ||
      !isPlainList(scene))
    return;
  double count = scene.elements.size();
  if (ui::slider("Balls", count, {.min = 1, .max = kMostBalls, .whole = true, .logarithmic = true},
                 "The more there are, the smaller each is.")) {
    setBallCount(scene, std::lround(count));
  }
}

void drawMethod(Document& document) {
  ui::fieldLabel("Method");
  ui::segmentedEnum(
      "Method", std::array{"Cubes", "Dual"}, document.method,
      "Cubes is the fastest. Dual gives better-shaped triangles, and keeps sharp edges.");
  if (document.surface() == ParticleSurface::kFluid) return;  // It has a slider of its own.
  double passes = document.smooth;
  if (ui::slider("Smoothing", passes, {.min = 0, .max = 100, .whole = true},
                 "Passes that even out bumps and the steps of voxels, and keep thin parts.")) {
    document.smooth = std::lround(passes);
  }
}

void drawBackend(MeshRoute& route, const Readings& readings) {
  ui::fieldLabel("Back end");
  int chosen = route.backend == Backend::kCpu;
  {
    const ui::DisabledIf disabled(!readings.cuda.available);
    if (ui::segmented("Back end", std::array{"CUDA", "CPU"}, chosen, readings.cuda.description)) {
      route.backend = chosen == 0 ? Backend::kCuda : Backend::kCpu;
    }
  }
  if (!readings.cuda.available) return ui::note("No CUDA: " + readings.cuda.description);
  if (route.backend != Backend::kCuda) return;
  bool interop = !route.force_copy;
  ui::checkbox("Write straight into OpenGL", interop,
               "CUDA-GL interop. Without it, each mesh goes to host memory and back.");
  route.force_copy = !interop;
  const std::string& reason = readings.feed.status().copy_reason;
  if (!reason.empty()) ui::note("Copying through the host: " + reason, ui::color::kWarning);
}

void drawLook(Studio& studio) {
  Look& look = studio.document.content.look;
  ui::section("Look");
  ui::segmentedEnum("Material", kMaterialNames, look.material,
                    "The material is saved with the scene.", 3);
  if (!studio.document.hasColors())
    ui::colorField("Tint", look.color, kColors, "For a surface that has no colours of its own.");
  ui::colorField("Backdrop", look.backdrop, kBackdrops, {});
  ui::checkbox("Wireframe", look.wireframe, "Draws the triangles' edges over the surface.");
  ImGui::SameLine();
  ui::checkbox("Ground", look.ground, "A floor, with a shadow on it.");
  ImGui::SameLine();
  ui::checkbox("Z up", studio.document.camera.z_up,
               "Stands the subject on its xy plane, as scans and printers do. Its coordinates do "
               "not change.");
  ui::fieldLabel("Quality");
  if (ui::segmentedEnum("Quality", kQualityNames, studio.quality,
                        "The quality of shadows and edges. Fast suits software OpenGL. A picture "
                        "at rest sharpens at any setting.")) {
    studio.settings.quality = studio.quality;
  }
}

/// A bar that is shared out between the stages, and a line for each.
void drawStages(const StageTimes& times, double total_ms, bool smoothed) {
  const double rest = std::max(
      total_ms - times.field - times.classify - times.scan - times.generate - times.smooth, 0.0);
  struct Stage {
    const char* name;
    double ms;
    ImU32 tint;
    const char* tip;
  };
  const std::array<Stage, 6> stages{{
      {"Field", times.field, ui::rgb(0x6c9bff), "Finding where the surface can be."},
      {"Classify", times.classify, ui::rgb(0x5fd3c0),
       "Marking each sample there as inside or outside."},
      {"Scan", times.scan, ui::rgb(0xffc15e), "Turning counts into places in the buffers."},
      {"Smooth", times.smooth, ui::rgb(0x9fdc6f), "Evening out the surface."},
      {"Generate", times.generate, ui::rgb(0xff7fa8), "Writing the vertices and triangles."},
      {"Hand-over", rest, ui::rgb(0xa78bfa),
       "The rest: setting up, and mapping OpenGL's buffers or copying the mesh to them."},
  }};
  double total = 1e-9;
  for (const Stage& stage : stages) total += stage.ms;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  ImVec2 at = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  ImGui::Dummy({width, px(6)});
  const ui::WithFont font(ui::Font::kSmall);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(px(6), px(2)));
  for (const Stage& stage : stages) {
    if (!smoothed && stage.name == std::string_view("Smooth")) continue;
    const float right = at.x + width * stage.ms / total;
    list.AddRectFilled(at, {right, at.y + px(6)}, stage.tint);
    at.x = right;
    const ImVec2 line = ImGui::GetCursorScreenPos();
    list.AddCircleFilled({line.x + px(4), line.y + px(7)}, px(3), stage.tint);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + px(14));
    ui::readout(stage.name, milliseconds(stage.ms));
    ui::tooltip(stage.tip);
  }
  ImGui::PopStyleVar();
}

void drawPerformance(const Readings& readings) {
  const MeshInfo& info = readings.feed.mesh().info();
  const auto [x, y, z] = info.grid.dims;
  ui::section("Performance");
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(px(6), px(4)));
  ui::readout("Triangles", showCount(info.triangles));
  ui::tooltip(showCount(info.vertices) + " vertices, on a grid of " + std::to_string(x) + " × " +
              std::to_string(y) + " × " + std::to_string(z));
  ui::readout("Frame", milliseconds(readings.frame_ms));
  ui::readout("Meshing", milliseconds(readings.feed.status().mesh_ms));
  const MeshStatus& status = readings.feed.status();
  drawStages(info.stage_ms, status.mesh_ms,
             status.options.smooth > 0 && status.options.surface != ParticleSurface::kFluid);
  ImGui::PopStyleVar();
}

}  // namespace

void drawSettingsPanel(Studio& studio, const Readings& readings) {
  Document& document = studio.document;
  ImGui::BeginChild("settings", {0, -ImGui::GetFrameHeightWithSpacing()});
  ui::section(document.isVolume() ? "Mesh" : "Samples");
  if (!document.isVolume()) drawSamples(document, readings.feed.mesh().info().grid);
  if (document.data() == nullptr) drawField(document.content.scene);
  drawMethod(document);
  drawBackend(studio.route, readings);
  drawLook(studio);
  drawPerformance(readings);
  ImGui::EndChild();

  const float width = ui::shareOfLine(2);
  if (ui::button("Picture", "A picture, a turntable or an animation, at any size.  (Ctrl+P)", width,
                 ui::Emphasis::kNormal, ui::icon::kCamera)) {
    studio.show(pictureDialog(document));
  }
  ImGui::SameLine();
  if (ui::button("Export mesh", "STL for printing, or PLY, OBJ or GLB with colours.  (Ctrl+E)",
                 width, ui::Emphasis::kPrimary, ui::icon::kExport)) {
    studio.show(exportDialog());
  }
}

}  // namespace metamarch::viewer
