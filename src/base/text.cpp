#include "base/text.hpp"

#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <sstream>

namespace metamarch {

std::string showNumber(double value, int digits) {
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.begin(), text.end(), value, std::chars_format::general, digits).ptr};
}

double roundToDigits(double value, int digits) {
  const std::string text = showNumber(value, digits);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

double tidy(double value, double step) {
  const double per_unit = std::pow(10.0, -std::floor(std::log10(step)));
  const double rounded = std::round(value * per_unit) / per_unit + 0.0;  // 0 in place of -0.
  return std::isfinite(rounded) ? rounded : value;
}

std::string showCount(std::uint64_t count) {
  std::string text = std::to_string(count);
  for (std::size_t at = text.size(); at > 3; at -= 3) text.insert(at - 3, 1, ',');
  return text;
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::string extensionOf(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  for (char& letter : extension) letter = std::tolower(static_cast<unsigned char>(letter));
  return extension;
}

}  // namespace metamarch
