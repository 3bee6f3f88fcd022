#include "io/text.hpp"

#include <utf8.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "io/failure.hpp"
#include "io/limits.hpp"
#include "io/scalar.hpp"

namespace metamarch::io {
namespace {

std::string fromUtf16(std::string_view bytes, bool big_endian) {
  if (bytes.size() % 2 != 0) fail("truncated: the UTF-16 text stops in the middle of a character");
  std::u16string units(bytes.size() / 2, u'\0');
  for (std::size_t i = 0; i < units.size(); ++i) {
    units[i] = loadAs<char16_t>(&bytes[2 * i], big_endian);
  }
  try {
    return utf8::utf16to8(units);
  } catch (const utf8::exception&) {
    fail("the UTF-16 text is damaged: it has half of a surrogate pair");
  }
}

/// NUL counts as a space, for the sake of padded files. In text of wider characters it stands
/// before every digit, so that "12" would be read as 1 and 2.
void refuseWideText(std::string_view text) {
  const std::string_view start = text.substr(0, 65536);
  const auto splits_number = [](char first, char second) { return first == 0 && isDigit(second); };
  if (std::ranges::adjacent_find(start, splits_number) == start.end()) return;
  fail("there are NUL bytes in the text; save it as UTF-8, or as UTF-16 with a byte-order mark");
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
  const std::string_view raw = bytes.view();
  const bool big_endian = raw.starts_with("\xfe\xff");
  Bytes text = big_endian || raw.starts_with("\xff\xfe")
                   ? Bytes(fromUtf16(raw.substr(2), big_endian))
                   : bytes.from(raw.starts_with("\xef\xbb\xbf") ? 3 : 0);
  refuseWideText(text.view());
  return text;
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

std::string showColor(Color color) {
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string text = "#";
  for (const int channel : {color.r, color.g, color.b})
    text += {kHex[channel / 16], kHex[channel % 16]};
  return text;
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

void Lines::fail(const std::string& message, const std::vector<Remedy>& remedies) const {
  io::fail("line " + std::to_string(number_) + ": " + message, remedies);
}

}  // namespace metamarch::io
