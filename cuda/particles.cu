#include <cub/block/block_reduce.cuh>

#include "cuda/launch.cuh"
#include "cuda/particles.hpp"

namespace metamarch::gpu {
namespace {

constexpr int kParticleThreads = 512;

struct Merge {
  __device__ ParticleExtent operator()(const ParticleExtent& a, const ParticleExtent& b) const {
    return a.merged(b);
  }
};

/// The results of a first pass, to be merged by a second.
struct PartialExtents {
  const ParticleExtent* parts;
  std::uint32_t count;

  __device__ ParticleExtent extent(std::uint32_t index) const { return parts[index]; }
};

template <class Items>
__global__ void extentKernel(Items items, ParticleExtent* results) {
  using Reduce = cub::BlockReduce<ParticleExtent, kParticleThreads>;
  __shared__ typename Reduce::TempStorage storage;
  ParticleExtent extent;
  for (std::uint32_t i = threadInGrid<kParticleThreads>(); i < items.count;
       i += gridDim.x * kParticleThreads) {
    extent = extent.merged(items.extent(i));
  }
  extent = Reduce(storage).Reduce(extent, Merge{});
  if (threadIdx.x == 0) results[blockIdx.x] = extent;
}

__global__ void ballsKernel(ParticleSource particles, Ball* balls) {
  const std::uint32_t i = threadInGrid<kParticleThreads>();
  if (i < particles.arrays.count) balls[i] = particles.ball(i);
}

}  // namespace

ParticleExtent measureParticles(const ParticleArrays& particles, DeviceBuffer& scratch,
                                const Queue& queue) {
  constexpr const char* kAction = "measure the particles";
  constexpr std::uint32_t kParts = kParticleThreads;
  auto* parts = scratch.reserve<ParticleExtent>(kParts + 1);
  launch(kAction, extentKernel<ParticleArrays>, kParts, kParticleThreads, queue.stream, particles,
         parts);
  launch(kAction, extentKernel<PartialExtents>, 1, kParticleThreads, queue.stream,
         PartialExtents{parts, kParts}, parts + kParts);
  return queue.download(parts + kParts);
}

void makeBalls(const ParticleSource& particles, Ball* balls, cudaStream_t stream) {
  if (particles.arrays.count == 0) return;
  launch("prepare the particles", ballsKernel, blocksFor(particles.arrays.count, kParticleThreads),
         kParticleThreads, stream, particles, balls);
}

}  // namespace metamarch::gpu
