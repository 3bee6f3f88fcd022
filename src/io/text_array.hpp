// Long arrays of numbers written as text.
#pragma once

#include <cstdint>
#include <string_view>

#include "io/bytes.hpp"
#include "metamarch/source.hpp"

namespace metamarch::io {

/// Removes `count` numbers from the front of `text`, and returns them as an array of `type`.
Bytes takeTextArray(std::string_view& text, std::uint64_t count, SampleType type);

}  // namespace metamarch::io
