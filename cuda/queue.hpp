// Where kernels go, and how a small result comes back from them.
#pragma once

#include "cuda/runtime.hpp"

namespace metamarch::gpu {

/// Lies in page-locked memory. A kernel writes a small result to it sooner than a copy arrives.
struct Mailbox {
  char bytes[32];
};

struct Queue {
  cudaStream_t stream;
  int multiprocessors;
  bool chains;  ///< The kernels were compiled to be chained: see launch.cuh.
  Mailbox* mailbox;

  /// The current device's default stream.
  static Queue here(Mailbox* mailbox);

  /// Copies to the host after everything that is queued, and waits.
  void download(const void* from, void* to, std::size_t bytes) const;

  template <class Item>
  Item download(const Item* item) const {
    Item result{};
    download(item, &result, sizeof result);
    return result;
  }
};

/// How many thread blocks of a kernel, which always has so many threads, fit in a multiprocessor.
int residentBlocks(const void* kernel, int threads);

/// Whether this build has kernels for the current device.
cudaError_t findKernels();

}  // namespace metamarch::gpu
