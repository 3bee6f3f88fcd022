// What floats over the picture: the toolbar, the section's slider, the axes, the size and a hint.
#include <algorithm>
#include <array>
#include <numeric>

#include "app/ui/compat.hpp"
#include "app/ui/fields.hpp"
#include "app/ui/icons.hpp"
#include "app/ui/test_report.hpp"
#include "app/viewer/panels/actions.hpp"
#include "app/viewer/panels/overlay.hpp"
#include "app/viewer/panels/panels.hpp"

namespace metamarch::viewer {
namespace {

using ui::px;

constexpr float kMargin = 10;
constexpr float kBarGap = 3;
constexpr float kLeastGridPixels = 14;
constexpr float kAxesRadius = 34;

/// A dark strip at the left, below the last. End it with EndChild.
void beginBar(const char* id, float width) {
  const float gap = px(kBarGap);
  ImGui::SetCursorPosX(px(kMargin));
  ImGui::PushStyleColor(ImGuiCol_ChildBg, ui::rgb(0x121318, 215));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(gap, gap));
  ui::beginPaddedChild(id, {width, ImGui::GetFrameHeight() + 2 * gap},
                       ImGuiWindowFlags_NoScrollbar);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
}

void drawToolbar(Studio& studio) {
  const Document& document = studio.document;
  struct Button {
    const char* action;
    const char* icon;
    bool on;
    bool shown;
  };
  const bool selected = !document.selection.empty();
  const auto buttons = std::to_array<Button>({
      {"Frame the selection", ui::icon::kFrame, false, true},
      {"Undo", ui::icon::kUndo, false, true},
      {"Redo", ui::icon::kRedo, false, true},
      {"Section view", ui::icon::kSection, document.section.has_value(), true},
      {"Grid", ui::icon::kGrid, document.shows_grid, document.isScene()},
      {"Cutters' outlines", ui::icon::kCarve, studio.show_cutters, document.isScene()},
      {"Move", ui::icon::kMove, studio.tool == Tool::kMove, selected},
      {"Rotate", ui::icon::kRotate, studio.tool == Tool::kRotate, selected},
      {"Resize", ui::icon::kResize, studio.tool == Tool::kResize, selected},
  });
  const float gap = px(kBarGap);
  beginBar("toolbar", std::ranges::count(buttons, true, &Button::shown) *
                              (ImGui::GetFrameHeight() + px(2) + gap) +
                          gap);
  for (const Button& button : buttons) {
    if (!button.shown) continue;
    actionButton(studio, button.action, button.icon, button.on);
    ImGui::SameLine(0, gap);
  }
  ImGui::EndChild();
}

void drawSectionBar(const Document& document, Section& section) {
  beginBar("section", px(264));
  const Box& box = document.subject();
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name = std::string("Section/") + "XYZ"[axis];
    if (ui::iconButton(name.substr(name.size() - 1).c_str(), name.c_str(),
                       "The axis that is cut across.",
                       axis == section.axis ? ui::Emphasis::kPrimary : ui::Emphasis::kQuiet)) {
      section = sectionAcross(box, axis);
    }
    ImGui::SameLine(0, px(kBarGap));
  }
  ui::slider("##Section", section.at,
             {.min = box.min[section.axis],
              .max = box.max[section.axis],
              .per_pixel = radiusOf(box) / 100},
             "Where the view is cut. Exports stay whole.");
  ImGui::EndChild();
}

/// The mesh's sides, and the step of the grid.
std::string measuresOf(const Studio& studio, const Readings& readings) {
  const Document& document = studio.document;
  const std::string units = document.units().empty() ? "" : " " + document.units();
  std::string words;
  if (const std::optional<Box>& box = readings.mesh_box;
      box && (document.shows_grid || !units.empty() || !document.selection.empty())) {
    // No finer than the mesh can tell.
    const double cell = readings.feed.mesh().info().grid.transform[0][0];
    const glm::dvec3 sides =
        tidy(toGlm(box->max) - toGlm(box->min),
             std::max(cell / 3, std::ranges::max(difference(box->max, box->min)) / 100));
    words = showNumber(sides.x) + " × " + showNumber(sides.y) + " × " + showNumber(sides.z) + units;
    ui::reportText("size", words);
  }
  if (document.shows_grid || studio.snap) {
    words += (words.empty() ? "" : "  ·  ") + std::string(studio.snap ? "snap " : "grid ") +
             showNumber(gridOnShow(studio).step) + units;
  }
  return words;
}

