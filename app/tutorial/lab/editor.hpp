// The code editor: it draws a TextBuffer, and works it by mouse and keys.
#pragma once

#include <span>

#include "app/lab/text_buffer.hpp"
#include "app/ui/input.hpp"

namespace metamarch::tutorial {

/// A line to draw attention to.
struct Mark {
  int line;  ///< From 1.
  ImU32 color;
  std::string_view tip{};
};

class Editor {
 public:
  /// Nothing else on its page takes text, so it needs no focus: it gets all typing.
  void takeInput(lab::TextBuffer& buffer, std::span<const ui::KeyPress> keys);

  /// Takes the rest of the window's width.
  void draw(lab::TextBuffer& buffer, float height, std::span<const Mark> marks);

  void goToLine(lab::TextBuffer& buffer, int line);

 private:
  struct Metrics;

  void pressKey(lab::TextBuffer& buffer, ui::KeyPress press) const;
  void takeMouse(lab::TextBuffer& buffer, const Metrics& metrics);
  void keepCaretInView(const lab::TextBuffer& buffer, const Metrics& metrics);

  bool follows_caret_ = false;
  bool selects_word_ = false;  ///< Until the second click of a double click is released.
  int rows_in_view_ = 1;
};

}  // namespace metamarch::tutorial
