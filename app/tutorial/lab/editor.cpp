#include "app/tutorial/lab/editor.hpp"

#include <utf8.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/lab/source.hpp"
#include "app/tutorial/canvas.hpp"
#include "app/tutorial/code_view.hpp"
#include "app/ui/compat.hpp"
#include "app/ui/test_report.hpp"
#include "app/ui/widgets.hpp"

namespace metamarch::tutorial {

using lab::TextBuffer;

/// In pixels of the screen.
struct Editor::Metrics {
  ImVec2 origin;  ///< Of the first character.
  ImVec2 cell;    ///< The size of one.
  float gutter;

  ImVec2 cornerOf(TextBuffer::Spot spot) const {
    return {std::round(origin.x + cell.x * spot.column), origin.y + cell.y * spot.row};
  }
  bool shows(int row) const {
    const float y = origin.y + cell.y * row - ImGui::GetWindowPos().y;
    return y > -cell.y && y < ImGui::GetWindowHeight();
  }
  void fillRow(int row, ImU32 color) const {
    const float left = ImGui::GetWindowPos().x, y = cornerOf({row, 0}).y;
    ImGui::GetWindowDrawList()->AddRectFilled({left, y},
                                              {left + ImGui::GetWindowWidth(), y + cell.y}, color);
  }

  /// Calls visit(corner, piece, width) for each piece of `text` between line ends and tabs, if it
  /// can be seen. Returns where the text ends.
  template <class Visit>
  TextBuffer::Spot layOut(std::string_view text, TextBuffer::Spot spot, Visit visit) const {
    while (!text.empty()) {
      const std::string_view piece =
          text.substr(0, std::max<std::size_t>(text.find_first_of("\n\t"), 1));
      const int end = lab::columnAfter(piece, spot.column);
      if (shows(spot.row)) visit(cornerOf(spot), piece, cell.x * (end - spot.column));
      spot = piece == "\n" ? TextBuffer::Spot{spot.row + 1, 0} : TextBuffer::Spot{spot.row, end};
      text.remove_prefix(piece.size());
    }
    return spot;
  }
};

void Editor::takeInput(TextBuffer& buffer, std::span<const ui::KeyPress> keys) {
  ui::wantTextInput();
  // A key that edits ends its frame's events (see ui::Input), so the characters came before it.
  for (const ImWchar character : ImGui::GetIO().InputQueueCharacters) {
    if (character < ' ' || character == 0x7f || ImGui::GetIO().KeyCtrl) continue;
    std::string bytes;
    utf8::unchecked::append(character, std::back_inserter(bytes));
    buffer.type(lab::tidySource(bytes));
    follows_caret_ = true;
  }
  for (const ui::KeyPress& key : keys) {
    const std::pair before(buffer.caret(), buffer.text().size());
    pressKey(buffer, key);
    follows_caret_ |= before != std::pair(buffer.caret(), buffer.text().size());
  }
}

void Editor::pressKey(TextBuffer& buffer, ui::KeyPress press) const {
  using enum TextBuffer::Motion;
  const auto [key, control, shift] = press;
  switch (key) {
    case SDLK_LEFT:
      return buffer.move(control ? kWordLeft : kLeft, shift);
    case SDLK_RIGHT:
      return buffer.move(control ? kWordRight : kRight, shift);
    case SDLK_HOME:
      return buffer.move(control ? kStart : kHome, shift);
    case SDLK_END:
      return buffer.move(control ? kFinish : kEnd, shift);
    case SDLK_UP:
    case SDLK_DOWN:
      return buffer.moveRows(key == SDLK_UP ? -1 : 1, shift);
    case SDLK_PAGEUP:
    case SDLK_PAGEDOWN:
      return buffer.moveRows(key == SDLK_PAGEUP ? -rows_in_view_ : rows_in_view_, shift);
    case SDLK_BACKSPACE:
      return buffer.erase(control ? kWordLeft : kLeft);
    case SDLK_DELETE:
      return buffer.erase(control ? kWordRight : kRight);
    case SDLK_TAB:
      return buffer.indent(!shift);
    default:
      break;
  }
  if (!control) {
    if (key == SDLK_RETURN || key == SDLK_KP_ENTER) buffer.breakLine();
  } else if (key == SDLK_a) {
    buffer.move(kStart, false);
    buffer.move(kFinish, true);
  } else if ((key == SDLK_c || key == SDLK_x) && !buffer.selection().empty()) {
    ImGui::SetClipboardText(std::string(buffer.selection()).c_str());
    if (key == SDLK_x) buffer.paste("");
  } else if (key == SDLK_v) {
    if (const char* text = ImGui::GetClipboardText()) buffer.paste(text);
  } else if (key == SDLK_z || key == SDLK_y) {
    key == SDLK_z && !shift ? buffer.undo() : buffer.redo();
  }
}

void Editor::goToLine(TextBuffer& buffer, int line) {
  buffer.moveTo(buffer.offsetOf({line - 1, 0}), false);
  buffer.move(TextBuffer::Motion::kHome, false);
  follows_caret_ = true;
}

void Editor::takeMouse(TextBuffer& buffer, const Metrics& metrics) {
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
  if (!ImGui::IsItemActive() || !ImGui::IsMousePosValid()) return;
  const bool pressed = ImGui::IsItemActivated();
  if (pressed) selects_word_ = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  if (!pressed && (selects_word_ || !ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2))) return;
  const ImVec2 mouse = ImGui::GetMousePos();
  const TextBuffer::Spot spot{
      static_cast<int>(std::floor((mouse.y - metrics.origin.y) / metrics.cell.y)),
      static_cast<int>(std::round((mouse.x - metrics.origin.x) / metrics.cell.x))};
  buffer.moveTo(buffer.offsetOf(spot), !pressed || ImGui::GetIO().KeyShift);
  if (selects_word_) buffer.selectWord();
  follows_caret_ = !pressed;
}