/// Each end of each axis is a button that looks from there.
void drawAxes(Studio& studio) {
  const float radius = px(kAxesRadius);
  ImGui::SetCursorPos({ImGui::GetWindowWidth() - 2 * radius - px(kMargin),
                       ImGui::GetWindowHeight() - 2 * radius - px(kMargin + 28)});
  ImGui::BeginChild("axes", {2 * radius, 2 * radius}, false, ImGuiWindowFlags_NoScrollbar);
  const glm::dvec2 centre = toGlm(ImGui::GetCursorScreenPos()) + glm::dvec2(radius);
  const bool pressed = ImGui::InvisibleButton("axes", {2 * radius, 2 * radius});
  const bool hovered = ImGui::IsItemHovered();
  ui::tooltip("Click an axis to look along it, with no perspective.  (1, 3, 7)");
  const auto way_of = [](int end) { return glm::dmat3(end < 3 ? 1 : -1)[end % 3]; };
  const auto seen = [&](int end) { return way_of(end) * studio.document.camera.axes(); };
  const auto pixel_of = [&](int end) {
    return centre + glm::dvec2(seen(end).x, -seen(end).y) * static_cast<double>(radius - px(9));
  };
  std::array<int, 6> ends{};
  std::iota(ends.begin(), ends.end(), 0);
  std::ranges::sort(ends, {}, [&](int end) { return seen(end).z; });
  int chosen = -1;
  for (const int end : ends) {
    if (hovered && glm::distance(pixel_of(end), mousePixel()) <= px(kHandleReach)) chosen = end;
  }

  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (hovered) list.AddCircleFilled(toImGui(centre), radius, ui::rgb(0x121318, 120));
  for (const int end : ends) {
    const ImVec2 at = toImGui(pixel_of(end));
    const ImU32 tint = end == chosen ? ui::color::kWarning : ui::color::kAxes[end % 3];
    const std::string name(1, "XYZ"[end % 3]);
    ui::reportArea((end < 3 ? "axis/" : "axis/-") + name, at, at);
    if (end >= 3) {
      list.AddCircleFilled(at, px(5),
                           (tint & ~IM_COL32_A_MASK) | ui::rgb(0, end == chosen ? 255 : 90));
      continue;
    }
    list.AddLine(toImGui(centre), at, tint, px(2));
    list.AddCircleFilled(at, px(8), tint);
    const ui::WithFont font(ui::Font::kSmall);
    const ImVec2 size = ui::sizeOfText(name);
    ui::drawText({std::round(at.x - size.x / 2), std::round(at.y - size.y / 2)}, ui::color::kBar,
                 name);
  }
  ImGui::EndChild();
  // A second click on the axis that faces the camera goes round to its other end.
  if (pressed && chosen >= 0)
    lookFrom(studio,
             way_of(chosen) *
                 (seen(chosen).z > 0.9999 && studio.document.camera.orthographic ? -1.0 : 1.0));
}

const char* hintForNoSurface(const Document& document) {
  const auto shown = [&](const LabelCount& part) {
    return document.content.parts.shows(part.segment);
  };
  if (!document.parts().empty() && std::ranges::none_of(document.parts(), shown))
    return "Every part is hidden. Click an eye in the list to show one.";
  if (document.content.by_labels) return "There is no part here. Try a wider clipping box.";
  if (!document.isScene())
    return "There is no surface here. Try another level, or a wider clipping box.";
  if (document.content.scene.elements.empty()) return "Add a shape from the top left to begin.";
  return document.content.scene.kind == SceneKind::kSolids
             ? "Nothing is left. A solid cuts only those above it in the list."
             : "There is no surface yet. Add a shape, or lower the threshold.";
}

const char* hintFor(Studio& studio, const MeshFeed& feed) {
  Document& document = studio.document;
  if (feed.mesh().info().triangles == 0 && !feed.busy()) return hintForNoSurface(document);
  if (!document.isScene()) return "Drag to orbit  ·  Right-drag to pan  ·  Wheel to zoom";
  const Element* element = document.active();
  if (element == nullptr)
    return "Click to select  ·  Drag to orbit  ·  Right-drag to pan  ·  F1 for more";
  if (studio.tool == Tool::kRotate) return "Drag a ring to rotate  ·  Hold Ctrl to snap";
  const bool whole = document.selection.size() > 1 || element->shape == ShapeKind::kGroup;
  if (studio.tool == Tool::kResize)
    return whole ? "Drag the ring to scale it all"
                 : "Drag a square for one size, or the ring for all";
  if (document.selection.size() > 1) return "Drag to move them  ·  Ctrl+G to group them";
  if (whole) return "Drag to move the group  ·  Click again for a member";
  if (element->shape == ShapeKind::kCurve)
    return "Drag a point to bend it  ·  Drag a + for a new point";
  return "Drag it to move  ·  Right-click the surface to add or carve there";
}

}  // namespace

GridGuide gridOnShow(const Studio& studio) {
  return gridFor(studio.document.camera, studio.view_size, px(kLeastGridPixels));
}

void drawViewControls(Studio& studio, const Readings& readings) {
  Document& document = studio.document;
  const ImVec2 corner = ImGui::GetWindowPos();
  const ImVec2 size = ImGui::GetWindowSize();
  ImGui::SetCursorPosY(px(kMargin));
  drawToolbar(studio);
  if (document.section) drawSectionBar(document, *document.section);
  ImVec2 below(corner.x + px(kMargin), ImGui::GetCursorScreenPos().y);
  if (const std::string measures = measuresOf(studio, readings); !measures.empty()) {
    drawPill(measures, below, {0, 0});
    below.y += px(30);
  }
  if (document.content.color_scale) {
    drawLegend(*document.content.color_scale, below);
    below.y += px(64);
  }
  const std::optional<double> progress = readings.feed.progress();
  if (progress ||
      (readings.feed.busy() && readings.feed.status().options.samples != document.samples)) {
    drawPill(
        progress ? "Meshing… " + std::to_string(std::lround(100 * *progress)) + "%" : "Meshing…",
        below, {0, 0}, ui::color::kWarning);
  }
  drawAxes(studio);
  if (studio.messages.empty())
    drawPill(hintFor(studio, readings.feed),
             {corner.x + size.x / 2, corner.y + size.y - px(kMargin)}, {0.5F, 1});
}

}  // namespace metamarch::viewer
