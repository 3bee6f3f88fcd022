// The sum of a[i] * b[i]: threads that must work together, by hand and with the CUB library.
#include "cuda/tutorial/device.cuh"
#include "cuda/tutorial/lab.hpp"
#include "cuda/tutorial/launch.hpp"
#ifdef __CUDACC__  // The emulator has no CUB.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_reduce.cuh>
#endif

namespace metamarch::tutorial {

using Sum = unsigned long long;  // Whole numbers add up to the same sum in any order.

static Sum dotOnHost(const int* a, const int* b, int n) {
  Sum sum = 0;
  for (int i = 0; i < n; ++i) sum += a[i] * b[i];
  return sum;
}

// blockDim.x must be a power of two.
__global__ void dotByTree(const int* a, const int* b, int n, Sum* total) {
  extern __shared__ int partial[];  // One array for each block, which all of its threads can see.
  const int t = threadIdx.x;
  const int i = blockIdx.x * blockDim.x + t;
  partial[t] = i < n ? a[i] * b[i] : 0;
  __syncthreads();  // Nobody goes on until everybody has written.

  // Fold the upper half onto the lower half, until one number is left.
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (t < half) partial[t] += partial[t + half];
    __syncthreads();  // Outside the if: every thread of the block must get here.
  }

  // In an ordinary launch, blocks cannot wait for each other. A plain += would lose sums when two
  // arrive together.
  if (t == 0) atomicAdd(total, static_cast<Sum>(partial[0]));
}

struct Product {
  const int *a, *b;
  __host__ __device__ Sum operator()(int i) const { return a[i] * b[i]; }
};

static void dotOnDevice(Lab& lab, const std::vector<int>& host_a, const std::vector<int>& host_b,
                        int threads, Sum expected) {
  const int n = static_cast<int>(host_a.size());
  Result tree{"Tree in shared memory", blocksFor(n, threads), threads, /*featured=*/true};
  lab.begin(tree.name);
  load(dotByTree);

  Stopwatch watch;
  DeviceArray<int> a(n), b(n);
  DeviceArray<Sum> total(1);
  tree.allocate = watch.lap();
  a.copyFrom(host_a.data());
  b.copyFrom(host_b.data());
  tree.copy_in = watch.lap();

  const auto finish = [&](Result& result) {
    Sum sum = 0;
    watch.lap();
    total.copyTo(&sum);
    result.copy_out = watch.lap();
    result.verified = sum == expected;
    lab.record(result);
  };

  total.clear();
  launchInSlices(tree, n, 1048576.0 * std::min(threads, 16), [&](int first, int count) {
    lab.progress(1.0 * first / n);
    // The third number is the size of the shared array, in bytes.
    dotByTree<<<blocksFor(count, threads), threads, threads * sizeof(int)>>>(
        a.data() + first, b.data() + first, count, total.data());
  });
  finish(tree);

#ifdef __CUDACC__
  // CUB chooses its own launches. Given no scratch memory, it only says how much it needs.
  const auto products = thrust::make_transform_iterator(thrust::counting_iterator<int>(0),
                                                        Product{a.data(), b.data()});
  size_t bytes = 0;
  check(cub::DeviceReduce::Sum(nullptr, bytes, products, total.data(), n));
  Result library{"CUB's DeviceReduce"};
  watch.lap();
  DeviceArray<char> scratch(bytes);
  library.allocate = tree.allocate + watch.lap();  // It needs the same arrays.
  library.copy_in = tree.copy_in;
  const auto reduce = [&] {
    check(cub::DeviceReduce::Sum(scratch.data(), bytes, products, total.data(), n));
  };
  reduce();  // The first call loads its kernels.
  total.clear();
  timeLaunch(library, reduce);
  finish(library);
#endif
}

std::vector<int> digits(Lab& lab, int count, bool second) {
  return lab.random(count, 9, second ? 2 : 1);
}

void dotProduct(Lab& lab, int count, int block_size) {
  const std::vector<int> a = digits(lab, count, false), b = digits(lab, count, true);
  Sum sum = 0;
  lab.record(lab.onHost("One loop", [&] { sum = dotOnHost(a.data(), b.data(), count); }));
  if (lab.hasDevice()) dotOnDevice(lab, a, b, block_size, sum);
  if (!lab.hasGpu()) lab.print("CUB's version needs a GPU: the emulator does not support CUB.");
  lab.print(text("The dot product of %d pairs is %llu.", count, sum));
}

}  // namespace metamarch::tutorial
