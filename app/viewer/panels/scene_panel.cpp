#include <algorithm>
#include <array>
#include <utility>

#include "app/ui/compat.hpp"
#include "app/ui/fields.hpp"
#include "app/ui/icons.hpp"
#include "app/ui/test_report.hpp"
#include "app/viewer/panels/actions.hpp"
#include "app/viewer/panels/panels.hpp"

namespace metamarch::viewer {
namespace {

using ui::px;

void drawShapeIcon(Shape shape, ImVec2 centre, ImU32 tint) {
  struct Outline {
    float half_width;
    float half_height;
    float rounding;
  };
  constexpr std::array<Outline, 4> kOutlines{{{8, 8, 8}, {12, 5, 5}, {12, 2.5F, 2}, {8, 8, 3}}};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (shape == Shape::kEllipsoid) {
    for (int i = 0; i < 32; ++i) {
      const float angle = glm::two_pi<float>() * i / 32;
      list.PathLineTo({centre.x + px(12) * std::cos(angle), centre.y + px(7) * std::sin(angle)});
    }
    return list.PathFillConvex(tint);
  }
  const Outline& outline = kOutlines[static_cast<int>(shape)];
  const ImVec2 half(px(outline.half_width), px(outline.half_height));
  list.AddRectFilled({centre.x - half.x, centre.y - half.y}, {centre.x + half.x, centre.y + half.y},
                     tint, px(outline.rounding));
}

void drawAddButtons(Studio& studio) {
  const float gap = px(2);
  const ImVec2 size(std::floor((ImGui::GetContentRegionAvail().x - 4 * gap) / 5), px(46));
  const ui::WithFont font(ui::Font::kSmall);
  for (int i = 0; i < std::ssize(kShapeNames); ++i) {
    if (i > 0) ImGui::SameLine(0, gap);
    const std::string name = kShapeNames[i];
    const auto shape = static_cast<Shape>(i);
    if (ImGui::Button(("##" + name).c_str(), size))
      studio.later([shape](Studio& s) { addElement(s, shape); });
    ui::reportWidget("Add/" + name);
    ui::tooltip(
        "Adds one on top of the selection. Right-click the surface to add one there instead.");
    const ImVec2 corner = ImGui::GetItemRectMin();
    const float middle = std::floor(corner.x + size.x / 2);
    drawShapeIcon(shape, {middle, corner.y + px(16)}, ui::color::kAccent);
    ui::drawText({std::floor(middle - ui::sizeOfText(name).x / 2), corner.y + px(28)},
                 ui::color::kText, name);
  }
}

void drawRow(Document& document, int index) {
  Element& element = document.content.scene.elements[index];
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float height = ImGui::GetFrameHeight();
  const ImU32 tint = element.hidden ? ui::color::kMuted : ui::color::kText;
  const float width = ImGui::GetContentRegionAvail().x - height - px(2);
  if (ui::listRow(index, nameOf(document.content.scene, index), index == document.selected, px(20),
                  width, tint)) {
    document.selected = index;
  }
  ui::reportWidget("element/" + std::to_string(index));
  if (element.strength < 0) {
    ui::drawText({corner.x + px(6), corner.y + px(4)}, ui::color::kError, ui::icon::kCarve);
  } else {
    ui::drawSwatch({corner.x + px(14), corner.y + height / 2}, px(6),
                   element.color.value_or(Color{}));
  }
  ImGui::SameLine();
  ImGui::PushStyleColor(ImGuiCol_Text, element.hidden ? ui::color::kWarning : ui::color::kMuted);
  const std::string name = "hide/" + std::to_string(index);
  element.hidden ^= ui::iconButton(element.hidden ? ui::icon::kHidden : ui::icon::kVisible,
                                   name.c_str(), "Hide or show");
  ImGui::PopStyleColor();
}

/// Scrolls to the selection when that changes, as it does by a click in the view.
void followSelection(int selected) {
  int& followed = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("followed"), -1);
  if (std::exchange(followed, selected) == selected || selected < 0) return;
  const float top = selected * ImGui::GetFrameHeight();
  const float least = top + ImGui::GetFrameHeight() - ImGui::GetWindowHeight();
  ImGui::SetScrollY(std::min(std::max(ImGui::GetScrollY(), least), top));
}

void drawList(Document& document, float height) {
  ImGui::PushStyleColor(ImGuiCol_ChildBg, ui::color::kBar);
  ImGui::BeginChild("elements", {0, height});
  ImGui::PopStyleColor();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0, 0));
  followSelection(document.selected);
  ImGuiListClipper clipper;
  clipper.Begin(document.content.scene.elements.size(), ImGui::GetFrameHeight());
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) drawRow(document, i);
  }
  ImGui::PopStyleVar();
  ImGui::EndChild();
}

}  // namespace

void drawScenePanel(Studio& studio) {
  if (!studio.document.isEditable()) {
    ui::section("Scene");
    return ui::note(
        "Solids, groups and keyframes are edited in the scene's file. Here you can play the scene, "
        "take pictures and export it.");
  }
  ui::section("Add");
  drawAddButtons(studio);
  ImGui::AlignTextToFramePadding();
  ui::text("Elements", ui::color::kText, ui::Font::kStrong);
  ImGui::SameLine();
  ImGui::TextDisabled("%zu", studio.document.content.scene.elements.size());
  ImGui::SameLine(ImGui::GetWindowWidth() - ImGui::GetStyle().WindowPadding.x -
                  2 * (ImGui::GetFrameHeight() + px(2)));
  actionButton(studio, "Duplicate", ui::icon::kDuplicate);
  ImGui::SameLine(0, 0);
  actionButton(studio, "Delete", ui::icon::kDelete);

  // The inspector gets the room it needs, as long as a few whole rows are left for the list.
  const float row = ImGui::GetFrameHeight();
  drawList(studio.document,
           row * std::max(4.0F, std::floor((ImGui::GetContentRegionAvail().y - px(440)) / row)));
  ImGui::BeginChild("inspector");
  drawInspector(studio);
  ImGui::EndChild();
}

}  // namespace metamarch::viewer
