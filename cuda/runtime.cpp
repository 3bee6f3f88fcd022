#include "cuda/runtime.hpp"

#include <string>

#include "metamarch/error.hpp"

#include "base/host_memory.hpp"

namespace metamarch::gpu {
namespace {

/// For destructors, which cannot throw. Releasing only fails when the context is already broken,
/// and the next checked call reports that.
void forget(cudaError_t result) {
  if (result != cudaSuccess) cudaGetLastError();
}

}  // namespace

void check(cudaError_t result, const char* action) {
  if (result == cudaSuccess) return;
  cudaGetLastError();
  if (result == cudaErrorMemoryAllocation) {
    throw NoRoom("out of GPU memory, which the CPU back end would not need");
  }
  throw Error(Error::Kind::kDevice,
              std::string("CUDA failed to ") + action + ": " + cudaGetErrorString(result));
}

void DeviceBuffer::Free::operator()(void* memory) const {
  forget(cudaFree(memory));
}

void DeviceBuffer::reserveBytes(std::size_t bytes) {
  if (bytes <= bytes_) return;
  // What has grown once will grow again, as an animation does.
  const std::size_t wanted = bytes_ == 0 ? bytes : bytes + bytes / 8;
  memory_.reset();
  bytes_ = 0;
  void* memory = nullptr;
  check(cudaMalloc(&memory, wanted), "allocate GPU memory");
  memory_.reset(memory);
  bytes_ = wanted;
}

void FreePinned::operator()(void* memory) const {
  forget(cudaFreeHost(memory));
}

void* allocatePinned(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, bytes, cudaHostAllocMapped), "allocate page-locked memory");
  return memory;
}

void Event::Destroy::operator()(cudaEvent_t event) const {
  forget(cudaEventDestroy(event));
}

void DestroyStream::operator()(cudaStream_t stream) const {
  if (cudaStreamDestroy(stream) != cudaSuccess) cudaGetLastError();
}

Stream makeUrgentStream() {
  constexpr const char* kAction = "create a stream";
  int highest = 0;
  check(cudaDeviceGetStreamPriorityRange(nullptr, &highest), kAction);
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, highest), kAction);
  return Stream(stream);
}

Event::Event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "create an event");
  event_.reset(event);
}

void Event::record(cudaStream_t stream) {
  check(cudaEventRecord(event_.get(), stream), "record an event");
}

void Event::wait() const {
  check(cudaEventSynchronize(event_.get()), "wait for an event");
}

void Event::holdUp(cudaStream_t stream) const {
  check(cudaStreamWaitEvent(stream, event_.get()), "wait for an event");
}

double Event::millisecondsSince(const Event& start) const {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.event_.get(), event_.get()), "time a stage");
  return milliseconds;
}

int currentDevice() {
  int device = 0;
  check(cudaGetDevice(&device), "find the current device");
  return device;
}

DeviceScope::DeviceScope(int device) : previous_(currentDevice()), device_(device) {
  if (previous_ != device_) check(cudaSetDevice(device_), "select the device");
}

DeviceScope::~DeviceScope() {
  if (previous_ != device_) forget(cudaSetDevice(previous_));
}

}  // namespace metamarch::gpu
