// XYZ files. In chemistry each frame is a count, a comment and a line for each atom, and the
// "extended" kind names its columns in the comment. A file with no count is a plain table.
#include <algorithm>
#include <cmath>

#include "io/failure.hpp"
#include "io/limits.hpp"
#include "io/particles/atoms.hpp"
#include "io/particles/column_roles.hpp"
#include "io/particles/table_cells.hpp"
#include "io/reader.hpp"
#include "io/text.hpp"

namespace metamarch::io {
namespace {

using Words = std::vector<std::string_view>;

struct Frame {
  Lines atoms;  ///< Before the first atom.
  std::uint64_t count;
  std::string_view comment;
};

/// Commas part the columns only if nothing else does; otherwise they are decimal marks.
Words wordsOf(std::string_view line) {
  Words words = splitWords(line, ";");
  const bool by_commas = words.size() < 3 || words[0].ends_with(',');
  return by_commas ? splitWords(line, ";,") : words;
}

std::optional<double> numberIn(std::string_view word) {
  return cellNumber(word, word.find('.') == std::string_view::npos ? ',' : '.');
}

bool looksLikeAtom(std::string_view line) {
  const Words words = wordsOf(line);
  return std::count_if(words.begin(), words.end(), numberIn) >= 3;
}

std::optional<std::uint64_t> countOn(std::string_view line) {
  const Words words = splitWords(line, ";,");
  if (words.empty() || !std::all_of(words[0].begin(), words[0].end(), isDigit) ||
      (words.size() > 1 && !words[1].starts_with('#') && keyOf(words[1]) != "atoms")) {
    return std::nullopt;
  }
  return parseCount(words[0], "the number of atoms");
}

/// Passes over one frame, from just after its count.
Frame skipFrame(Lines& lines, std::uint64_t count) {
  const Lines at_comment = lines;
  std::string_view comment = lines.next().value_or("");
  if (Lines ahead = lines; trim(comment).empty() && count > 0) {  // Perhaps a stray blank line.
    const std::string_view next = ahead.nextFilled().value_or("");
    if (!looksLikeAtom(next)) {
      comment = next;
      lines = ahead;
    }
  }
  const Frame frame{lines, count, comment};
  for (std::uint64_t found = 0; found < count; ++found) {
    const Lines before = lines;
    const std::optional<std::string_view> line = lines.nextFilled();
    if (line && !(isDigit(line->front()) && countOn(*line))) continue;
    if (found + 1 == count && looksLikeAtom(comment) &&
        comment.find('=') == std::string_view::npos) {
      lines = before;
      return {at_comment, count, ""};  // There is no comment line.
    }
    at_comment.fail("truncated: the frame promises " + std::to_string(count) +
                    " atoms, but holds " + std::to_string(found));
  }
  return frame;
}

/// Takes a word, or all that is in quotes or brackets, up to a space or an equals sign.
std::string_view takeToken(std::string_view& text) {
  constexpr std::string_view kOpeners = "\"'{[";
  text = trim(text);
  char closer = 0;
  std::size_t end = 0;
  for (; end < text.size() && (closer != 0 || (text[end] != '=' && !isSpace(text[end]))); ++end) {
    if (text[end] == '\\') {
      ++end;
    } else if (closer != 0) {
      if (text[end] == closer) closer = 0;
    } else if (const std::size_t kind = kOpeners.find(text[end]);
               end == 0 && kind != std::string_view::npos) {
      closer = "\"'}]"[kind];
    }
  }
  const std::string_view token = text.substr(0, end);
  text = trim(text.substr(token.size()));
  return token;
}

/// In a comment of keys and values, such as Lattice="…" Properties=species:S:1:pos:R:3.
std::string_view propertiesIn(std::string_view comment) {
  while (!comment.empty()) {
    const std::string key = keyOf(takeToken(comment));
    if (!comment.starts_with('=')) continue;
    comment.remove_prefix(1);
    if (const std::string_view value = takeToken(comment); key == "properties") return value;
  }
  return {};
}

/// The names of the columns, or none.
std::vector<std::string> propertyNames(std::string_view comment) {
  const Words parts = splitWords(propertiesIn(comment), ":\"'");
  std::vector<std::string> names;
  for (std::size_t i = 0; i + 2 < parts.size(); i += 3) {
    const std::uint64_t width = parseCount(parts[i + 2], "a width in Properties");
    checkLimit(names.size() + width, kMaxColumns, "columns");
    for (std::uint64_t part = 0; part < width; ++part) {
      names.push_back(lowerCase(parts[i]) + (width > 1 ? std::to_string(part) : ""));
    }
  }
  return names;
}

struct Layout {
  ColumnRoles roles;
  std::optional<std::size_t> element;
  TableArrays arrays{};
};

Layout layoutOf(const Frame& frame, const WantedArrays& wanted) {
  const std::vector<std::string> names = propertyNames(frame.comment);
  Layout layout{findRoles(Words(names.begin(), names.end())), {}};
  for (std::size_t i = 0; i < names.size() && !layout.element; ++i) {
    const bool is_coordinate = layout.roles.position && (*layout.roles.position)[2] == i;
    if (isOneOf(names[i], "species element z") && !is_coordinate) layout.element = i;
  }
  Lines lines = frame.atoms;
  if (layout.roles.position) {
    const Words first = wordsOf(lines.nextFilled().value_or(""));
    Words numeric(names.size());
    for (std::size_t i = 0; i < std::min(names.size(), first.size()); ++i) {
      if (numberIn(first[i]) && i != layout.element) numeric[i] = names[i];
    }
    layout.arrays = layout.roles.arraysAmong(numeric, wanted);
    return layout;
  }

  // The first column labels the atoms, unless it is needed for x or holds fractions.
  bool labelled = true;
  for (std::uint64_t i = 0; i < frame.count && labelled; ++i) {
    const Words words = wordsOf(lines.nextFilled().value_or(""));
    if (words.empty() || !numberIn(words[0])) break;
    labelled = words.size() > 3 && std::all_of(words[0].begin(), words[0].end(), isDigit);
  }
  layout = {};
  const std::size_t first = labelled ? 1 : 0;
  layout.roles.position = {first, first + 1, first + 2};
  if (labelled) layout.element = 0;
  return layout;
}

int elementIn(std::string_view word, bool numbers_are_elements) {
  const std::optional<double> number = toNumber(word);
  if (!number || !std::isfinite(*number)) return atomicNumber(word);
  return numbers_are_elements && *number >= 1 && *number <= 118 ? static_cast<int>(*number) : 0;
}

ParsedFrame readFrame(const Frame& frame, const WantedArrays& wanted) {
  const Layout layout = layoutOf(frame, wanted);
  const ColumnRoles& roles = layout.roles;
  // LAMMPS writes this comment, and numbers its atom types from 1.
  const bool numbers_are_elements = !trim(frame.comment).starts_with("Atoms. Timestep");
  Atoms atoms(roles, layout.arrays);
  Lines lines = frame.atoms;
  for (std::uint64_t i = 0; i < frame.count; ++i) {
    const std::string_view line = lines.nextFilled().value_or("");
    const Words words = wordsOf(line);
    const auto word = [&](std::size_t column) {
      if (column >= words.size()) lines.fail("too few columns, or truncated: " + quote(line));
      return words[column];
    };
    const auto number = [&](std::size_t column) {
      const std::optional<double> value = numberIn(word(column));
      if (!value) lines.fail(quote(word(column)) + " is not a number");
      return *value;
    };
    const auto [x, y, z] = *roles.position;
    const Vec3 p = {number(x), number(y), number(z)};
    atoms.add(p, layout.element ? elementIn(word(*layout.element), numbers_are_elements) : 0,
              number);
  }
  return atoms.toFrame();
}

}  // namespace

Reader openXyz(const OpenFile& file) {
  std::vector<Frame> frames;
  Lines lines(file.bytes.view());
  while (const std::optional<std::string_view> line = lines.nextFilled()) {
    if (const std::optional<std::uint64_t> count = countOn(*line)) {
      frames.push_back(skipFrame(lines, *count));
      checkLimit(frames.size(), kMaxFrames, "frames");
    } else if (!isComment(*line) && looksLikeAtom(*line) && !line->starts_with("VEC")) {
      if (frames.empty()) break;
      lines.fail("there are more atoms than the " + std::to_string(frames.back().count) +
                 " that the frame promises");
    }
  }
  if (frames.empty() || !file.options.columns.empty()) {
    if (frames.size() > 1)
      fail("columns cannot be chosen in a file of several frames", {{Parameter::kColumns}});
    return openTable(file);
  }
  const std::size_t count = frames.size();
  return {count, [bytes = file.bytes, wanted = file.wanted,
                  frames = std::move(frames)](std::size_t frame) {
            bytes.checkUnchanged();
            return readFrame(frames[frame], wanted);
          }};
}

}  // namespace metamarch::io
