// The team of sheet/patch.hpp, as a warp.
#pragma once

#include "cuda/warp.cuh"
#include "sheet/patch.hpp"

namespace metamarch::gpu {

struct Warp {
  static constexpr int kLanes = kWarpLanes;

  std::uint16_t* ids;  ///< In shared memory, with room for the longest list that is asked for.

  __device__ static int lane() { return laneIndex(); }

  __device__ static int take(int& total, int count) {
    const int up_to_here = sumUpToLane(count);
    const int before = total + up_to_here - count;
    total += __shfl_sync(kAllLanes, up_to_here, kWarpLanes - 1);
    return before;
  }

  __device__ static std::uint64_t sum(std::uint64_t value) { return warpSum(value); }
  __device__ static bool all(bool value) { return __all_sync(kAllLanes, value); }

  template <class Word>
  __device__ static Word least(Word value) {
#pragma unroll
    for (int step = kWarpLanes / 2; step > 0; step /= 2) {
      const auto other = static_cast<Word>(__shfl_xor_sync(kAllLanes, +value, step));
      value = other < value ? other : value;
    }
    return value;
  }

  /// Each lane lists one run, or a quarter of one if they are few.
  __device__ const std::uint16_t* list(const sheet::Patch& patch, sheet::Runs runs) const {
    const bool shared = runs.end - runs.first <= kWarpLanes / 4;
    __syncwarp();
    if (const int run = runs.first + laneIndex() / (shared ? 4 : 1); run < runs.end) {
      const Bits bits = patch.runs[run];
      const int from = shared ? laneIndex() % 4 * 16 : 0;
      std::uint16_t* to = ids + patch.before[run] + countBits(bits & lowBits(from));
#pragma unroll
      for (int half = 0; half < (shared ? 32 : 64); half += 32) {
        const int first = sheet::firstIdOf(run) + from + half - 1;
        auto rest = static_cast<unsigned>(bits >> (from + half));
        for (rest &= shared ? 0xFFFF : ~0U; rest != 0; rest &= rest - 1) {
          *to++ = static_cast<std::uint16_t>(first + __ffs(rest));
        }
      }
    }
    __syncwarp();
    return ids;
  }
};

}  // namespace metamarch::gpu
