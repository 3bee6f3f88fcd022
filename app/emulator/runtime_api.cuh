// Enough of CUDA's runtime API for the lessons, which are built against this as well as against
// <cuda_runtime.h>. Device memory is host memory, and a launch has finished when it returns.
#pragma once

#include <cstdlib>
#include <tuple>
#include <utility>

#include "app/emulator/device.cuh"
#include "app/emulator/scheduler.hpp"

namespace metamarch::emulator {
inline namespace api {

enum cudaError_t { cudaSuccess, cudaErrorMemoryAllocation, cudaErrorInvalidConfiguration };
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };

inline thread_local cudaError_t last_error = cudaSuccess;

inline cudaError_t cudaGetLastError() {
  return std::exchange(last_error, cudaSuccess);
}
inline const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorMemoryAllocation ? "out of memory" : "invalid configuration argument";
}
inline const char* cudaGetErrorName(cudaError_t error) {
  return error == cudaErrorMemoryAllocation ? "cudaErrorMemoryAllocation"
                                            : "cudaErrorInvalidConfiguration";
}

template <class T>
cudaError_t cudaMalloc(T** memory, std::size_t bytes) {
  *memory = static_cast<T*>(std::malloc(bytes + 1));
  return *memory != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
}
template <class T>
cudaError_t cudaMallocHost(T** memory, std::size_t bytes) {
  return cudaMalloc(memory, bytes);
}
inline cudaError_t cudaFree(void* memory) {
  std::free(memory);
  return cudaSuccess;
}
inline cudaError_t cudaFreeHost(void* memory) {
  return cudaFree(memory);
}
inline cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind) {
  if (bytes > 0) std::memcpy(to, from, bytes);
  return cudaSuccess;
}
inline cudaError_t cudaMemset(void* to, int value, std::size_t bytes) {
  std::memset(to, value, bytes);
  return cudaSuccess;
}
inline cudaError_t cudaDeviceSynchronize() {
  return cudaSuccess;
}
inline cudaError_t cudaStreamSynchronize(int) {
  return cudaSuccess;
}

// The emulator keeps no time: between any two events there is none.
struct CUevent_st;
using cudaEvent_t = CUevent_st*;
struct cudaFuncAttributes {};

inline cudaError_t cudaEventCreate(cudaEvent_t* event) {
  *event = nullptr;
  return cudaSuccess;
}
inline cudaError_t cudaEventRecord(cudaEvent_t) {
  return cudaSuccess;
}
inline constexpr auto cudaEventSynchronize = cudaEventRecord, cudaEventDestroy = cudaEventRecord;
inline cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t, cudaEvent_t) {
  *ms = 0;
  return cudaSuccess;
}
template <class Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes*, Kernel*) {
  return cudaSuccess;
}

/// `kernel<<<grid, block>>>(a, b)` is rewritten as `kernel << Launch(grid, block)(a, b)`.
struct Launch {
  Launch(dim3 blocks, dim3 threads, std::size_t /*shared_bytes*/ = 0)
      : grid{blocks.x, blocks.y, blocks.z}, block{threads.x, threads.y, threads.z} {}

  template <class... Arguments>
  auto operator()(Arguments... arguments) const {
    return std::pair(*this, std::tuple(arguments...));
  }

  Dim grid, block;
};

template <class Kernel, class Arguments>
void operator<<(Kernel* kernel, const std::pair<Launch, Arguments>& call) {
  const auto& [grid, block] = call.first;
  if (volumeOf(grid) == 0 || volumeOf(block) == 0 || volumeOf(block) > kMostThreads) {
    last_error = cudaErrorInvalidConfiguration;
    return;
  }
  const auto run = [&] { std::apply(kernel, call.second); };
  const Entry entry = [](const void* self) { (*static_cast<decltype(&run)>(self))(); };
  if (!Scheduler().launch(grid, block, entry, &run)) std::abort();  // A lesson cannot deadlock.
}

}  // namespace api
}  // namespace metamarch::emulator
