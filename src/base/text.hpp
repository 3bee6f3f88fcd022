// Numbers and file names as text.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace metamarch {

/// At most `digits` significant digits, in any locale.
std::string showNumber(double value, int digits = 6);

/// The number that showNumber shows, so that a chosen value can be typed back in exactly.
double roundToDigits(double value, int digits);

/// Rounds to the power of ten at or below `step`, so that a dragged value reads well.
double tidy(double value, double step);

/// "1,234,567"
std::string showCount(std::uint64_t count);

/// The parts between separators. An empty last part is left out.
std::vector<std::string> split(const std::string& text, char separator);

/// The extension in lower case, with its dot.
std::string extensionOf(const std::filesystem::path& path);

}  // namespace metamarch
