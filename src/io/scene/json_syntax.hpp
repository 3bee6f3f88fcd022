// From text to JSON values, within the limits on size and nesting.
#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace metamarch::io {

/// Allows comments. Throws Error with the line and column, or with the key that an object repeats.
nlohmann::json parseJson(std::string_view text);

/// The line of each of these places, such as "elements[3].radius", in valid JSON whose keys may be
/// in any case. For one that the text lacks, it is that of the nearest place round it.
std::vector<std::size_t> linesOf(std::string_view text, std::span<const std::string> places);

}  // namespace metamarch::io
