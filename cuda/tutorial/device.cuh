// Three habits of every CUDA program: check each call, give memory an owner, keep launches short.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "cuda/tutorial/lab.hpp"

namespace metamarch::tutorial {

struct CudaError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A CUDA call returns its error, and a program that does not look carries on with garbage.
/// A launch returns nothing, so follow it with check(cudaGetLastError()).
inline void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  cudaGetLastError();  // Clears it, so that the next launch is not blamed.
  throw CudaError(text("%s (%s)", cudaGetErrorString(error), cudaGetErrorName(error)));
}

/// An array in the GPU's memory, freed when it goes out of scope.
template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(size_t count) : count_(count) { check(cudaMalloc(&data_, bytes())); }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data_); }

  /// Only a kernel may read or write through this pointer.
  T* data() const { return data_; }

  void clear() { check(cudaMemset(data_, 0, bytes())); }
  void copyFrom(const T* host) {
    check(cudaMemcpy(data_, host, bytes(), cudaMemcpyHostToDevice));
    check(cudaStreamSynchronize(0));  // The copy may still be on its way, and we are timing it.
  }
  void copyTo(T* host) const { check(cudaMemcpy(host, data_, bytes(), cudaMemcpyDeviceToHost)); }

 private:
  size_t bytes() const { return count_ * sizeof(T); }

  size_t count_;
  T* data_ = nullptr;
};

/// Runs a launch, waits for it and adds its time to `result`. A launch returns at once, so the
/// GPU has to keep the time itself: it stamps an event before the kernel and one after.
template <class Launch>
double timeLaunch(Result& result, Launch launch) {
  const auto make_event = [] {
    cudaEvent_t event;
    check(cudaEventCreate(&event));
    return std::shared_ptr<CUevent_st>(event, cudaEventDestroy);
  };
  const auto before = make_event(), after = make_event();
  check(cudaEventRecord(before.get()));
  launch();
  check(cudaGetLastError());
  check(cudaEventRecord(after.get()));
  check(cudaEventSynchronize(after.get()));
  float ms = 0;
  check(cudaEventElapsedTime(&ms, before.get(), after.get()));
  result.compute += ms;
  result.longest_launch = std::max<double>(result.longest_launch, ms);
  ++result.launches;
  return ms;
}

static __global__ void doNothing() {}

/// CUDA loads a kernel when it is first used, and a thread's first launch is slow too. This pays
/// for both, to keep them out of the timings.
template <class Kernel>
static void load(Kernel* kernel) {
  cudaFuncAttributes attributes;
  check(cudaFuncGetAttributes(&attributes, kernel));
  Result ignored;
  timeLaunch(ignored, [] { doNothing<<<1, 1>>>(); });
}

/// Calls launch(first, count) on slices of [0, total). A kernel cannot be interrupted, and a
/// desktop resets a GPU that is busy for seconds, so after the first slice each is sized to take 25
/// ms.
template <class Launch>
void launchInSlices(Result& result, int total, double first_size, Launch launch) {
  double size = first_size;
  for (int first = 0; first < total;) {
    const int count = static_cast<int>(std::clamp<double>(size, 1, total - first));
    const double ms = timeLaunch(result, [&] { launch(first, count); });
    size = count * 25 / std::max(ms, 25.0 / 16);
    first += count;
  }
}

}  // namespace metamarch::tutorial
