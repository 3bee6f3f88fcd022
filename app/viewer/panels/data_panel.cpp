#include <algorithm>
#include <array>

#include "app/ui/fields.hpp"
#include "app/ui/test_report.hpp"
#include "app/viewer/dialogs/dialogs.hpp"
#include "app/viewer/panels/panels.hpp"
#include "base/text.hpp"

namespace metamarch::viewer {
namespace {

using ui::px;

void drawFacts(const Document& document, const DataSet& data) {
  ui::section(data.isVolume() ? "Volume" : "Particles");
  ui::readout("Format", data.input().format());
  if (const auto* volume = std::get_if<Volume>(data.frame().whole.get())) {
    const auto [x, y, z] = volume->dims;
    ui::readout("Samples",
                std::to_string(x) + " × " + std::to_string(y) + " × " + std::to_string(z));
  } else {
    ui::readout("Count", showCount(std::get<Particles>(*data.frame().whole).positions.size()));
  }
  if (!document.units().empty()) ui::readout("Units", document.units());
  if (document.frames() > 1) ui::readout("Frames", showCount(document.frames()));
}

void drawArrays(Studio& studio, const Input& input) {
  const std::vector<std::string> names = input.arrays();
  if (input.array().empty() || names.size() < 2) return;
  ui::fieldLabel("Array");
  const bool pressed = ui::listRow(-1, input.array(), true);
  ui::reportWidget("Array");
  ui::tooltip("Click for the file's other arrays.");
  if (pressed) ImGui::OpenPopup("arrays");
  if (!ImGui::BeginPopup("arrays")) return;
  for (int i = 0; i < std::ssize(names); ++i) {
    if (ui::listRow(i, names[i], names[i] == input.array(), 0, px(220))) {
      ReadOptions options = studio.document.opened_with.read;
      options.array = names[i];
      studio.show(openingDialog(input.name(), options));
      ImGui::CloseCurrentPopup();
    }
    ui::reportWidget("array/" + names[i]);
  }
  ImGui::EndPopup();
}

void drawChoices(const Document& document) {
  std::vector<std::string> notes;
  const auto say = [&](const auto& choice, const std::string& what) {
    if (choice) notes.push_back(what + ", since " + explain(choice->reason) + '.');
  };
  const auto add = [&](const auto& choice, const std::string& before, const std::string& after) {
    if (choice) say(choice, before + showNumber(choice->value) + after);
  };
  const Choices& choices = document.choices;
  if (choices.surface) {
    say(choices.surface,
        choices.surface->value == ParticleSurface::kFluid ? "A fluid" : "A molecule");
  }
  add(choices.level, "Level ", "");
  constexpr std::array kSides{"The values above it", "The values below it",
                              "The values beyond it on both sides of zero"};
  say(choices.unknown, "Skipping unknown samples");
  if (choices.inside) say(choices.inside, kSides[static_cast<int>(choices.inside->value)]);
  say(choices.labels, "A part for each label");
  say(choices.smooth, "Smoothing");
  add(choices.radius, "Radius ", "");
  add(choices.cell, "Cells of ", "");
  if (document.found_sequence) {
    notes.push_back("The " + showCount(document.frames()) +
                    " numbered files in this folder, as a sequence.");
  }
  if (notes.empty()) return;
  ui::section("Chosen for you");
  std::string all;
  for (const std::string& note : notes) {
    ui::note(note);
    all += note + "\n";
  }
  ui::reportText("choices", all);
}

void drawGeometry(const Grid& grid, Cut& cut) {
  ui::section("Geometry");
  Vec3 spacing = spacingOf(grid.transform);
  const double step = std::ranges::min(spacing);
  if (ui::vector(
          "Spacing", spacing, {1e-30, 1e30, step / 200},
          "The distance between samples on each axis, where the file has none or a wrong one.")) {
    cut.spacing = spacing;
  }
  Vec3 origin = toVec3(pointIn(grid, glm::dvec3(0)));
  if (ui::vector("Origin", origin, {-1e30, 1e30, step}, "Where the first sample is."))
    cut.origin = origin;
}

/// A track with a handle at each end of the part that is kept.
void drawClipRange(const char* label, double& low, double& high, ImU32 tint) {
  constexpr double kNarrowest = 0.02;
  ui::fieldLabel(label);
  const float radius = px(6);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float length = ImGui::GetContentRegionAvail().x - 2 * radius;
  ImGui::InvisibleButton(label, {length + 2 * radius, ImGui::GetFrameHeight()});
  ui::reportWidget(std::string("Clip/") + label);
  ui::tooltip("Drag either end to cut the data off there. The cut is capped, and is exported too.");
  if (ImGui::IsItemActive()) {
    const double share = (ImGui::GetIO().MousePos.x - corner.x - radius) / length;
    bool& holds_high = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("holds high"));
    if (ImGui::IsItemActivated()) holds_high = share > (low + high) / 2;
    (holds_high ? high : low) = std::clamp(
        holds_high ? std::max(share, low + kNarrowest) : std::min(share, high - kNarrowest), 0.0,
        1.0);
  }
  const auto at = [&](double share) {
    return ImVec2(corner.x + radius + length * share, corner.y + ImGui::GetFrameHeight() / 2);
  };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddLine(at(0), at(1), ui::color::kHovered, px(4));
  list.AddLine(at(low), at(high), tint, px(4));
  for (double end : {low, high}) list.AddCircleFilled(at(end), radius, ui::color::kText);
}

}  // namespace

void drawDataPanel(Studio& studio) {
  const DataSet& data = *studio.document.data();
  Content& content = studio.document.content;
  drawFacts(studio.document, data);
  drawArrays(studio, data.input());
  if (data.isVolume()) {
    drawChoices(studio.document);
    drawVolumeSurface(studio);
    drawPartsList(studio);
  } else {
    drawParticleSurface(studio);
    drawChoices(studio.document);
  }
  ui::section("Clipping box");
  Box& clip = content.cut.clip;
  const std::array labels =
      data.isVolume() ? std::array{"Axis 1", "Axis 2", "Axis 3"} : std::array{"X", "Y", "Z"};
  for (int axis = 0; axis < 3; ++axis)
    drawClipRange(labels[axis], clip.min[axis], clip.max[axis], ui::color::kAxes[axis]);
  drawBounds(studio.document, content.cut.bounds);
  {
    const ui::DisabledIf disabled(clip == kUnitBox && !content.cut.bounds);
    if (ui::button("Show all", "Puts the clipping box back round all the data.",
                   ui::shareOfLine(1))) {
      clip = kUnitBox;
      content.cut.bounds.reset();
    }
  }
  if (data.isVolume()) drawGeometry(data.grid(content.cut), content.cut);
}

}  // namespace metamarch::viewer
