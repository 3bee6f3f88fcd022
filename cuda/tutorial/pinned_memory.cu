// c = a * a + b, with the arrays copied to the GPU or left where they are.
#include "cuda/tutorial/lab.hpp"
#include "cuda/tutorial/round_trip.cuh"

namespace metamarch::tutorial {

// nvcc compiles this twice, so the CPU and the GPU cannot disagree about the formula.
__host__ __device__ static int formula(int a, int b) {
  return a * a + b;
}

static void applyOnHost(const int* a, const int* b, int* c, int n) {
  for (int i = 0; i < n; ++i) c[i] = formula(a[i], b[i]);
}

// The kernel does not know, or care, whose memory its pointers lead to.
__global__ void applyFormula(const int* a, const int* b, int* c, int n) {
  const int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
    c[i] = formula(a[i], b[i]);
  }
}

// Host memory that the operating system may not move or swap out, so the GPU can reach it.
static std::shared_ptr<int[]> allocatePinned(int n) {
  int* memory;
  check(cudaMallocHost(&memory, n * sizeof(int)));
  return {memory, cudaFreeHost};
}

static void applyInPlace(Lab& lab, Result result, const std::vector<int>& a,
                         const std::vector<int>& b, const std::vector<int>& expected) {
  const int n = static_cast<int>(a.size());
  lab.begin(result.name);
  Stopwatch watch;
  const auto pinned_a = allocatePinned(n), pinned_b = allocatePinned(n), c = allocatePinned(n);
  result.allocate = watch.lap();

  // Not timed: a real program would make its data here in the first place.
  std::copy(a.begin(), a.end(), pinned_a.get());
  std::copy(b.begin(), b.end(), pinned_b.get());
  std::fill_n(c.get(), n, 0);

  // No cudaMalloc and no cudaMemcpy. Every read and write crosses the bus as it happens.
  launchInSlices(result, n, 1 << 22, [&](int first, int count) {
    lab.progress(1.0 * first / n);
    applyFormula<<<result.blocks, result.threads>>>(&pinned_a[first], &pinned_b[first], &c[first],
                                                    count);
  });

  result.verified = std::equal(expected.begin(), expected.end(), c.get());
  lab.record(result);
}

void pinnedMemory(Lab& lab, int count, int blocks, int block_size) {
  const std::vector<int> a = lab.random(count, 1000, 1), b = lab.random(count, 1000, 2);
  std::vector<int> c(count);
  lab.record(lab.onHost("One loop", [&] { applyOnHost(a.data(), b.data(), c.data(), count); }));

  if (lab.hasDevice()) {
    load(applyFormula);
    Result copies{"Explicit copies", blocks, block_size};
    roundTrip(lab, copies, a, b, c, [&](int* device_a, int* device_b, int* device_c, int n) {
      applyFormula<<<blocks, block_size>>>(device_a, device_b, device_c, n);
    });
    applyInPlace(lab, {"Pinned, read in place", blocks, block_size, /*featured=*/true}, a, b, c);
  }
  lab.print(text("c[0] = %d * %d + %d = %d", a[0], a[0], b[0], c[0]));
  lab.print(text("The grid has %d x %d = %d threads, for %d elements.", blocks, block_size,
                 blocks * block_size, count));
}

}  // namespace metamarch::tutorial
