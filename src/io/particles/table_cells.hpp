// The rows and cells of a delimited table, and the numbers in them.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "io/text.hpp"

namespace metamarch::io {

/// Whether a trimmed line is a comment, or the fence round a table that was pasted from Markdown.
bool isComment(std::string_view line);

struct Row {
  std::vector<std::string_view> cells;  ///< Trimmed, and without their quotes.
  bool comment = false;                 ///< Then the cells follow its mark.

  /// The number of cells up to the last one that is not empty.
  std::size_t filled() const;

  /// How many cells are numbers, with either decimal mark.
  std::size_t numbers() const;
};

/// Reads the next row that has anything in it. A quoted cell may hold separators and line ends.
/// The separator ' ' stands for any run of white space.
bool readRow(Lines& lines, char separator, Row& row);

/// A number with the given decimal mark. Its thousands may be grouped by the other mark or by
/// spaces, and its minus sign may be the typographic one.
std::optional<double> cellNumber(std::string_view cell, char decimal_mark);

}  // namespace metamarch::io
