// From text to JSON values, within the limits on size and nesting.
#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace metamarch::io {

/// Allows comments. Throws Error with the line and column, or with the key that an object repeats.
nlohmann::json parseJson(std::string_view text);

}  // namespace metamarch::io
