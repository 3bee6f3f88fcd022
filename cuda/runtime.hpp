// Checked calls to the CUDA runtime, and owners for what it hands out.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>

namespace metamarch::gpu {

/// Unless `result` is success, clears the runtime's error and throws Error. `action` completes the
/// sentence "CUDA failed to ...".
void check(cudaError_t result, const char* action);

/// Waits for everything queued on the stream.
inline void wait(cudaStream_t stream, const char* action) {
  check(cudaStreamSynchronize(stream), action);
}

/// Device memory that grows on demand and never shrinks, so a warm mesher allocates nothing.
class DeviceBuffer {
 public:
  /// Room for `count` items. Growing discards the contents.
  template <class Item>
  Item* reserve(std::size_t count) {
    reserveBytes(count * sizeof(Item));
    return data<Item>();
  }

  template <class Item>
  Item* data() const {
    return static_cast<Item*>(memory_.get());
  }

  std::size_t bytes() const { return bytes_; }

 private:
  struct Free {
    void operator()(void* memory) const;
  };

  void reserveBytes(std::size_t bytes);

  std::unique_ptr<void, Free> memory_;
  std::size_t bytes_ = 0;
};

struct FreePinned {
  void operator()(void* memory) const;
};

/// Page-locked host memory that kernels can write to directly, which saves a copy's latency.
template <class Item>
using Pinned = std::unique_ptr<Item, FreePinned>;

void* allocatePinned(std::size_t bytes);

template <class Item>
Pinned<Item> makePinned() {
  return Pinned<Item>(new (allocatePinned(sizeof(Item))) Item{});
}

struct DestroyStream {
  void operator()(cudaStream_t stream) const;
};
using Stream = std::unique_ptr<CUstream_st, DestroyStream>;

/// A stream that waits for no other, and whose kernels go ahead of theirs.
Stream makeUrgentStream();

class Event {
 public:
  Event();

  void record(cudaStream_t stream);

  /// Returns at once if the event has never been recorded.
  void wait() const;

  /// Makes the later work on another stream wait for it.
  void holdUp(cudaStream_t stream) const;

  /// Both events must have completed.
  double millisecondsSince(const Event& start) const;

 private:
  struct Destroy {
    void operator()(cudaEvent_t event) const;
  };

  std::unique_ptr<CUevent_st, Destroy> event_;
};

int currentDevice();

/// Makes a device current on this thread for a scope.
class DeviceScope {
 public:
  explicit DeviceScope(int device);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  int previous_;
  int device_;
};

}  // namespace metamarch::gpu
