#include "app/tutorial/canvas.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "app/ui/test_report.hpp"
#include "app/ui/widgets.hpp"

namespace metamarch::tutorial {
namespace {

float displayScale() {
  return ui::px(1000) / 1000;
}

}  // namespace

ImU32 blend(ImU32 from, ImU32 to, float share) {
  const ImVec4 a = ImGui::ColorConvertU32ToFloat4(from);
  const ImVec4 b = ImGui::ColorConvertU32ToFloat4(to);
  return ImGui::ColorConvertFloat4ToU32({std::lerp(a.x, b.x, share), std::lerp(a.y, b.y, share),
                                         std::lerp(a.z, b.z, share), std::lerp(a.w, b.w, share)});
}

Rect Rect::cell(int column, int columns, int row, int rows) const {
  return {x + width * column / columns, y + height * row / rows, width / columns, height / rows};
}

Canvas::Canvas(const char* name, float height, float width)
    : scale_(displayScale()),
      list_(ImGui::GetWindowDrawList()),
      origin_(ImGui::GetCursorScreenPos()),
      size_(std::max(width > 0 ? width : availableWidth(), 1.0F), height) {
  ImGui::InvisibleButton(name, {size_.x * scale_, size_.y * scale_});
  ui::reportWidget(name);
  hovered_ = ImGui::IsItemHovered();
  held_ = ImGui::IsItemActive();
  list_->PushClipRect(origin_, toScreen(size_), true);
  box(bounds(), ui::color::kBar, 8);
}

Canvas::~Canvas() {
  list_->PopClipRect();
}

float Canvas::availableWidth() {
  return ImGui::GetContentRegionAvail().x / displayScale();
}

ImVec2 Canvas::toScreen(ImVec2 point) const {
  return {std::round(origin_.x + point.x * scale_), std::round(origin_.y + point.y * scale_)};
}

void Canvas::box(Rect rect, ImU32 color, float rounding) {
  list_->AddRectFilled(toScreen(rect.at(0, 0)), toScreen(rect.at(1, 1)), color, rounding * scale_);
}

void Canvas::frame(Rect rect, ImU32 color, float thickness, float rounding) {
  list_->AddRect(toScreen(rect.at(0, 0)), toScreen(rect.at(1, 1)), color, rounding * scale_,
                 ImDrawFlags_None, thickness * scale_);
}

void Canvas::line(ImVec2 from, ImVec2 to, ImU32 color, float thickness) {
  list_->AddLine(toScreen(from), toScreen(to), color, thickness * scale_);
}

void Canvas::arrow(ImVec2 from, ImVec2 to, ImU32 color, float thickness) {
  const float head = (4 + 2 * thickness) / std::hypot(to.x - from.x, to.y - from.y);
  const ImVec2 back{(from.x - to.x) * head, (from.y - to.y) * head};
  const ImVec2 neck{to.x + back.x, to.y + back.y};
  line(from, neck, color, thickness);
  polygon(
      {to, {neck.x - back.y / 2, neck.y + back.x / 2}, {neck.x + back.y / 2, neck.y - back.x / 2}},
      color);
}

void Canvas::dot(ImVec2 centre, float radius, ImU32 color) {
  list_->AddCircleFilled(toScreen(centre), radius * scale_, color);
}

void Canvas::polygon(std::initializer_list<ImVec2> corners, ImU32 color) {
  std::vector<ImVec2> p(corners.size());
  std::transform(corners.begin(), corners.end(), p.begin(), [&](ImVec2 c) { return toScreen(c); });
  // ImGui smooths the edges of clockwise polygons only.
  if ((p[1].x - p[0].x) * (p[2].y - p[0].y) < (p[1].y - p[0].y) * (p[2].x - p[0].x)) {
    std::reverse(p.begin(), p.end());
  }
  list_->AddConvexPolyFilled(p.data(), static_cast<int>(p.size()), color);
}

float Canvas::widthOf(std::string_view words, ui::Font font) const {
  if (words.empty()) return 0;
  const ui::WithFont with(font);
  return ui::sizeOfText(words).x / scale_;
}

void Canvas::label(ImVec2 at, std::string_view words, ImU32 color, Align align, ui::Font font) {
  if (words.empty()) return;
  at.x -= widthOf(words, font) * static_cast<float>(align) / 2;
  const ui::WithFont with(font);
  at.y -= ImGui::GetFontSize() / scale_ / 2;
  ui::drawText(toScreen(at), color, words);
}

void Canvas::tile(Rect rect, ImU32 fill, std::string_view words, ImU32 color, ui::Font font) {
  box(rect, fill, rect.width < 8 ? 0 : 3);
  if (widthOf(words, font) <= rect.width) label(rect.centre(), words, color, Align::kCentre, font);
}

ImVec2 Canvas::mouse() const {
  const ImVec2 position = ImGui::GetMousePos();
  return {(position.x - origin_.x) / scale_, (position.y - origin_.y) / scale_};
}

bool Canvas::holds(Rect rect, ImVec2 screen_point) const {
  const ImVec2 low = toScreen(rect.at(0, 0));
  const ImVec2 high = toScreen(rect.at(1, 1));
  return screen_point.x >= low.x && screen_point.y >= low.y && screen_point.x < high.x &&
         screen_point.y < high.y;
}

bool Canvas::hovers(Rect rect) const {
  return hovered_ && holds(rect, ImGui::GetMousePos());
}

bool Canvas::clicks(Rect rect) const {
  return hovers(rect) && ImGui::IsMouseClicked(ImGuiMouseButton_Left);
}

bool Canvas::drags(Rect rect) const {
  return held_ && ImGui::IsMousePosValid() && holds(rect, ImGui::GetIO().MouseClickedPos[0]);
}

void Canvas::report(std::string_view name, Rect rect) const {
  const ImVec2 centre = toScreen(rect.centre());
  if (ImGui::IsRectVisible(centre, {centre.x + 1, centre.y + 1})) {
    ui::reportArea(name, toScreen(rect.at(0, 0)), toScreen(rect.at(1, 1)));
  }
}

}  // namespace metamarch::tutorial
