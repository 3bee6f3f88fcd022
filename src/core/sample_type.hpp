// From a SampleType known at run time to the C++ type.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "core/host_device.hpp"
#include "metamarch/source.hpp"

namespace metamarch {

/// IEEE 754 binary16, which is only ever read. A float holds every value exactly.
struct Half {
  std::uint16_t bits;

  Half() = default;  // So that it is no aggregate, to whose bits a number could be cast.

  METAMARCH_HD operator float() const {
#ifdef __CUDA_ARCH__
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
#else
    // Shifting lines the exponent and fraction up with a float's, and the factor corrects the
    // exponent's bias. An exponent of all ones, for infinity or NaN, stays all ones.
    const std::uint32_t magnitude = bits & 0x7FFFU;
    const float finite = std::bit_cast<float>(magnitude << 13) * 0x1p112F;
    const std::uint32_t special = magnitude >= 0x7C00 ? 0x7F800000 : 0;
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(finite) | special |
                                (bits & 0x8000U) << 16);
#endif
  }
};

/// The upper half of a float32, in which neural networks often work.
struct Bfloat {
  std::uint16_t bits;

  Bfloat() = default;

  METAMARCH_HD operator float() const {
#ifdef __CUDA_ARCH__
    return __uint_as_float(std::uint32_t{bits} << 16);
#else
    return std::bit_cast<float>(std::uint32_t{bits} << 16);
#endif
  }
};

/// A 64-bit integer. It is compared with a level as a double, and only a label uses all its bits.
template <class Integer>
struct Wide {
  Integer exact;

  Wide() = default;

  METAMARCH_HD operator double() const { return static_cast<double>(exact); }
};

/// The type in which samples of this type are compared with a level.
template <class Sample>
using ValueOf = std::conditional_t<std::is_same_v<Sample, Half> || std::is_same_v<Sample, Bfloat>,
                                   float, std::conditional_t<sizeof(Sample) == 8, double, Sample>>;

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
    case SampleType::kFloat16: return visitor(Half{});
    case SampleType::kBfloat16: return visitor(Bfloat{});
    case SampleType::kUint64: return visitor(Wide<std::uint64_t>{});
    case SampleType::kInt64: return visitor(Wide<std::int64_t>{});
    default: return visitor(double{});
  }
  // clang-format on
}

}  // namespace metamarch
