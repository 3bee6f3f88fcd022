// Bit counting that compiles to single instructions on both the CPU and the GPU.
#pragma once

#include <cstdint>

#include "core/host_device.hpp"

namespace metamarch {

using Bits = std::uint64_t;

METAMARCH_HD int countBits(Bits bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return __builtin_popcountll(bits);
#endif
}

/// The position of the lowest set bit. There must be one.
METAMARCH_HD int lowestBit(Bits bits) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(bits)) - 1;
#else
  return __builtin_ctzll(bits);
#endif
}

/// The lowest `count` bits set, for a count from 0 to 63.
METAMARCH_HD Bits lowBits(int count) {
  return (Bits{1} << count) - 1;
}

METAMARCH_HD bool hasBit(Bits bits, int position) {
  return (bits >> position & 1) != 0;
}

}  // namespace metamarch
