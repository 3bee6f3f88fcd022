// The unit of work in every stage is a warp. These are its collectives, and the ways to launch it.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>

#include "cuda/runtime.hpp"
#include "cuda/stages.hpp"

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

__device__ __forceinline__ int laneIndex() {
  return threadIdx.x % kWarpLanes;
}
template <int Warps = kWarps>
__device__ __forceinline__ int warpIndex() {
  return Warps == 1 ? 0 : threadIdx.x / kWarpLanes;
}
template <int Warps = kWarps>
__device__ __forceinline__ std::uint32_t warpInGrid() {
  return blockIdx.x * Warps + warpIndex<Warps>();
}

/// For a value that all lanes share. It lets the compiler see that, so that branches on it need no
/// code to part the lanes and join them again.
template <class Number>
__device__ __forceinline__ Number sameInWarp(Number value) {
  return __shfl_sync(kAllLanes, value, 0);
}

/// The first block or slot that this warp takes, and the step to its next.
template <int Warps = kWarps>
__device__ __forceinline__ std::uint32_t firstItem(Turn turn) {
  return warpInGrid<Warps>() * turn.count + turn.index;
}
template <int Warps = kWarps>
__device__ __forceinline__ std::uint32_t itemStride(Turn turn) {
  return gridDim.x * Warps * turn.count;
}

/// How many of the lanes before this one voted yes.
__device__ __forceinline__ int votesBefore(unsigned ballot) {
  return __popc(ballot & ((1U << laneIndex()) - 1));
}

/// The sum over the lanes that differ from this one only in bit `lowest` of their index and above.
template <class Number>
__device__ __forceinline__ Number warpSum(Number value, int lowest = 1) {
#pragma unroll
  for (int step = kWarpLanes / 2; step >= lowest; step /= 2) {
    value += __shfl_xor_sync(kAllLanes, value, step);
  }
  return value;
}

__device__ __forceinline__ Bits warpOr(Bits bits) {
#if __CUDA_ARCH__ >= 800
  return Bits{__reduce_or_sync(kAllLanes, static_cast<unsigned>(bits >> 32))} << 32 |
         __reduce_or_sync(kAllLanes, static_cast<unsigned>(bits));
#else
  for (int step = kWarpLanes / 2; step > 0; step /= 2)
    bits |= __shfl_xor_sync(kAllLanes, bits, step);
  return bits;
#endif
}

/// The position of set bit number `n`, counting from 0.
__device__ __forceinline__ int nthBit(Bits bits, int n) {
  const int in_low_half = __popc(static_cast<unsigned>(bits));
  int position = n < in_low_half ? 0 : 32;
  auto word = static_cast<unsigned>(bits >> position);
  if (position != 0) n -= in_low_half;
#pragma unroll
  for (int width = 16; width > 0; width /= 2) {
    const int below = __popc(word & ((1U << width) - 1));
    if (n >= below) {
      n -= below;
      word >>= width;
      position += width;
    }
  }
  return position;
}

constexpr unsigned blocksFor(std::uint64_t items, unsigned per_block) {
  return static_cast<unsigned>((items + per_block - 1) / per_block);
}

/// A launch that returns its own error, and never one left over from the caller's code.
template <class... Parameters, class... Arguments>
void launch(const char* action, void (*kernel)(Parameters...), dim3 blocks, int threads,
            cudaStream_t stream, const Arguments&... arguments) {
  const cudaLaunchConfig_t config{blocks, dim3(threads), 0, stream, nullptr, 0};
  check(cudaLaunchKernelEx(&config, kernel, arguments...), action);
}

/// Launches kernel(setting, surface, arguments...) with a warp for each of this turn's blocks.
template <class Kernel, class... Arguments>
void launchOverBlocks(const char* action, Kernel kernel, const Run& run, Turn turn,
                      const Arguments&... arguments) {
  launch(action, kernel, blocksFor(run.setting.lattice.blockCount(), kWarps * turn.count), kThreads,
         run.stream, run.setting, run.surface, arguments...);
}

/// The same for a kernel whose warps stride over the slots. The host does not know how many there
/// are, so it starts several times as many warps as fit on the GPU, which evens out their loads.
template <int Warps = kWarps, class Kernel, class... Arguments>
void launchOverSlots(const char* action, Kernel kernel, const Run& run, Turn turn,
                     const Arguments&... arguments) {
  // On an H100, generating gyroid 512 took 0.31, 0.30, 0.28 and 0.26 ms with 1, 2, 4 and 8.
  constexpr int kWaves = 8;
  int resident = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, Warps * kWarpLanes, 0),
        action);
  const unsigned blocks = std::min<unsigned>(blocksFor(run.surface.capacity, Warps * turn.count),
                                             kWaves * resident * run.multiprocessors);
  launch(action, kernel, blocks, Warps * kWarpLanes, run.stream, run.setting, run.surface,
         arguments...);
}

}  // namespace metamarch::gpu
