// Long arrays of numbers written as text.
#pragma once

#include <cstdint>
#include <string_view>

#include "io/bytes.hpp"
#include "metamarch/source.hpp"

namespace metamarch::io {

/// The type that numbers of this type are kept in when they come from text.
inline SampleType parsedTypeOf(SampleType type) {
  return type == SampleType::kFloat16 || type == SampleType::kBfloat16 ? SampleType::kFloat32
                                                                       : type;
}

/// Removes `count` numbers from the front of `text`, and returns them as an array of `type`, which
/// must be its own parsedTypeOf.
Bytes takeTextArray(std::string_view& text, std::uint64_t count, SampleType type);

}  // namespace metamarch::io
