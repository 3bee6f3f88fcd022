// What an option's value may be. CLI11 puts the option's name before each of these messages.
#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <sstream>
#include <string>
#include <vector>

#include "base/text.hpp"

namespace metamarch {

inline constexpr double kLargestNumber = std::numeric_limits<double>::max();

/// A finite decimal number. CLI11's own conversion would let "nan" in, and read "010" as octal.
inline double parseNumber(const std::string& text, double min = -kLargestNumber,
                          double max = kLargestNumber) {
  const char* last = text.data() + text.size();
  double value = 0;
  const auto [end, error] = std::from_chars(text.data() + text.starts_with('+'), last, value);
  if (error != std::errc() || end != last || !std::isfinite(value)) {
    const bool has_comma = text.find(',') != std::string::npos;
    throw CLI::ValidationError("'" + text + "' is not a number" +
                               (has_comma ? "; write it like 1.5" : ""));
  }
  if (value < min || value > max) {
    throw CLI::ValidationError("must be from " + showNumber(min, 10) + " to " +
                               showNumber(max, 10) + ", not " + text);
  }
  return value;
}

inline int parseWholeNumber(const std::string& text, int min, int max) {
  const double value = parseNumber(text, min, max);
  if (value != std::floor(value))
    throw CLI::ValidationError("'" + text + "' is not a whole number");
  return static_cast<int>(value);
}

/// The parts of a value such as "1920x1080", of which there must be one of `counts`.
inline std::vector<std::string> partsOf(const std::string& text, char separator,
                                        const std::vector<std::size_t>& counts,
                                        const std::string& example) {
  std::vector<std::string> parts = split(text + separator, separator);
  if (std::ranges::find(counts, parts.size()) == counts.end()) {
    throw CLI::ValidationError("expected something like " + example + ", not '" + text + "'");
  }
  return parts;
}

/// The place of `text` among `words`, in any letter case.
inline std::size_t parseWord(const std::string& text, const std::vector<std::string>& words) {
  std::string list;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (CLI::ignore_case(text) == CLI::ignore_case(words[i])) return i;
    list += (i == 0 ? "" : i + 1 < words.size() ? ", " : " or ") + words[i];
  }
  throw CLI::ValidationError("must be " + list + ", not '" + text + "'");
}

// These are for Option::transform. Each leaves the value in a form that CLI11 converts exactly.

inline CLI::Validator number(double min = -kLargestNumber, double max = kLargestNumber) {
  return {[min, max](std::string& text) {
            text = (std::ostringstream() << std::hexfloat << parseNumber(text, min, max)).str();
            return std::string();
          },
          ""};
}

inline CLI::Validator wholeNumber(int min, int max = std::numeric_limits<int>::max()) {
  return {[min, max](std::string& text) {
            text = std::to_string(parseWholeNumber(text, min, max));
            return std::string();
          },
          ""};
}

/// For an enum: `words` name its values, in their order.
inline CLI::Validator oneOf(const std::vector<std::string>& words) {
  std::string description;
  for (const std::string& word : words) description += (description.empty() ? "" : "|") + word;
  return {[words](std::string& text) {
            text = std::to_string(parseWord(text, words));
            return std::string();
          },
          description};
}

template <std::size_t Size>
CLI::Validator oneOf(const std::array<const char*, Size>& words) {
  return oneOf(std::vector<std::string>(words.begin(), words.end()));
}

}  // namespace metamarch
