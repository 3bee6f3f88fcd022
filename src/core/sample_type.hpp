// From a SampleType known at run time to the C++ type.
#pragma once

#include <cstdint>

#include "metamarch/source.hpp"

namespace metamarch {

/// Calls `visitor` with a zero of the C++ type that `type` names.
template <class Visitor>
decltype(auto) visitSampleType(SampleType type, Visitor&& visitor) {
  // clang-format off
  switch (type) {
    case SampleType::kUint8: return visitor(std::uint8_t{});
    case SampleType::kInt8: return visitor(std::int8_t{});
    case SampleType::kUint16: return visitor(std::uint16_t{});
    case SampleType::kInt16: return visitor(std::int16_t{});
    case SampleType::kUint32: return visitor(std::uint32_t{});
    case SampleType::kInt32: return visitor(std::int32_t{});
    case SampleType::kFloat32: return visitor(float{});
    default: return visitor(double{});
  }
  // clang-format on
}

}  // namespace metamarch
