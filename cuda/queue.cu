#include <cstring>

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

cudaError_t findKernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, mailKernel);
}

}  // namespace metamarch::gpu
