// c[i] = a[i] + b[i], with four ways of handing the elements to threads.
#include "cuda/tutorial/lab.hpp"
#include "cuda/tutorial/launch.hpp"
#include "cuda/tutorial/round_trip.cuh"

namespace metamarch::tutorial {

static void addOnHost(const int* a, const int* b, int* c, int n) {
  for (int i = 0; i < n; ++i) c[i] = a[i] + b[i];
}

static void printSums(Lab& lab, const char* where, const std::vector<int>& a,
                      const std::vector<int>& b, const std::vector<int>& c) {
  lab.print(text("The first sums, from the %s:", where));
  for (size_t i = 0; i < 10 && i < c.size(); ++i) {
    lab.print(text("  %4d + %4d = %4d", a[i], b[i], c[i]));
  }
}

__global__ void addByBlock(const int* a, const int* b, int* c) {
  const int i = blockIdx.x;
  c[i] = a[i] + b[i];
}

__global__ void addByThread(const int* a, const int* b, int* c) {
  const int i = threadIdx.x;
  c[i] = a[i] + b[i];
}

__global__ void addByBoth(const int* a, const int* b, int* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];  // The last block may have threads to spare.
}

// A grid of any size covers an array of any size: each thread steps on by the size of the grid.
__global__ void addByStride(const int* a, const int* b, int* c, int n) {
  const int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) c[i] = a[i] + b[i];
}

static std::vector<int> addOnDevice(Lab& lab, const std::vector<int>& host_a,
                                    const std::vector<int>& host_b,
                                    const std::vector<int>& expected, int threads) {
  std::vector<int> sums;
  const auto run = [&](Result result, auto* kernel, auto launch) {
    try {
      load(kernel);
      sums = roundTrip(lab, result, host_a, host_b, expected, launch);
    } catch (const CudaError& error) {
      if (result.threads <= kMaxBlockSize) throw;
      result.error = error.what();  // We asked for too much, to see what CUDA says.
      lab.record(result);
    }
  };
  const int count = static_cast<int>(expected.size());

  run({"N blocks of one thread", count, 1}, addByBlock,
      [](int* a, int* b, int* c, int n) { addByBlock<<<n, 1>>>(a, b, c); });

  run({"One block of N threads", 1, count}, addByThread,
      [](int* a, int* b, int* c, int n) { addByThread<<<1, n>>>(a, b, c); });

  run({"Blocks and threads", blocksFor(count, threads), threads, /*featured=*/true}, addByBoth,
      [&](int* a, int* b, int* c, int n) {
        addByBoth<<<blocksFor(n, threads), threads>>>(a, b, c, n);
      });

  run({"Grid-stride loop", strideBlocksFor(count, threads), threads}, addByStride,
      [&](int* a, int* b, int* c, int n) {
        addByStride<<<strideBlocksFor(n, threads), threads>>>(a, b, c, n);
      });
  return sums;
}

void vectorAdd(Lab& lab, int count, int block_size) {
  const std::vector<int> a = lab.random(count, 1000, 1), b = lab.random(count, 1000, 2);
  std::vector<int> c(count);
  lab.record(lab.onHost("One loop", [&] { addOnHost(a.data(), b.data(), c.data(), count); }));

  if (lab.hasDevice()) c = addOnDevice(lab, a, b, c, block_size);
  if (count > kMaxBlockSize || block_size > kMaxBlockSize) {
    lab.print(
        "A block holds at most 1,024 threads, since all of it must fit on one multiprocessor. "
        "CUDA refuses a launch that asks for more: nothing runs, and only cudaGetLastError() "
        "tells you. Use more blocks instead.");
  }
  printSums(lab, lab.hasDevice() ? lab.deviceName() : "CPU", a, b, c);
}

}  // namespace metamarch::tutorial
