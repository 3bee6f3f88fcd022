#include <algorithm>
#include <array>

#include "app/ui/fields.hpp"
#include "app/ui/test_report.hpp"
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

void drawChoices(const Document& document) {
  std::vector<std::string> notes;
  const auto add = [&](const auto& choice, const std::string& before, const std::string& after) {
    if (choice)
      notes.push_back(before + showNumber(choice->value) + after + ", since " +
                      explain(choice->reason) + '.');
  };
  const Choices& choices = document.choices;
  add(choices.level, "Level ", "");
  if (choices.inside)
    notes.push_back(std::string("The values below it, since ") + explain(choices.inside->reason) +
                    '.');
  add(choices.radius, "Radius ", "");
  add(choices.samples, "", " samples");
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
          "Spacing", spacing, {1e-30, 1e30, "%.4g", step / 200},
          "The distance between samples on each axis, where the file has none or a wrong one.")) {
    cut.spacing = spacing;
  }
  Vec3 origin = toVec3(pointIn(grid, glm::dvec3(0)));
  if (ui::vector("Origin", origin, {-1e30, 1e30, "%.5g", step}, "Where the first sample is."))
    cut.origin = origin;
}

/// Bars on a logarithmic scale, since a scan is mostly background. Dragging in it sets the level.
void drawHistogram(const Histogram& histogram, double& level, Inside inside) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(ImGui::GetContentRegionAvail().x, px(84));
  const float bottom = corner.y + size.y;
  const double range = histogram.max - histogram.min;
  ImGui::InvisibleButton("histogram", size);
  ui::reportWidget("Histogram");
  ui::tooltip("How many samples have each value. Drag to set the level; the solid side is blue.");
  if (ImGui::IsItemActive()) {
    const float share = std::clamp((ImGui::GetIO().MousePos.x - corner.x) / size.x, 0.0F, 1.0F);
    level = tidy(histogram.min + share * range, range / 1000);
  }
  const float marker = corner.x + size.x * std::clamp((level - histogram.min) / range, 0.0, 1.0);
  const double tallest = std::log1p(std::ranges::max(histogram.counts));
  const float width = size.x / histogram.counts.size();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, {corner.x + size.x, bottom}, ui::color::kBar, px(5));
  for (std::size_t i = 0; i < histogram.counts.size(); ++i) {
    const float left = corner.x + i * width;
    const bool solid = (left + width / 2 >= marker) == (inside == Inside::kAbove);
    const float height = (size.y - px(8)) * std::log1p(histogram.counts[i]) / tallest;
    list.AddRectFilled({left, bottom - height}, {left + width, bottom},
                       solid ? ui::color::kAccentFill : ui::color::kHovered);
  }
  list.AddLine({marker, corner.y}, {marker, bottom}, ui::color::kText, px(2));
  list.AddCircleFilled({marker, corner.y + px(4)}, px(4), ui::color::kText);
}

void drawLevel(Content& content, const Histogram& histogram) {
  ui::section("Surface");
  if (histogram.counts.empty() || histogram.max <= histogram.min)
    return ui::note("Every sample has the same value.");
  double level = content.level.value_or(histogram.min);
  drawHistogram(histogram, level, content.inside);
  const double range = histogram.max - histogram.min;
  ui::number("Level", level, {-HUGE_VAL, HUGE_VAL, ui::formatFor(range / 100), range / 500},
             "The values run from " + showNumber(histogram.min) + " to " +
                 showNumber(histogram.max) + ". Drag, or click and type.");
  content.level = level;
  ui::reportNumber("level", level);
  ui::fieldLabel("Solid");
  ui::segmentedEnum(
      "Solid", std::array{"Above", "Below"}, content.inside,
      "Which side of the level is inside. Below suits distance fields and negative orbitals.");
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
  drawChoices(studio.document);
  if (data.isVolume()) {
    drawLevel(content, data.frame().histogram);
  } else {
    ui::section("Surface");
    ui::slider("Radius", content.cut.radius_scale,
               {.min = 0.25, .max = 4, .format = "× %.2f", .logarithmic = true},
               "Scales every particle. Larger ones melt together more.");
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
