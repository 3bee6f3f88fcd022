// c[i] = the sum, over j >= i and m >= i, of a[j] + b[m]. Little data, and O(n^3) work.
#include <algorithm>
#include <cmath>

#include "cuda/tutorial/device.cuh"
#include "cuda/tutorial/lab.hpp"

namespace metamarch::tutorial {

// The loops must accumulate. With = in place of +=, the compiler would keep only their last turn.
static void sumOnHost(Lab& lab, const float* a, const float* b, double* c, int n) {
  for (int i = 0; i < n; ++i) {
    const double done = 1 - std::pow(1 - 1.0 * i / n, 3);
    for (int j = i; j < n; ++j) {
      lab.progress(done);
      double row = 0;
      for (int m = i; m < n; ++m) row += a[j] + b[m];
      c[i] += row;
    }
  }
}

// Each a[j] and each b[m] is added n - i times, so c[i] = (n - i) * (their sum from i on).
static bool matchesClosedForm(const std::vector<float>& a, const std::vector<float>& b,
                              const std::vector<double>& c) {
  double tail = 0;
  for (size_t i = c.size(); i-- > 0;) {
    tail += static_cast<double>(a[i]) + b[i];
    const double expected = (c.size() - i) * tail;
    if (!(std::abs(c[i] - expected) <= 1e-10 * expected)) return false;
  }
  return true;
}

constexpr int kThreads = 256;

// The j and m that one launch covers. A long run is split into many such parts.
struct Part {
  int j_begin, j_end, m_begin, m_end;
};

// The outer loop has become the grid, and the inner two are as they were.
__global__ void sumPlainly(const float* a, const float* b, double* c, int n, Part part) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  double sum = 0;
  for (int j = max(i, part.j_begin); j < part.j_end; ++j) {
    for (int m = max(i, part.m_begin); m < part.m_end; ++m) sum += a[j] + b[m];
  }
  c[i] += sum;
}

// Above, thread 0 adds n * n terms on its own. Each addition must wait for the last, and so few
// warps cannot fill that wait. So this one works on four j at a time.
__global__ void sumByThread(const float* a, const float* b, double* c, int n, Part part) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  double sum = 0;
  for (int j = max(i, part.j_begin); j < part.j_end; j += 4) {
    double a_j[4], rows[4] = {};
    for (int r = 0; r < 4; ++r) a_j[r] = a[min(j + r, n - 1)];
#pragma unroll 8
    for (int m = max(i, part.m_begin); m < part.m_end; ++m) {
      for (int r = 0; r < 4; ++r) rows[r] += a_j[r] + b[m];
    }
    for (int r = 0; r < 4; ++r) sum += j + r < part.j_end ? rows[r] : 0;
  }
  c[i] += sum;
}

// A whole block shares each element's terms, and then adds its sums up as in the dot product.
__global__ void sumByBlock(const float* a, const float* b, double* c, int, Part part) {
  __shared__ double partial[kThreads];
  const int i = blockIdx.x, t = threadIdx.x;
  double sum = 0;
  for (int m = max(i, part.m_begin) + t; m < part.m_end; m += kThreads) {
    for (int j = max(i, part.j_begin); j < part.j_end; ++j) sum += a[j] + b[m];
  }
  partial[t] = sum;
  for (int half = kThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) partial[t] += partial[t + half];
  }
  if (t == 0) c[i] += partial[0];
}

static Result sumOnDevice(Lab& lab, Result result, decltype(sumByThread)* kernel,
                          const std::vector<float>& host_a, const std::vector<float>& host_b) {
  const int n = static_cast<int>(host_a.size());
  std::vector<double> host_c(n);
  lab.begin(result.name);
  load(kernel);

  Stopwatch watch;
  DeviceArray<float> a(n), b(n);
  DeviceArray<double> c(n);
  result.allocate = watch.lap();
  a.copyFrom(host_a.data());
  b.copyFrom(host_b.data());
  c.clear();
  result.copy_in = watch.lap();

  // A first launch of 2^26 terms is short on any GPU. High j have the most terms, so they go first
  // and no later slice is slower than its size suggests.
  const int band = std::clamp((1 << 26) / n, 1, n);
  for (int m = 0; m < n; m += band) {
    launchInSlices(result, n, (1 << 26) / n / band, [&](int first, int count) {
      lab.progress((m + 1.0 * band * first / n) / n);
      const Part part{n - first - count, n - first, m, std::min(m + band, n)};
      kernel<<<result.blocks, kThreads>>>(a.data(), b.data(), c.data(), n, part);
    });
  }

  watch.lap();
  c.copyTo(host_c.data());
  result.copy_out = watch.lap();
  result.verified = matchesClosedForm(host_a, host_b, host_c);
  lab.record(result);
  return result;
}

void complexComputation(Lab& lab, int exponent) {
  const int n = 1 << exponent;
  // Multiples of 2^-23 up to 1. Two of them add up exactly, so the check can be strict.
  std::vector<float> a = lab.random<float>(n, 1 << 23, 1), b = lab.random<float>(n, 1 << 23, 2);
  for (int i = 0; i < n; ++i) a[i] /= 1 << 23, b[i] /= 1 << 23;
  lab.print(text("n = 2^%d = %d, which makes %.3g terms.", exponent, n,
                 n * (n + 1.0) * (2.0 * n + 1) / 6));

  std::vector<Result> device;  // The GPU goes first, since the CPU may keep us waiting.
  if (lab.hasDevice()) {
    sumOnDevice(lab, {"The plain kernel", n / kThreads + 1, kThreads}, sumPlainly, a, b);
    device = {
        sumOnDevice(lab, {"A thread for each i", n / kThreads + 1, kThreads, /*featured=*/true},
                    sumByThread, a, b),
        sumOnDevice(lab, {"A block for each i", n, kThreads}, sumByBlock, a, b)};
  }

  std::vector<double> c(n);
  Result host = lab.onHost("Three loops", [&] { sumOnHost(lab, a.data(), b.data(), c.data(), n); });
  host.verified = matchesClosedForm(a, b, c);
  lab.record(host);

  lab.print(text("Host processing took %.6f seconds", host.total() / 1000));
  if (!lab.hasGpu()) return;
  lab.print(text("Device processing took %.6f seconds", device[0].total() / 1000));
  for (const Result& result : device) {
    lab.print(text("%s: %.2f times the host's speed in all, %.2f times for the kernel alone.",
                   result.name.c_str(), host.total() / result.total(),
                   host.total() / result.compute));
  }
}

}  // namespace metamarch::tutorial