void Editor::keepCaretInView(const TextBuffer& buffer, const Metrics& metrics) {
  const TextBuffer::Spot caret = buffer.spotOf(buffer.caret());
  const auto nearest = [](float scroll, float low, float high) {
    return std::min(std::max(scroll, low), high);
  };
  const float x = metrics.cell.x * caret.column, y = metrics.cell.y * caret.row;
  const ImVec2 room = ImGui::GetWindowSize();
  ImGui::SetScrollX(
      nearest(ImGui::GetScrollX(), x + metrics.gutter + 5 * metrics.cell.x - room.x, x));
  ImGui::SetScrollY(nearest(ImGui::GetScrollY(), y + 3 * metrics.cell.y - room.y, y));
}

void Editor::draw(TextBuffer& buffer, float height, std::span<const Mark> marks) {
  beginCode("editor", height, 0);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 cell = sizeOfCodeCell(), corner = ImGui::GetCursorScreenPos();
  const float gutter = 4 * cell.x + ui::px(4);
  const Metrics metrics{{corner.x + gutter, corner.y}, cell, gutter};
  rows_in_view_ = std::max(static_cast<int>(ImGui::GetWindowHeight() / cell.y) - 2, 1);

  // The rows' backgrounds, then the selection, the text and the caret.
  const TextBuffer::Spot caret = buffer.spotOf(buffer.caret());
  metrics.fillRow(caret.row, ui::rgb(0xffffff, 8));
  for (const Mark& mark : marks) metrics.fillRow(mark.line - 1, tint(mark.color, 0.2F));
  const std::string_view selection = buffer.selection();
  metrics.layOut(selection, buffer.spotOf(selection.data() - buffer.text().data()),
                 [&](ImVec2 at, std::string_view, float width) {
                   list.AddRectFilled(at, {at.x + width + 1, at.y + cell.y},
                                      ImGui::GetColorU32(ImGuiCol_Header));
                 });
  TextBuffer::Spot end{0, 0};
  int columns = 0;
  for (const lab::Token& token : lab::tokenize(buffer.text())) {
    end = metrics.layOut(token.text, end, [&](ImVec2 at, std::string_view piece, float) {
      if (token.kind != lab::Token::Kind::kSpace)
        ui::drawText({at.x, at.y + ui::px(1)}, colorOf(token), piece);
    });
    columns = std::max(columns, end.column);
  }
  const ImVec2 at = metrics.cornerOf(caret);
  list.AddRectFilled(at, {at.x + ui::px(2), at.y + cell.y}, ui::color::kText);

  for (int row = 0; row <= end.row; ++row) {
    if (!metrics.shows(row)) continue;
    const auto mark = std::ranges::find(marks, row + 1, &Mark::line);
    const std::string number = std::to_string(row + 1);
    ui::drawText(
        {corner.x + cell.x * (3.0F - number.size()), metrics.cornerOf({row, 0}).y + ui::px(1)},
        mark != marks.end() ? mark->color : tint(ui::color::kMuted, 0.55F), number);
  }

  const ImVec2 room = ImGui::GetContentRegionAvail();
  ImGui::InvisibleButton("text", {std::max(gutter + cell.x * (columns + 1), room.x),
                                  std::max(cell.y * (end.row + 1), room.y)});
  takeMouse(buffer, metrics);
  if (std::exchange(follows_caret_, false)) keepCaretInView(buffer, metrics);
  const bool points = ImGui::IsItemHovered() && !ImGui::IsItemActive();
  const int line = points ? static_cast<int>((ImGui::GetMousePos().y - corner.y) / cell.y) + 1 : 0;
  if (const auto mark = std::ranges::find(marks, line, &Mark::line); mark != marks.end()) {
    const ui::WithFont with(ui::Font::kBody);
    ui::tooltip(mark->tip);
  }
  endCode();
  ui::reportWidget("lab/editor");
  ui::reportText("lab/text", buffer.text());
  ui::reportNumber("lab/caret_line", caret.row + 1);
}

}  // namespace metamarch::tutorial
