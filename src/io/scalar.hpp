// Numbers as binary files store them.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "metamarch/source.hpp"

namespace metamarch::io {

static_assert(std::endian::native == std::endian::little, "Readers and writers assume this");

/// What InputFile::read turns samples into: float32 for float16, and float64 for 64-bit integers.
SampleType widenedTypeOf(SampleType type);

/// Knows NumPy's names and C's in any case and spelling: "uint16", "unsigned short", "UShort".
/// "char" is signed. Plain "long" is left out, since formats disagree on its size.
std::optional<SampleType> scalarNamed(std::string_view name);

/// Reads a value at any alignment.
template <class T>
T loadAs(const char* bytes, bool big_endian) {
  if constexpr (sizeof(T) == 1) {
    return static_cast<T>(*bytes);
  } else {
    using Bits =
        std::conditional_t<sizeof(T) == 2, std::uint16_t,
                           std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;
    Bits bits = 0;
    std::memcpy(&bits, bytes, sizeof bits);
    if (big_endian) bits = static_cast<Bits>(__builtin_bswap64(bits) >> (64 - 8 * sizeof bits));
    return std::bit_cast<T>(bits);
  }
}

/// Evenly spaced numbers in memory.
struct Column {
  const char* data = nullptr;
  std::size_t stride = 0;  ///< In bytes.
  SampleType scalar = SampleType::kFloat64;
  bool big_endian = false;

  double at(std::size_t index) const;
  void copyAsDoubles(std::size_t first, std::size_t count, double* out) const;

  /// Copies the first `count` to an array of `type`, which is `scalar` or its widenedTypeOf.
  void copyAsSamples(std::size_t count, SampleType type, void* out) const;
};

}  // namespace metamarch::io
