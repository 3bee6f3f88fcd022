// Numbers as a user types and reads them.
#pragma once

#include <optional>
#include <string>

namespace metamarch::ui {

/// What a number field takes, and how it shows it.
struct Range {
  double min = -1e12;
  double max = 1e12;
  double per_pixel = 0.01;  ///< For dragging a number.
  std::string unit{};       ///< Follows the digits as it is, so " mm" but "°".
  bool whole = false;
  bool shows_unit = true;
  bool logarithmic = false;  ///< For a slider.
};

/// The value of a number or a sum, like "80/3", which may end in the range's unit. A comma is a
/// decimal point, but in "5,000" it groups thousands, which only a whole number takes. Anything
/// else, and anything out of range, gives nothing.
std::optional<double> readNumber(std::string text, const Range& range);

/// Enough significant digits to show hundredths, and each step of a drag. Unlike a fixed number of
/// decimals, they never show a small value as zero.
int digitsFor(double value, const Range& range);

/// A printf format for that many digits, or for a whole number, and the unit.
std::string formatOf(int digits, const Range& range);

}  // namespace metamarch::ui
