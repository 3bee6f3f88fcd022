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

/// A SampleType, or one of the two types that are always converted on reading.
enum class Scalar {
  // clang-format off
  kUint8, kInt8, kUint16, kInt16, kUint32, kInt32, kFloat32, kFloat64, kFloat16,
  kUint64, kInt64,
  // clang-format on
};

Scalar scalarOf(SampleType type);

/// The type that a copy of a volume of these is kept in.
SampleType sampleTypeOf(Scalar scalar);

std::size_t sizeOf(Scalar scalar);

/// Knows NumPy's names and C's in any case and spelling: "uint16", "unsigned short", "UShort".
/// "char" is signed. Plain "long" is left out, since formats disagree on its size.
std::optional<Scalar> scalarNamed(std::string_view name);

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
  Scalar scalar = Scalar::kFloat64;
  bool big_endian = false;

  double at(std::size_t index) const;
  void copyAsDoubles(std::size_t first, std::size_t count, double* out) const;

  /// Copies the first `count` to an array of sampleTypeOf(scalar).
  void copyAsSamples(std::size_t count, void* out) const;
};

}  // namespace metamarch::io
