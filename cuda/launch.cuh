// The ways to launch a kernel.
#pragma once

#include <algorithm>
#include <cmath>

#include "cuda/stages.hpp"
#include "cuda/warp.cuh"

namespace metamarch::gpu {

constexpr unsigned blocksFor(std::uint64_t items, unsigned per_block) {
  return static_cast<unsigned>((items + per_block - 1) / per_block);
}

/// Once every thread block has called this or ended, a chained kernel may start.
__device__ __forceinline__ void releaseNextKernel() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

/// A kernel that is *chained* may start before the one ahead of it in the stream has ended, which
/// hides the few microseconds that a launch takes (programmatic dependent launch, from sm_90 on).
/// It must call this before it touches global memory.
__device__ __forceinline__ void followLastKernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
  releaseNextKernel();
}

/// It reports its own error, and never one left over from the caller's code.
template <class... Parameters, class... Arguments>
void launchChained(const char* action, void (*kernel)(Parameters...), dim3 blocks, int threads,
                   const Queue& queue, const Arguments&... arguments) {
  cudaLaunchAttribute chained{};
  chained.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  chained.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{blocks,       dim3(threads), 0,
                                  queue.stream, &chained,      queue.chains ? 1U : 0U};
  check(cudaLaunchKernelEx(&config, kernel, arguments...), action);
}

/// The same for a kernel that is not chained.
template <class Kernel, class... Arguments>
void launch(const char* action, Kernel kernel, dim3 blocks, int threads, cudaStream_t stream,
            const Arguments&... arguments) {
  launchChained(action, kernel, blocks, threads, Queue{stream, 0, false, nullptr}, arguments...);
}

/// Chains kernel(setting, surface, arguments...) with a warp for each of this turn's blocks.
template <class Kernel, class... Arguments>
void launchOverBlocks(const char* action, Kernel kernel, const Run& run, Turn turn,
                      const Arguments&... arguments) {
  launchChained(action, kernel, blocksFor(run.setting.lattice.blockCount(), kWarps * turn.count),
                kThreads, run, run.setting, run.surface, arguments...);
}

/// The same for a kernel whose warps stride over the slots. The host does not know how many there
/// are. It takes 32 warps to fill a multiprocessor, and several times that to even out their loads.
/// But those with no slot take time too, so in between a grid gets about as many as its surface is
/// likely to have bricks.
template <int Warps = kWarps, class Kernel, class... Arguments>
void launchOverSlots(const char* action, Kernel kernel, const Run& run, Turn turn,
                     const Arguments&... arguments) {
  const double side = std::cbrt(run.setting.lattice.blockCount());
  const auto likely = static_cast<unsigned>(
      std::clamp(64 * side * side, 32.0 * run.multiprocessors, 384.0 * run.multiprocessors));
  launchChained(
      action, kernel,
      std::min(blocksFor(likely, Warps), blocksFor(run.surface.capacity, Warps * turn.count)),
      Warps * kWarpLanes, run, run.setting, run.surface, arguments...);
}

}  // namespace metamarch::gpu
