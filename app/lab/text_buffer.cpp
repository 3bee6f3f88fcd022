#include "app/lab/text_buffer.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "app/lab/source.hpp"
#include "base/text.hpp"

namespace metamarch::lab {
namespace {

constexpr std::size_t kMostSteps = 1000;
constexpr int kTabStop = 4;
constexpr std::string_view kIndent = "  ";

/// Of the bytes of a UTF-8 character, all but the first.
bool continuesCharacter(char byte) {
  return (byte & 0xc0) == 0x80;
}

/// Runs of one class make the words that Ctrl and an arrow jump over.
int classOfCharacter(unsigned char c) {
  return std::isspace(c) != 0 ? 0 : std::isalnum(c) != 0 || c == '_' || c > 127 ? 1 : 2;
}

}  // namespace

int columnAfter(std::string_view text, int column) {
  for (const char c : text) {
    if (!continuesCharacter(c)) column += c == '\t' ? kTabStop - column % kTabStop : 1;
  }
  return column;
}

int followLine(std::string_view before, std::string_view after, int line) {
  const auto was = split(std::string(before), '\n'), is = split(std::string(after), '\n');
  const auto same_above = std::ranges::mismatch(was, is).in1 - was.begin();
  const auto same_below =
      std::mismatch(was.rbegin(), was.rend(), is.rbegin(), is.rend()).first - was.rbegin();
  if (line <= same_above) return line;
  if (line > std::ssize(was) - same_below)
    return line + static_cast<int>(std::ssize(is) - std::ssize(was));
  return 0;
}

std::string_view TextBuffer::selection() const {
  const auto [first, last] = std::minmax(now_.caret, now_.anchor);
  return std::string_view(now_.text).substr(first, last - first);
}

std::size_t TextBuffer::lineStart(std::size_t offset) const {
  return offset == 0 ? 0 : now_.text.rfind('\n', offset - 1) + 1;
}

std::size_t TextBuffer::lineEnd(std::size_t offset) const {
  return std::min(now_.text.find('\n', offset), now_.text.size());
}

std::size_t TextBuffer::indentEnd(std::size_t offset) const {
  return std::min(now_.text.find_first_not_of(" \t", lineStart(offset)), now_.text.size());
}

TextBuffer::Spot TextBuffer::spotOf(std::size_t offset) const {
  const std::string_view before = std::string_view(now_.text).substr(0, offset);
  return {static_cast<int>(std::ranges::count(before, '\n')),
          columnAfter(before.substr(lineStart(offset)))};
}

std::size_t TextBuffer::offsetOf(Spot spot) const {
  if (spot.row < 0) return 0;
  std::size_t offset = 0;
  for (int row = 0; row < spot.row; ++row) {
    offset = lineEnd(offset) + 1;
    if (offset > now_.text.size()) return now_.text.size();
  }
  const std::size_t end = lineEnd(offset);
  for (int column = 0;
       offset < end && (column < spot.column || continuesCharacter(now_.text[offset])); ++offset) {
    column = columnAfter({&now_.text[offset], 1}, column);
  }
  return offset;
}

std::size_t TextBuffer::target(Motion motion) const {
  const std::string& text = now_.text;
  std::size_t at = now_.caret;
  const auto back_while = [&](auto test) {
    while (at > 0 && test(text[at - 1])) --at;
  };
  const auto on_while = [&](auto test) {
    while (at < text.size() && test(text[at])) ++at;
  };
  const auto like = [](char model) {
    return [model](char c) { return classOfCharacter(c) == classOfCharacter(model); };
  };
  switch (motion) {
    case Motion::kLeft:
      back_while(continuesCharacter);
      return at - std::min<std::size_t>(at, 1);
    case Motion::kRight:
      at = std::min(at + 1, text.size());
      on_while(continuesCharacter);
      return at;
    case Motion::kWordLeft:
      back_while(like(' '));
      if (at > 0) back_while(like(text[at - 1]));
      return at;
    case Motion::kWordRight:
      on_while(like(' '));
      on_while(like(text[at]));
      return at;
    case Motion::kHome:
      return at == indentEnd(at) ? lineStart(at) : indentEnd(at);
    case Motion::kEnd:
      return lineEnd(at);
    case Motion::kStart:
      return 0;
    case Motion::kFinish:
      break;
  }
  return text.size();
}

void TextBuffer::moveTo(std::size_t offset, bool select) {
  now_.caret = offset;
  if (!select) now_.anchor = offset;
  last_edit_ = Edit::kOther;
  kept_column_ = -1;
}

void TextBuffer::move(Motion motion, bool select) {
  if (select || selection().empty() || motion > Motion::kRight)
    return moveTo(target(motion), select);
  const auto [first, last] = std::minmax({now_.caret, now_.anchor});
  moveTo(motion == Motion::kLeft ? first : last, false);
}

void TextBuffer::moveRows(int rows, bool select) {
  const Spot spot = spotOf(now_.caret);
  const int column = kept_column_ >= 0 ? kept_column_ : spot.column;
  moveTo(offsetOf({spot.row + rows, column}), select);
  kept_column_ = column;
}

void TextBuffer::selectWord() {
  const std::string& text = now_.text;
  now_.anchor = now_.caret;
  while (now_.anchor > 0 && classOfCharacter(text[now_.anchor - 1]) == 1) --now_.anchor;
  while (classOfCharacter(text[now_.caret]) == 1) ++now_.caret;
}

void TextBuffer::remember(Edit edit) {
  if (edit == Edit::kOther || edit != last_edit_) past_.push_back(now_);
  if (past_.size() > kMostSteps) past_.pop_front();
  future_.clear();
  last_edit_ = edit;
  kept_column_ = -1;
}

void TextBuffer::replaceSelection(std::string_view text, Edit edit) {
  const std::size_t replaced = selection().size();
  if (text.empty() && replaced == 0) return;
  if (now_.text.size() - replaced + text.size() > kMostSourceBytes) return;
  remember(edit);
  const std::size_t first = std::min(now_.caret, now_.anchor);
  now_.text.replace(first, replaced, text);
  now_.caret = now_.anchor = first + text.size();
}

void TextBuffer::type(std::string_view characters) {
  const bool starts_line = selection().empty() && now_.caret <= indentEnd(now_.caret);
  if (characters == "}" && starts_line) {  // It goes back to where its block began.
    now_.anchor -= std::min(kIndent.size(), now_.caret - lineStart(now_.caret));
  }
  replaceSelection(characters, Edit::kTyping);
}

void TextBuffer::paste(std::string_view text) {
  replaceSelection(tidySource(text), Edit::kOther);
}

void TextBuffer::erase(Motion motion) {
  if (!selection().empty()) return replaceSelection("", Edit::kOther);
  now_.anchor = target(motion);
  replaceSelection("", Edit::kErasing);
}

void TextBuffer::breakLine() {
  const std::size_t first = std::min(now_.caret, now_.anchor), start = lineStart(first);
  std::string text = '\n' + now_.text.substr(start, std::min(indentEnd(first), first) - start);
  if (first > 0 && now_.text[first - 1] == '{') text += kIndent;
  replaceSelection(text, Edit::kOther);
}

void TextBuffer::indent(bool inwards) {
  if (inwards && selection().find('\n') == std::string_view::npos) return type(kIndent);
  remember(Edit::kOther);
  const auto [first, last] = std::minmax({now_.caret, now_.anchor});
  // From the last line up, so that the offsets still to be visited stay put.
  for (std::size_t start = lineStart(last > first ? last - 1 : last);;
       start = lineStart(start - 1)) {
    const std::size_t removed = inwards ? 0 : std::min(indentEnd(start) - start, kIndent.size());
    now_.text.replace(start, removed, inwards ? kIndent : "");
    for (std::size_t* end : {&now_.caret, &now_.anchor}) {
      if (*end > start)
        *end = inwards ? *end + kIndent.size() : *end - std::min(removed, *end - start);
    }
    if (start <= first) return;
  }
}

void TextBuffer::replaceAll(std::string text) {
  if (text == now_.text) return;
  remember(Edit::kOther);
  const Spot spot = spotOf(now_.caret);
  now_.text = std::move(text);
  moveTo(offsetOf(spot), false);
}

void TextBuffer::undo() {
  if (past_.empty()) return;
  future_.push_back(std::exchange(now_, std::move(past_.back())));
  past_.pop_back();
  last_edit_ = Edit::kOther;
}

void TextBuffer::redo() {
  if (future_.empty()) return;
  past_.push_back(std::exchange(now_, std::move(future_.back())));
  future_.pop_back();
  last_edit_ = Edit::kOther;
}

}  // namespace metamarch::lab
