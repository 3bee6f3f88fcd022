// Source code, in colour.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "app/tutorial/catalog.hpp"

namespace metamarch::tutorial {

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
