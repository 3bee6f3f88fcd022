#include "app/viewer/panels/overlay.hpp"

#include <cmath>

#include "app/ui/widgets.hpp"

namespace metamarch::viewer {

void stroke(std::span<const glm::dvec2> path, ImU32 tint, float thickness) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (std::size_t i = 0; i < path.size(); ++i) {
    // A line of no length has no direction, and would put a spike in the join.
    if (i == 0 || glm::distance(path[i], path[i - 1]) > 0.05) list.PathLineTo(toImGui(path[i]));
  }
  list.PathStroke(tint, 0, thickness);
}

void drawPill(std::string_view words, ImVec2 at, ImVec2 pivot, ImU32 tint) {
  const ui::WithFont font(ui::Font::kSmall);
  const ImVec2 padding(ui::px(10), ui::px(5));
  const ImVec2 size(ui::sizeOfText(words).x + 2 * padding.x,
                    ui::sizeOfText(words).y + 2 * padding.y);
  if (size.x > ImGui::GetWindowWidth()) return;
  const ImVec2 corner(std::floor(at.x - pivot.x * size.x), std::floor(at.y - pivot.y * size.y));
  ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + size.x, corner.y + size.y},
                                            ui::rgb(0x121318, 190), size.y / 2);
  ui::drawText({corner.x + padding.x, corner.y + padding.y}, tint, words);
}

}  // namespace metamarch::viewer
