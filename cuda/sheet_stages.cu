// Launches a sheet's stages, with a warp for each patch or a thread for each item.
#include "cuda/dual.cuh"
#include "cuda/gpu_processor.hpp"

namespace metamarch::gpu {
namespace {

/// cuda/dual.cuh has its own, for the dual method's stages.
template <class Stage>
__device__ __forceinline__ void runTeam(const Stage& stage, sheet::Index index) {
  __shared__ std::uint16_t ids[kWarps][sheet::kMostInPatch];
  Warp team{ids[warpIndex()]};
  stage(team, index);
}

using gpu::runTeam;

/// At most 64 registers, so that 32 warps fit on a multiprocessor and hide each other's lookups.
constexpr int kResidentBlocks = 8;

/// As a grid constant, the stage is not copied for each thread when a function takes its address.
template <class Stage>
__global__ void __launch_bounds__(kThreads, kResidentBlocks)
    teamKernel(const __grid_constant__ Stage stage, sheet::Index count) {
  if (warpInGrid() < count) runTeam(stage, warpInGrid());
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
