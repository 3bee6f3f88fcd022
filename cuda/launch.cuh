// The ways to launch a kernel.
#pragma once

#include <algorithm>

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

/// Chains a kernel. It reports its own error, and never one left over from the caller's code.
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

/// The same for a kernel with a SlotWalk, with as many warps as the GPU can hold at once.
template <int Warps = kWarps, class Kernel, class... Arguments>
void launchOverSlots(const char* action, Kernel kernel, const Run& run, Turn turn,
                     const Arguments&... arguments) {
  constexpr int kLanes = Warps * kWarpLanes;
  const unsigned resident = residentBlocks(reinterpret_cast<const void*>(kernel), kLanes);
  const unsigned blocks =
      std::min(resident * run.multiprocessors, blocksFor(run.surface.capacity, Warps * turn.count));
  launchChained(action, kernel, blocks, kLanes, run, run.setting, run.surface, arguments...);
}

}  // namespace metamarch::gpu
