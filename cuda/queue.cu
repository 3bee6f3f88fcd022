#include <cstring>
#include <unordered_map>

#include "cuda/launch.cuh"
#include "cuda/queue.hpp"

namespace metamarch::gpu {
namespace {

__global__ void mailKernel(const char* from, Mailbox* to, std::size_t bytes) {
  followLastKernel();
  if (threadIdx.x < bytes) to->bytes[threadIdx.x] = from[threadIdx.x];
}

}  // namespace

Queue Queue::here(Mailbox* mailbox) {
  constexpr const char* kAction = "query the device";
  int multiprocessors = 0;
  check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, currentDevice()),
        kAction);
  // It is the code that counts, not the GPU: a new one may be running an older one's PTX.
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, mailKernel), kAction);
  return {nullptr, multiprocessors, attributes.ptxVersion >= 90, mailbox};
}

void Queue::download(const void* from, void* to, std::size_t bytes) const {
  constexpr const char* kAction = "read a result from the GPU";
  if (bytes > sizeof(Mailbox)) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream), kAction);
    return wait(stream, kAction);
  }
  launchChained(kAction, mailKernel, 1, sizeof(Mailbox), *this, static_cast<const char*>(from),
                mailbox, bytes);
  wait(stream, kAction);
  std::memcpy(to, mailbox, bytes);
}

int residentBlocks(const void* kernel, int threads) {
  // Kept, since every launch wants it. On another kind of GPU it would only cost some speed.
  thread_local std::unordered_map<const void*, int> known;
  int& blocks = known[kernel];
  if (blocks == 0) {
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, 0),
          "query the device");
  }
  return blocks;
}

cudaError_t findKernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, mailKernel);
}

}  // namespace metamarch::gpu
