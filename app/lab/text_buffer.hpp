// The text in the editor, with its caret, its selection and its history. It knows nothing of ImGui.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace metamarch::lab {

/// The column after this text, if it starts at `column`. A character is one, whatever its bytes.
int columnAfter(std::string_view text, int column = 0);

/// Where a line of `before` is in `after`, or 0 if it has been changed.
int followLine(std::string_view before, std::string_view after, int line);

class TextBuffer {
 public:
  /// Both count from 0.
  struct Spot {
    int row, column;
  };

  // clang-format off
  enum class Motion { kLeft, kRight, kWordLeft, kWordRight, kHome, kEnd, kStart, kFinish };
  // clang-format on

  explicit TextBuffer(std::string text = {}) : now_{std::move(text)} {}

  const std::string& text() const { return now_.text; }
  std::size_t caret() const { return now_.caret; }
  std::string_view selection() const;
  Spot spotOf(std::size_t offset) const;
  /// Of the nearest character.
  std::size_t offsetOf(Spot spot) const;

  // With `select`, these keep the other end of the selection where it is.
  void moveTo(std::size_t offset, bool select);
  void move(Motion motion, bool select);
  /// Down for positive rows. The caret keeps its column through shorter lines.
  void moveRows(int rows, bool select);
  void selectWord();

  // Each of these is a step to undo, but for a run of typing or erasing, which is one.
  void type(std::string_view characters);
  void paste(std::string_view text);
  /// The selection, or else as far as the motion goes.
  void erase(Motion motion);
  /// Keeps the indent, and adds to it after a brace.
  void breakLine();
  /// Shifts the selected lines right, or left.
  void indent(bool inwards);
  void replaceAll(std::string text);

  void undo();
  void redo();

 private:
  struct State {
    std::string text;
    std::size_t caret = 0;
    std::size_t anchor = 0;  ///< The selection's other end.
  };
  enum class Edit { kOther, kTyping, kErasing };

  std::size_t lineStart(std::size_t offset) const;
  std::size_t lineEnd(std::size_t offset) const;
  std::size_t indentEnd(std::size_t offset) const;
  std::size_t target(Motion motion) const;
  void remember(Edit edit);
  void replaceSelection(std::string_view text, Edit edit);

  State now_;
  std::deque<State> past_;
  std::vector<State> future_;
  Edit last_edit_ = Edit::kOther;
  int kept_column_ = -1;
};

}  // namespace metamarch::lab
