#include "app/ui/numbers.hpp"

#include <muParser.h>

#include <algorithm>
#include <cmath>

namespace metamarch::ui {
namespace {

constexpr const char* kDigits = "0123456789";

std::string trimmed(const std::string& text) {
  const std::size_t first = text.find_first_not_of(' ');
  return first == std::string::npos ? ""
                                    : text.substr(first, text.find_last_not_of(' ') + 1 - first);
}

std::string withoutCommas(const std::string& text, bool whole) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t end = std::min(text.find_first_not_of(kDigits, at + 1), text.size());
    if (text[at] != ',') {
      result += text[at];
    } else if (end != at + 4 || result.empty() || result == "0" || result == "-0") {
      result += '.';
    } else if (!whole) {
      return {};  // 1,250 could be meant either way.
    }
  }
  return result;
}

}  // namespace

std::optional<double> readNumber(std::string text, const Range& range) {
  text = trimmed(text);
  const std::string unit = trimmed(range.unit);
  if (text.ends_with(unit)) text.resize(text.size() - unit.size());
  try {
    mu::Parser parser;
    parser.SetExpr(withoutCommas(text, range.whole));
    const double value = range.whole ? std::round(parser.Eval()) : parser.Eval();
    if (std::isfinite(value) && value >= range.min && value <= range.max) return value + 0.0;
  } catch (const mu::ParserError&) {
    return std::nullopt;
  }
  return std::nullopt;
}

int digitsFor(double value, const Range& range) {
  const double finest = range.per_pixel > 0 ? std::min(range.per_pixel, 0.01) : 0.01;
  const double digits =
      std::floor(std::log10(std::abs(value))) - std::floor(std::log10(finest)) + 1;
  return static_cast<int>(std::clamp(digits, 4.0, 15.0));
}

std::string formatOf(int digits, const Range& range) {
  std::string format = range.whole ? "%.0f" : "%." + std::to_string(digits) + 'g';
  for (const char letter : range.shows_unit ? range.unit : "")
    format.append(letter == '%' ? 2 : 1, letter);
  return format;
}

}  // namespace metamarch::ui
