// Scatters the vertices' gradients to a volume's samples, with a thread for each vertex.
#include "core/gradient.hpp"
#include "cuda/launch.cuh"
#include "plan/gpu.hpp"

namespace metamarch::gpu {
namespace {

template <class Sample>
__global__ void __launch_bounds__(kThreads) addGradientKernel(GradientJob job) {
  const std::size_t vertex = std::size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (vertex >= job.vertices) return;
  job.spread<Sample>(vertex, [](float& sum, float term) { atomicAdd(&sum, term); });
}

}  // namespace

void addGradient(const GradientJob& job, cudaStream_t stream) {
  visitSampleType(job.volume.type, [&](auto sample) {
    launch("add up the gradient", addGradientKernel<decltype(sample)>,
           blocksFor(job.vertices, kThreads), kThreads, stream, job);
  });
}

}  // namespace metamarch::gpu
