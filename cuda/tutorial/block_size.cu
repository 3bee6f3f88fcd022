// One kernel and one array, with ever more threads in each block.
#include "cuda/tutorial/lab.hpp"
#include "cuda/tutorial/launch.hpp"
#include "cuda/tutorial/round_trip.cuh"

namespace metamarch::tutorial {

__global__ void addPair(const int* a, const int* b, int* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

// Returns the kernel's time for 1, 2, 4 ... threads in a block.
static std::vector<double> addOnDevice(Lab& lab, const std::vector<int>& host_a,
                                       const std::vector<int>& host_b,
                                       const std::vector<int>& expected, int featured) {
  std::vector<double> times;
  load(addPair);
  for (int threads = 1; threads <= kMaxBlockSize; threads *= 2) {
    Result result{text("Blocks of %d", threads), blocksFor(expected.size(), threads), threads,
                  threads == featured};
    roundTrip(lab, result, host_a, host_b, expected, [&](int* a, int* b, int* c, int n) {
      addPair<<<blocksFor(n, threads), threads>>>(a, b, c, n);
    });
    times.push_back(result.compute);
  }
  return times;
}

// Finds the smallest block that comes close to the best time.
static void explain(Lab& lab, const std::vector<double>& times, int count) {
  const double best = *std::min_element(times.begin(), times.end());
  size_t step = 0;
  while (times[step] > 1.25 * best) ++step;
  lab.print(
      text("On this GPU, doubling the block stops paying at %d threads: that is within 25%% "
           "of the best time, and %.1f times as fast as one thread in a block. The best "
           "launch moved %.0f GB/s.",
           1 << step, times[0] / times[step], 3e-6 * sizeof(int) * count / best));
}

void blockSize(Lab& lab, int count, int block_size) {
  const std::vector<int> a = lab.random(count, 1000, 1), b = lab.random(count, 1000, 2);
  std::vector<int> c(count);
  lab.record(lab.onHost("One loop", [&] {
    for (int i = 0; i < count; ++i) c[i] = a[i] + b[i];
  }));

  std::vector<double> times;
  if (lab.hasDevice()) times = addOnDevice(lab, a, b, c, block_size);
  if (!lab.hasGpu()) times.clear();  // The emulator's would say nothing about a GPU.

  lab.print("threads      blocks   warps each   lanes used   kernel ms");
  for (int step = 0, threads = 1; threads <= kMaxBlockSize; ++step, threads *= 2) {
    const int warps = blocksFor(threads, kWarpSize);
    const std::string time = times.empty() ? "-" : text("%.4f", times[step]);
    lab.print(text("%7d %11d %12d %11.0f%% %11s", threads, blocksFor(count, threads), warps,
                   100.0 * threads / (warps * kWarpSize), time.c_str()));
  }
  if (!times.empty()) explain(lab, times, count);
}

}  // namespace metamarch::tutorial
