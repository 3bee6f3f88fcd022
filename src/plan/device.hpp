// Plain memory on any of several GPUs, for a front end that has no CUDA code of its own. Like
// plan/gpu.hpp, it is defined under cuda/ or in without_cuda.cpp. Each function throws Error.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "metamarch/mesher.hpp"

namespace metamarch::gpu {

/// Calls `work` with that device current.
void runOnDevice(int device, const std::function<void()>& work);

/// On the current device. Freeing it waits for all the work that is queued there.
std::shared_ptr<void> allocateBytes(std::size_t bytes);

/// Copies after everything that is queued on the stream, and waits.
void copyToHost(const void* from, void* to, std::size_t bytes, CUstream_st* stream);

}  // namespace metamarch::gpu
