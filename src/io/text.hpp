// Lines, words and numbers in text, in whatever way it was saved, and whatever the locale.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes.hpp"
#include "metamarch/error.hpp"
#include "metamarch/types.hpp"

namespace metamarch::io {

/// Drops a byte-order mark, and turns the UTF-16 that one announces into UTF-8. Throws Error for
/// UTF-16 that is damaged or has no mark.
Bytes decodeText(const Bytes& bytes);

/// Counts NUL and Ctrl-Z, with which some programs pad their files.
inline bool isSpace(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r') || c == '\0' || c == '\x1a';
}

inline bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

std::string_view trim(std::string_view text);
std::string lowerCase(std::string_view text);

/// Only the letters and digits, in lower case: "Points:0" gives "points0".
std::string keyOf(std::string_view text);

/// Whether `word` is in a list separated by spaces.
bool isOneOf(std::string_view word, std::string_view list);

/// Removes and returns the first word, which is empty if there is none.
std::string_view takeWord(std::string_view& text);

/// Splits at white space, and at any of `separators`. Throws Error past kMaxColumns words.
std::vector<std::string_view> splitWords(std::string_view text, std::string_view separators = "");

/// Removes and returns the number at the front of the text. Takes Fortran's exponents too.
std::optional<double> takeNumber(std::string_view& text);

/// The whole text as a number.
std::optional<double> toNumber(std::string_view text);

/// The whole text as an integer. Throws Error, naming `what`, if it is not one.
std::int64_t parseInteger(std::string_view text, std::string_view what);

/// Likewise, and it must not be negative.
std::uint64_t parseCount(std::string_view text, std::string_view what);

/// Exactly `count` numbers. Throws Error, naming `what`.
std::vector<double> parseNumbers(std::string_view text, std::size_t count, std::string_view what);

/// "#ff5533" or "#f53", with or without the sign.
std::optional<Color> toColor(std::string_view text);

/// "#ff5533"
std::string showColor(Color color);

/// Walks through lines that end in LF, CRLF or CR.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  /// The next line, without its end.
  std::optional<std::string_view> next();

  /// The next line that is not blank, trimmed.
  std::optional<std::string_view> nextFilled();

  std::string_view rest() const { return rest_; }

  /// Of the last line that was returned, from 1.
  std::size_t number() const { return number_; }

  /// Throws Error, naming that line.
  [[noreturn]] void fail(const std::string& message,
                         const std::vector<Remedy>& remedies = {}) const;

 private:
  std::string_view rest_;
  std::size_t number_ = 0;
};

}  // namespace metamarch::io
