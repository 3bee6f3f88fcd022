// Launches a sheet's stages, with a warp for each patch or a thread for each item.
#include "cuda/gpu_processor.hpp"
#include "cuda/warp.cuh"

namespace metamarch::gpu {
namespace {

/// The team of sheet/patch.hpp.
struct Warp {
  static constexpr int kLanes = kWarpLanes;

  // Both in shared memory.
  std::uint16_t* ids;
  sheet::Index* sides;

  __device__ static int lane() { return laneIndex(); }

  __device__ static int take(int& total, int count) {
    int up_to_here = count;
#pragma unroll
    for (int step = 1; step < kWarpLanes; step *= 2) {
      const int below = __shfl_up_sync(kAllLanes, up_to_here, step);
      if (laneIndex() >= step) up_to_here += below;
    }
    const int before = total + up_to_here - count;
    total += __shfl_sync(kAllLanes, up_to_here, kWarpLanes - 1);
    return before;
  }

  __device__ static std::uint64_t sum(std::uint64_t value) {
    return warpSum(value);
  }
  __device__ static bool all(bool value) {
    return __all_sync(kAllLanes, value);
  }

  template <class Word>
  __device__ static Word least(Word value) {
#pragma unroll
    for (int step = kWarpLanes / 2; step > 0; step /= 2) {
      const auto other = static_cast<Word>(__shfl_xor_sync(kAllLanes, +value, step));
      value = other < value ? other : value;
    }
    return value;
  }

  template <class ValueOfSide>
  __device__ const sheet::Index* bySide(int count, const ValueOfSide& value_of) const {
    if (laneIndex() < count) sides[laneIndex()] = value_of(laneIndex());
    __syncwarp();
    return sides;
  }

  /// Each lane lists one run.
  __device__ const std::uint16_t* list(const sheet::Patch& patch, sheet::Runs runs) const {
    __syncwarp();
    if (const int run = runs.first + laneIndex(); run < runs.end) {
      std::uint16_t* to = ids + patch.before[run];
      const Bits bits = patch.runs[run];
#pragma unroll
      for (int half = 0; half < 64; half += 32) {
        const int first = sheet::firstIdOf(run) + half - 1;
        for (auto rest = static_cast<unsigned>(bits >> half); rest != 0; rest &= rest - 1) {
          *to++ = static_cast<std::uint16_t>(first + __ffs(rest));
        }
      }
    }
    __syncwarp();
    return ids;
  }
};

/// At most 64 registers, so that 32 warps fit on a multiprocessor and hide each other's lookups.
constexpr int kResidentBlocks = 8;

/// As a grid constant, the stage is not copied for each thread when a function takes its address.
template <class Stage>
__global__ void __launch_bounds__(kThreads, kResidentBlocks)
    teamKernel(const __grid_constant__ Stage stage, sheet::Index count) {
  __shared__ std::uint16_t ids[kWarps][sheet::kMostInPatch];
  __shared__ sheet::Index sides[kWarps][sheet::kSides];
  Warp team{ids[warpIndex()], sides[warpIndex()]};
  if (warpInGrid() < count) stage(team, warpInGrid());
}

constexpr int kItemThreads = 256;

template <class Stage>
__global__ void __launch_bounds__(kItemThreads)
    itemKernel(const __grid_constant__ Stage stage, sheet::Index count) {
  const sheet::Index item = blockIdx.x * kItemThreads + threadIdx.x;
  if (item < count) stage(item);
}

}  // namespace

void GpuProcessor::forEach(const sheet::TeamStage& stage, std::size_t count) {
  const auto run = [&]<class Stage>(const Stage& which) {
    launch("finish the mesh", teamKernel<Stage>, blocksFor(count, kWarps), kThreads, stream_, which,
           static_cast<sheet::Index>(count));
  };
  if (count > 0) std::visit(run, stage);
}

void GpuProcessor::forEach(const sheet::ItemStage& stage, std::size_t count) {
  const auto run = [&]<class Stage>(const Stage& which) {
    launch("finish the mesh", itemKernel<Stage>, blocksFor(count, kItemThreads), kItemThreads,
           stream_, which, static_cast<sheet::Index>(count));
  };
  if (count > 0) std::visit(run, stage);
}

}  // namespace metamarch::gpu
