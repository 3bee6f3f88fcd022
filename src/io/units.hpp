// Units of length, by the names that files give them.
#pragma once

#include <optional>
#include <string>

namespace metamarch {

/// Nothing for a name that it does not know.
std::optional<double> millimetresIn(const std::string& unit);

}  // namespace metamarch
