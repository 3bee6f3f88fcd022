#include "io/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "io/failure.hpp"
#include "io/limits.hpp"
#include "io/scalar.hpp"

namespace metamarch::io {
namespace {

void appendUtf8(std::string& text, std::uint32_t code) {
  const int followers = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  constexpr std::uint32_t kLeads[] = {0, 0xc0, 0xe0, 0xf0};
  text += static_cast<char>(kLeads[followers] | code >> (6 * followers));
  for (int i = followers - 1; i >= 0; --i) {
    text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3f));
  }
}

std::string fromUtf16(std::string_view units, bool big_endian) {
  std::string text;
  for (std::size_t at = 0; at + 2 <= units.size(); at += 2) {
    std::uint32_t code = loadAs<std::uint16_t>(&units[at], big_endian);
    if ((code & 0xfc00) == 0xd800 && at + 4 <= units.size()) {
      at += 2;
      code = 0x10000 + ((code & 0x3ff) << 10) +
             (loadAs<std::uint16_t>(&units[at], big_endian) & 0x3ff);
    }
    appendUtf8(text, code);
  }
  return text;
}

/// The length of an exponent that from_chars does not know: "D-03", or the "-103" that Fortran
/// writes when three digits leave no room for the letter.
std::size_t fortranExponentLength(std::string_view text) {
  std::size_t at = text.starts_with('D') || text.starts_with('d');
  const bool lettered = at == 1;
  if (at < text.size() && (text[at] == '-' || text[at] == '+')) ++at;
  const std::size_t digits_start = at;
  while (at < text.size() && isDigit(text[at])) ++at;
  const std::size_t digits = at - digits_start;
  const bool ends = at == text.size() || isSpace(text[at]);
  return (lettered ? digits > 0 : digits == 3 && ends) ? at : 0;
}

}  // namespace

Bytes decodeText(const Bytes& bytes) {
  const std::string_view text = bytes.view();
  if (text.starts_with("\xef\xbb\xbf")) return bytes.from(3);
  if (text.starts_with("\xff\xfe")) return Bytes(fromUtf16(text.substr(2), false));
  if (text.starts_with("\xfe\xff")) return Bytes(fromUtf16(text.substr(2), true));
  if (text.size() >= 4 && (text[0] == 0) != (text[1] == 0) && (text[0] == 0) == (text[2] == 0) &&
      (text[1] == 0) == (text[3] == 0)) {
    return Bytes(fromUtf16(text, text[0] == 0));
  }
  return bytes;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && isSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && isSpace(text.back())) text.remove_suffix(1);
  return text;
}

std::string lowerCase(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return result;
}

std::string keyOf(std::string_view text) {
  std::string key = lowerCase(text);
  std::erase_if(key, [](char c) { return !isDigit(c) && (c < 'a' || c > 'z'); });
  return key;
}

bool isOneOf(std::string_view word, std::string_view list) {
  while (!list.empty()) {
    if (takeWord(list) == word) return true;
  }
  return false;
}

std::string_view takeWord(std::string_view& text) {
  const auto first = std::find_if_not(text.begin(), text.end(), isSpace);
  const auto last = std::find_if(first, text.end(), isSpace);
  text = {last, text.end()};
  return {first, last};
}

std::vector<std::string_view> splitWords(std::string_view text, std::string_view separators) {
  const auto separates = [&](char c) {
    return isSpace(c) || std::find(separators.begin(), separators.end(), c) != separators.end();
  };
  std::vector<std::string_view> words;
  for (auto at = text.begin(); (at = std::find_if_not(at, text.end(), separates)) != text.end();) {
    const auto last = std::find_if(at, text.end(), separates);
    words.emplace_back(at, last);
    checkLimit(words.size(), kMaxColumns, "words on a line");
    at = last;
  }
  return words;
}

std::optional<double> takeNumber(std::string_view& text) {
  const char* first = text.data() + (text.starts_with('+') && !text.starts_with("+-"));
  const char* last = text.data() + text.size();
  double value = 0;
  const auto [end, error] = std::from_chars(first, last, value);
  if (error == std::errc::invalid_argument) return std::nullopt;
  const std::string_view digits(first, end);
  text = {end, last};
  if (error == std::errc::result_out_of_range) {
    const bool tiny = digits.find('-', 1) != std::string_view::npos;
    return std::copysign(tiny ? 0 : std::numeric_limits<double>::infinity(),
                         digits.front() == '-' ? -1 : 1);
  }
  if (text.empty() || isSpace(text.front())) return value;
  const std::size_t length = fortranExponentLength(text);
  if (length == 0 || digits.find('.') == std::string_view::npos) return value;
  const std::size_t letter = text.front() == 'D' || text.front() == 'd';
  const std::string spelled =
      std::string(digits) + 'e' + std::string(text.substr(letter, length - letter));
  text.remove_prefix(length);
  return toNumber(spelled);
}

std::optional<double> toNumber(std::string_view text) {
  const std::optional<double> value = takeNumber(text);
  return text.empty() ? value : std::nullopt;
}

std::int64_t parseInteger(std::string_view text, std::string_view what) {
  const std::optional<double> value = toNumber(trim(text));
  if (!value || *value != std::floor(*value) || std::abs(*value) > 0x1p53) {
    fail(std::string(what) + " should be a whole number, not " + quote(text));
  }
  return static_cast<std::int64_t>(*value);
}

std::uint64_t parseCount(std::string_view text, std::string_view what) {
  const std::int64_t value = parseInteger(text, what);
  if (value < 0) fail(std::string(what) + " is negative: " + quote(text));
  return static_cast<std::uint64_t>(value);
}

std::vector<double> parseNumbers(std::string_view text, std::size_t count, std::string_view what) {
  const std::vector<std::string_view> words = splitWords(text, "(,)");
  std::vector<double> numbers;
  for (const std::string_view word : words) {
    if (const std::optional<double> number = toNumber(word)) numbers.push_back(*number);
  }
  if (words.size() != count || numbers.size() != count) {
    fail(std::string(what) + " should be " + std::to_string(count) +
         (count == 1 ? " number, not " : " numbers, not ") + quote(trim(text)));
  }
  return numbers;
}

std::optional<Color> toColor(std::string_view text) {
  text = trim(text);
  if (text.starts_with('#')) text.remove_prefix(1);
  std::uint32_t bits = 0;
  const char* last = text.data() + text.size();
  if ((text.size() != 3 && text.size() != 6) ||
      std::from_chars(text.data(), last, bits, 16).ptr != last) {
    return std::nullopt;
  }
  const auto channel = [&](int place) {
    return static_cast<std::uint8_t>(text.size() == 3 ? (bits >> (4 * place) & 0xf) * 0x11
                                                      : bits >> (8 * place));
  };
  return Color{channel(2), channel(1), channel(0)};
}

std::optional<std::string_view> Lines::next() {
  if (rest_.empty()) return std::nullopt;
  const auto end =
      std::find_if(rest_.begin(), rest_.end(), [](char c) { return c == '\n' || c == '\r'; });
  const std::string_view line(rest_.begin(), end);
  rest_.remove_prefix(line.size());
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : !rest_.empty());
  ++number_;
  return line;
}

std::optional<std::string_view> Lines::nextFilled() {
  while (const std::optional<std::string_view> line = next()) {
    if (!trim(*line).empty()) return trim(*line);
  }
  return std::nullopt;
}

void Lines::fail(const std::string& message) const {
  io::fail("line " + std::to_string(number_) + ": " + message);
}

}  // namespace metamarch::io
