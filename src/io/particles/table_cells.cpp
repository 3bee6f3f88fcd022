#include "io/particles/table_cells.hpp"

#include <algorithm>
#include <string>

#include "io/failure.hpp"
#include "io/limits.hpp"

namespace metamarch::io {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

/// The place of the quote that closes the one at the front of `text`. Two in a row are a literal.
std::size_t closingQuote(std::string_view text) {
  std::size_t at = text.find('"', 1);
  while (at != kNone && text.substr(at).starts_with("\"\"")) at = text.find('"', at + 2);
  return at;
}

/// Removes a quoted cell from the front of `line`, which grows by further lines if the cell does.
std::string_view takeQuoted(std::string_view& line, Lines& lines) {
  const std::string_view all(line.begin(), lines.rest().end());
  const std::size_t close = closingQuote(all);
  if (close == kNone) lines.fail("a quote is never closed; the file may be truncated");
  while (line.size() <= close) line = {line.begin(), lines.next().value_or(all).end()};
  line.remove_prefix(close + 1);
  return all.substr(1, close - 1);
}

void splitCells(std::string_view line, char separator, Lines& lines, Row& row) {
  const auto separates = [&](char c) { return separator == ' ' ? isSpace(c) : c == separator; };
  for (;;) {
    while (!line.empty() && isSpace(line[0]) && (separator == ' ' || line[0] != separator)) {
      line.remove_prefix(1);
    }
    if (line.empty() && separator == ' ') return;
    std::optional<std::string_view> quoted;
    if (line.starts_with('"') && !row.comment) quoted = takeQuoted(line, lines);
    const auto end = std::find_if(line.begin(), line.end(), separates);
    const std::string_view rest = trim({line.begin(), end});
    // Text after the closing quote makes the whole cell plain text.
    row.cells.push_back(!quoted        ? rest
                        : rest.empty() ? trim(*quoted)
                                       : std::string_view(quoted->begin() - 1, rest.end()));
    checkLimit(row.cells.size(), kMaxColumns, "columns");
    if (end == line.end()) return;
    line = {end + 1, line.end()};
  }
}

/// Replaces the typographic minus sign and no-break spaces.
std::string toAscii(std::string_view text) {
  constexpr std::pair<std::string_view, char> kSigns[] = {
      {"\u2212", '-'}, {"\u00a0", ' '}, {"\u202f", ' '}};
  std::string ascii;
  while (!text.empty()) {
    const auto* sign =
        std::ranges::find_if(kSigns, [&](auto& s) { return text.starts_with(s.first); });
    ascii += sign != std::end(kSigns) ? sign->second : text[0];
    text.remove_prefix(sign != std::end(kSigns) ? sign->first.size() : 1);
  }
  return std::string(trim(ascii));
}

/// Removes the marks from a whole part such as "1,234,567". False if they do not group thousands.
bool ungroup(std::string& text, std::string_view marks, char decimal_mark) {
  const std::size_t first = text.find_first_of(marks);
  if (first == kNone) return true;
  const std::size_t start = text[0] == '-' || text[0] == '+';
  const std::size_t end = std::min(text.find(decimal_mark), text.size());
  if (first <= start || first > start + 3 || first > end || text[start] == '0' ||
      (end - first) % 4 != 0) {
    return false;
  }
  const char mark = text[first];
  for (std::size_t at = first; at < text.size(); ++at) {
    const bool due = at < end && (at - first) % 4 == 0;
    if ((text[at] == mark) != due || (at < end && !due && !isDigit(text[at]))) return false;
  }
  std::erase(text, mark);
  return true;
}

}  // namespace

bool isComment(std::string_view line) {
  // A row may begin with a colour or a spreadsheet's error, as in "#ff5533," and "#N/A,".
  const std::string_view cell = line.substr(0, line.find_first_of(",;\t| "));
  const bool is_value = (cell.size() == 7 && cell.size() < line.size() && toColor(cell)) ||
                        isOneOf(cell, "#N/A #DIV/0! #VALUE! #REF! #NUM! #NAME? #NULL!");
  return (line.starts_with('#') && !is_value) || line.starts_with("//") || line.starts_with('%') ||
         line.starts_with("```");
}

std::size_t Row::filled() const {
  std::size_t count = cells.size();
  while (count > 0 && cells[count - 1].empty()) --count;
  return count;
}

std::size_t Row::numbers() const {
  return std::count_if(cells.begin(), cells.end(), [](std::string_view cell) {
    return cellNumber(cell, '.') || cellNumber(cell, ',');
  });
}

bool readRow(Lines& lines, char separator, Row& row) {
  while (std::optional<std::string_view> line = lines.next()) {
    const std::string_view text = trim(*line);
    if (text.empty()) continue;
    row.comment = !isDigit(text[0]) && text[0] != '-' && isComment(text);
    if (row.comment) line = text.substr(std::min(text.find_first_not_of("#/%"), text.size()));
    row.cells.clear();
    splitCells(*line, separator, lines, row);
    if (row.filled() > 0) return true;
  }
  return false;
}

std::optional<double> cellNumber(std::string_view cell, char decimal_mark) {
  if (decimal_mark == '.') {
    if (const std::optional<double> plain = toNumber(cell)) return plain;
  }
  constexpr std::size_t kLongest = 400;
  if (cell.size() > kLongest) return std::nullopt;
  std::string text = toAscii(cell);
  if (!ungroup(text, decimal_mark == '.' ? ", '" : ". '", decimal_mark)) return std::nullopt;
  std::replace(text.begin(), text.end(), decimal_mark, '.');
  return toNumber(text);
}

}  // namespace metamarch::io
