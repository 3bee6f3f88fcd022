// The unit of work in every stage is a warp. These are its place in the grid and its collectives.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "cuda/surface.hpp"

namespace metamarch::gpu {

inline constexpr int kWarpLanes = 32;
inline constexpr unsigned kAllLanes = 0xFFFFFFFF;
inline constexpr int kWarps = 4;  ///< In a thread block.
inline constexpr int kThreads = kWarps * kWarpLanes;

/// How many thread blocks of one warp a multiprocessor can hold, or fewer.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
inline constexpr int kResidentLoneWarps = 32;
#else
inline constexpr int kResidentLoneWarps = 16;
#endif

/// How many thread blocks it holds of a lean kernel, which has 48 registers to a thread.
#if __CUDA_ARCH__ == 750
inline constexpr int kResidentLeanBlocks = 8;
#else
inline constexpr int kResidentLeanBlocks = 10;
#endif

__device__ __forceinline__ int laneIndex() {
  return threadIdx.x % kWarpLanes;
}
template <int Warps = kWarps>
__device__ __forceinline__ int warpIndex() {
  return Warps == 1 ? 0 : threadIdx.x / kWarpLanes;
}
template <int Threads = kThreads>
__device__ __forceinline__ std::uint32_t threadInGrid() {
  return blockIdx.x * Threads + threadIdx.x;
}
template <int Warps = kWarps>
__device__ __forceinline__ std::uint32_t warpInGrid() {
  return blockIdx.x * Warps + warpIndex<Warps>();
}
template <int Warps = kWarps>
__device__ __forceinline__ std::uint32_t warpsInGrid() {
  return gridDim.x * Warps;
}

/// For a value that all lanes share. It lets the compiler see that, so that branches on it need no
/// code to part the lanes and join them again.
template <class Number>
__device__ __forceinline__ Number sameInWarp(Number value) {
  return __shfl_sync(kAllLanes, value, 0);
}

/// This warp's element of an array in shared memory. All lanes call it. Its address goes through
/// the shuffle, so the compiler keeps it in a register and does not work it out for each use.
template <class Item, int Warps>
__device__ __forceinline__ Item& ofThisWarp(Item (&items)[Warps]) {
  const auto address =
      static_cast<std::uint32_t>(__cvta_generic_to_shared(&items[warpIndex<Warps>()]));
  return *static_cast<Item*>(__cvta_shared_to_generic(sameInWarp(address)));
}

/// How many of the lanes before this one voted yes.
__device__ __forceinline__ int votesBefore(unsigned ballot) {
  return __popc(ballot & ((1U << laneIndex()) - 1));
}

template <class Number>
__device__ __forceinline__ Number warpSum(Number value) {
#pragma unroll
  for (int step = kWarpLanes / 2; step > 0; step /= 2) {
    value += __shfl_xor_sync(kAllLanes, value, step);
  }
  return value;
}

/// The sum over this lane and those before it, within groups of `Lanes`.
template <int Lanes = kWarpLanes>
__device__ __forceinline__ int sumUpToLane(int value) {
#pragma unroll
  for (int step = 1; step < Lanes; step *= 2) {
    // Unlike __shfl_up_sync, the instruction also says whether there is a lane that far back.
    asm volatile(
        "{ .reg .b32 other; .reg .pred found;"
        "  shfl.sync.up.b32 other|found, %0, %1, %2, -1;"
        "  @found add.s32 %0, %0, other; }"
        : "+r"(value)
        : "r"(step), "n"((kWarpLanes - Lanes) << 8));
  }
  return value;
}

__device__ __forceinline__ unsigned warpOr(unsigned bits) {
#if __CUDA_ARCH__ >= 800
  return __reduce_or_sync(kAllLanes, bits);
#else
  for (int step = kWarpLanes / 2; step > 0; step /= 2)
    bits |= __shfl_xor_sync(kAllLanes, bits, step);
  return bits;
#endif
}
__device__ __forceinline__ Bits warpOr(Bits bits) {
  return Bits{warpOr(static_cast<unsigned>(bits >> 32))} << 32 |
         warpOr(static_cast<unsigned>(bits));
}

/// Transposes square matrices whose items have `Width` bits. Each lane holds a row, so 32 / Width
/// lanes hold a matrix. Each step swaps the two quarters that are off the diagonal.
template <int Width>
__device__ __forceinline__ std::uint32_t transpose(std::uint32_t row) {
#pragma unroll
  for (int bits = 16; bits >= Width; bits /= 2) {
    const std::uint32_t low = ~0U / ((1U << bits) + 1);  // 0x0000FFFF, 0x00FF00FF, ...
    const bool upper = (laneIndex() & bits / Width) != 0;
    const std::uint32_t other = __shfl_xor_sync(kAllLanes, row, bits / Width);
    const std::uint32_t kept = upper ? ~low : low;
    row = (row & kept) | (__funnelshift_l(other, other, upper ? 32 - bits : bits) & ~kept);
  }
  return row;
}

/// There must be one.
__device__ __forceinline__ int highestBit(unsigned bits) {
  return 31 - __clz(static_cast<int>(bits));
}

/// For each byte, the positions of its set bits.
struct BitPositions {
  std::uint8_t of[256][8] = {};

  constexpr BitPositions() {
    for (int byte = 0; byte < 256; ++byte) {
      for (int bit = 0, n = 0; bit < 8; ++bit) {
        if ((byte >> bit & 1) != 0) of[byte][n++] = bit;
      }
    }
  }
};
static __device__ const BitPositions kBitPositions;

/// The position of set bit number `n`, counting from 0.
template <class Word>
__device__ __forceinline__ int nthBit(Word bits, unsigned n) {
  unsigned position = 0;
#pragma unroll
  for (int width = 4 * sizeof(Word); width >= 8; width /= 2) {
    const unsigned below = __popc(static_cast<unsigned>(bits) << (32 - width));
    if (n >= below) {
      n -= below;
      bits >>= width;
      position += width;
    }
  }
  return position + __ldg(&kBitPositions.of[0][0] + (static_cast<unsigned>(bits) % 256 * 8 + n));
}

}  // namespace metamarch::gpu
