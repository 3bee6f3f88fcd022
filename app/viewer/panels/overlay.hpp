// Drawing over the picture, in the current ImGui window.
#pragma once

#include <imgui.h>

#include <glm/glm.hpp>
#include <span>
#include <string_view>

#include "app/ui/theme.hpp"

namespace metamarch::viewer {

inline ImVec2 toImGui(const glm::dvec2& pixel) {
  return {static_cast<float>(pixel.x), static_cast<float>(pixel.y)};
}

inline glm::dvec2 toGlm(ImVec2 pixel) {
  return {pixel.x, pixel.y};
}

inline glm::dvec2 mousePixel() {
  return toGlm(ImGui::GetIO().MousePos);
}

/// How near the mouse must come to a handle, in pixels at a display scale of 100%.
inline constexpr float kHandleReach = 9;

void stroke(std::span<const glm::dvec2> path, ImU32 tint, float thickness);

/// A line of text on a dark pill, unless the window is too narrow for it. The pivot says which of
/// its corners stands at `at`.
void drawPill(std::string_view words, ImVec2 at, ImVec2 pivot, ImU32 tint = ui::rgb(0xc3c8d6));

}  // namespace metamarch::viewer
