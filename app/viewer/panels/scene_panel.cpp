#include <algorithm>

#include "app/ui/fields.hpp"
#include "app/ui/icons.hpp"
#include "app/ui/test_report.hpp"
#include "app/viewer/panels/actions.hpp"
#include "app/viewer/panels/panels.hpp"

namespace metamarch::viewer {
namespace {

using ui::px;

void drawShapeIcon(Shape shape, ImVec2 centre, bool sharp) {
  constexpr ImU32 kTint = ui::color::kAccent;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto at = [&](float x, float y) {
    return ImVec2(centre.x + px(100) * x / 100, centre.y + px(100) * y / 100);
  };
  const auto block = [&](float x, float y, float rounding) {
    list.AddRectFilled(at(-x, -y), at(x, y), kTint, px(rounding));
  };
  const auto trace_oval = [&](float x, float y, float lift) {
    for (int i = 0; i < 32; ++i) {
      const float angle = glm::two_pi<float>() * i / 32;
      list.PathLineTo(at(x * std::cos(angle), y * std::sin(angle) - lift));
    }
  };
  const auto oval = [&](float x, float y, float lift, ImU32 tint) {
    trace_oval(x, y, lift);
    list.PathFillConvex(tint);
  };
  switch (shape) {
    case Shape::kCapsule:
      return block(12, 5, 5);
    case Shape::kSlab:
      return block(12, 2.5F, 2);
    case Shape::kBox:
      return block(8, 8, sharp ? 0 : 3);
    case Shape::kEllipsoid:
      return oval(12, 7, 0, kTint);
    case Shape::kCylinder:
      block(7, 6, 0);
      oval(7, 3, -6, kTint);
      return oval(7, 3, 6, ui::rgb(0xb3cbff));
    case Shape::kCone:
      list.AddTriangleFilled(at(0, -9), at(8, 6), at(-8, 6), kTint);
      return oval(8, 3, -6, kTint);
    case Shape::kTorus:
      trace_oval(9, 5.5F, 0);
      return list.PathStroke(kTint, ImDrawFlags_Closed, px(4));
    case Shape::kCurve:
      return list.AddBezierCubic(at(-11, 6), at(3, 10), at(-3, -10), at(11, -6), kTint, px(4));
    default:
      return oval(8, 8, 0, kTint);
  }
}

void drawAddButtons(Studio& studio) {
  const SceneKind kind = studio.document.content.scene.kind;
  const std::span<const Shape> shapes = shapesFor(kind);
  const int columns = kind == SceneKind::kSolids ? 4 : 5;
  const float gap = px(2);
  const ImVec2 size(std::floor((ImGui::GetContentRegionAvail().x + gap) / columns - gap), px(44));
  const ui::WithFont font(ui::Font::kSmall);
  for (int i = 0; i < std::ssize(shapes); ++i) {
    if (i % columns != 0) {
      ImGui::SameLine(0, gap);
    } else if (i > 0) {
      ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y + gap);
    }
    const Shape shape = shapes[i];
    const std::string name = nameOf(shape);
    if (ImGui::Button(("##" + name).c_str(), size))
      studio.later([shape](Studio& s) { addElement(s, shape); });
    ui::reportWidget("Add/" + name);
    ui::tooltip(
        "Adds one on top of the selection. Right-click the surface to add one there instead.");
    const ImVec2 corner = ImGui::GetItemRectMin();
    const float middle = std::floor(corner.x + size.x / 2);
    drawShapeIcon(shape, {middle, corner.y + px(15)}, kind == SceneKind::kSolids);
    ui::drawText({std::floor(middle - ui::sizeOfText(name).x / 2), corner.y + px(27)},
                 ui::color::kText, name);
  }
}

}  // namespace

void drawScenePanel(Studio& studio) {
  const std::size_t count = countElements(studio.document.content.scene);
  ui::section("Add");
  drawAddButtons(studio);
  ImGui::AlignTextToFramePadding();
  ui::text("Elements", ui::color::kText, ui::Font::kStrong);
  ImGui::SameLine();
  ImGui::TextDisabled("%zu", count);
  const float row = ImGui::GetFrameHeight();
  if (!studio.document.selection.empty()) {
    ImGui::SameLine(ImGui::GetWindowWidth() - ImGui::GetStyle().WindowPadding.x -
                    3 * (row + px(2)));
    actionButton(studio, "Group", ui::icon::kGroup);
    ImGui::SameLine(0, 0);
    actionButton(studio, "Duplicate", ui::icon::kDuplicate);
    ImGui::SameLine(0, 0);
    actionButton(studio, "Delete", ui::icon::kDelete);
  } else {
    ImGui::SameLine();
    ImGui::Dummy({0, row});
  }

  // The inspector gets the room it needs, as long as a few whole rows are left for the list.
  const float room = ImGui::GetContentRegionAvail().y;
  drawElementTree(studio, row * std::floor(std::max({4 * row, 0.3F * room, room - px(440)}) / row));
  ImGui::BeginChild("inspector");
  studio.document.selection.empty() ? drawSceneFields(studio) : drawInspector(studio);
  ImGui::EndChild();
}

}  // namespace metamarch::viewer
