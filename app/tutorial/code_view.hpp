// Source code, in colour.
#pragma once

#include <imgui.h>

#include <span>
#include <string_view>
#include <vector>

#include "app/lab/source.hpp"
#include "app/tutorial/catalog.hpp"

namespace metamarch::tutorial {

ImU32 colorOf(const lab::Token& token);

/// A dark child window in the code font, with no space between its items.
void beginCode(const char* id, float height, ImGuiWindowFlags flags);
void endCode();
/// The width of a character and the height of a line, between those two.
ImVec2 sizeOfCodeCell();

/// A few lines on the page, all in view.
void drawExcerpt(const char* id, std::span<const std::string_view> lines);

/// A lesson's whole file, and the helpers that it includes, filling the window.
class CodeView {
 public:
  explicit CodeView(const Lesson& lesson);

  void draw();

 private:
  void drawLines(std::span<const std::string_view> lines);

  std::vector<std::string_view> files_;
  std::size_t shown_ = 0;
  bool placed_ = false;  ///< Whether it has been scrolled to its first kernel.
};

}  // namespace metamarch::tutorial
