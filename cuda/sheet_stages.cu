// Launches a sheet's stages, with a warp for each patch or a thread for each item.
#include "cuda/dual.cuh"
#include "cuda/gpu_processor.hpp"
#include "cuda/launch.cuh"

namespace metamarch::gpu {
namespace {

/// As a grid constant, a stage is not copied for each thread when a function takes its address.
template <class Stage>
__global__ void __launch_bounds__(kThreads, 8)
    teamKernel(const __grid_constant__ Stage stage, sheet::Index count) {
  followLastKernel();
  __shared__ std::uint16_t ids[kWarps][sheet::kMostInPatch];
  Warp team{ids[warpIndex()]};
  if (warpInGrid() < count) stage(team, warpInGrid());
}

/// A thread block is one warp: patches differ much in size, and a block keeps its place until its
/// last warp is done. The bound holds it to 64 registers, so that 32 share a multiprocessor.
template <class Stage>
__global__ void __launch_bounds__(32 * kWarpLanes) dualKernel(const __grid_constant__ Stage stage) {
  followLastKernel();
  runDual(stage, blockIdx.x);
}

__global__ void __launch_bounds__(32 * kWarpLanes)
    writeDualKernel(const __grid_constant__ sheet::WriteDual stage, Scouts scouts) {
  followLastKernel();
  const sheet::Index patch = scouts.patchOfBlock(stage.sheet.patches);
  if (patch != Scouts::kNoPatch) runDual(stage, patch);
}

constexpr int kItemThreads = 256;

template <class Stage>
__global__ void __launch_bounds__(kItemThreads)
    itemKernel(const __grid_constant__ Stage stage, sheet::Index count) {
  followLastKernel();
  const sheet::Index item = threadInGrid<kItemThreads>();
  if (item < count) stage(item);
}

}  // namespace

void GpuProcessor::forEach(const sheet::TeamStage& stage, std::size_t count) {
  const auto run = [&]<class Stage>(const Stage& which) {
    if constexpr (std::is_same_v<Stage, sheet::WriteDual>) {
      const Scouts scouts{static_cast<sheet::Index>(count)};
      launchChained("write the dual mesh", writeDualKernel, scouts.count() + scouts.patch_count,
                    kWarpLanes, queue_, which, scouts);
    } else if constexpr (kIsDual<Stage>) {
      launchChained("make the dual mesh", dualKernel<Stage>, static_cast<unsigned>(count),
                    kWarpLanes, queue_, which);
    } else {
      launchChained("finish the mesh", teamKernel<Stage>, blocksFor(count, kWarps), kThreads,
                    queue_, which, static_cast<sheet::Index>(count));
    }
  };
  if (count > 0) std::visit(run, stage);
}

void GpuProcessor::forEach(const sheet::ItemStage& stage, std::size_t count) {
  const auto run = [&]<class Stage>(const Stage& which) {
    launchChained("finish the mesh", itemKernel<Stage>, blocksFor(count, kItemThreads),
                  kItemThreads, queue_, which, static_cast<sheet::Index>(count));
  };
  if (count > 0) std::visit(run, stage);
}

}  // namespace metamarch::gpu
