// Launches a cloud's stages, with a warp or a thread for each item.
#include "cuda/gpu_processor.hpp"
#include "cuda/launch.cuh"

namespace metamarch::gpu {
namespace {

using cloud::Index;

/// The team of cloud/lists.hpp.
struct CloudWarp {
  static constexpr int kLanes = kWarpLanes;

  __device__ static int lane() { return laneIndex(); }
  __device__ static void sync() { __syncwarp(); }
  __device__ static void add(std::uint32_t& to, std::uint32_t value) { atomicAdd(&to, value); }

  template <class Holds>
  __device__ static Bits vote(const Holds& holds) {
    Bits bits = 0;
#pragma unroll 1
    for (int half = 0; half < 64; half += kWarpLanes)
      bits |= Bits{__ballot_sync(kAllLanes, holds(half + laneIndex()))} << half;
    return bits;
  }
};

/// Few, since a thread block keeps its shared memory until its last warp is done.
constexpr int kTeamsInBlock = 2;
constexpr int kItemsInBlock = 128;

template <class Stage>
__global__ void __launch_bounds__(kTeamsInBlock* kWarpLanes)
    cloudTeamKernel(const __grid_constant__ Stage stage, Index first, Index end) {
  followLastKernel();
  __shared__ typename Stage::Scratch scratch[kTeamsInBlock];
  CloudWarp team;
  const Index item = first + warpInGrid<kTeamsInBlock>();
  if (item < end) stage(team, scratch[warpIndex()], item);
}

template <class Stage>
__global__ void __launch_bounds__(kItemsInBlock)
    cloudItemKernel(const __grid_constant__ Stage stage, Index first, Index end) {
  followLastKernel();
  const Index item = first + threadInGrid<kItemsInBlock>();
  if (item < end) stage(item);
}

}  // namespace

void GpuProcessor::forRange(const cloud::Stage& stage, Index first, Index end) {
  constexpr const char* kAction = "find the particles' surface";
  const auto run = [&]<class Stage>(const Stage& which) {
    if constexpr (cloud::ForTeams<Stage>) {
      launchChained(kAction, cloudTeamKernel<Stage>, blocksFor(end - first, kTeamsInBlock),
                    kTeamsInBlock * kWarpLanes, queue_, which, first, end);
    } else {
      launchChained(kAction, cloudItemKernel<Stage>, blocksFor(end - first, kItemsInBlock),
                    kItemsInBlock, queue_, which, first, end);
    }
  };
  std::visit(run, stage);
}

}  // namespace metamarch::gpu
