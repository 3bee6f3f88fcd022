// What the tutorial asks of this machine's CPU, GPU and memories.
#pragma once

#include <optional>
#include <string>

#include "app/tutorial/catalog.hpp"

namespace metamarch::tutorial {

struct GpuProperties {
  std::string name;
  std::string compute_capability;
  int multiprocessors = 0;
  int threads_per_multiprocessor = 0;
  int blocks_per_multiprocessor = 0;
  int threads_per_block = 0;
  int warp_size = 0;
  double shared_bytes_per_block = 0;
  double memory_bytes = 0;
  double bytes_per_second = 0;  ///< The memory's peak, from its clock and bus width.
};

/// Empty if there is no usable GPU.
std::optional<GpuProperties> gpuProperties();

/// Pays CUDA's one-time costs, so that no lesson is charged for them. Needs a usable GPU.
void startGpu();

/// Throws Error unless the lesson fits in memory with `size` as its first value.
void requireMemory(const Lesson& lesson, double size, bool on_gpu_too);

/// "1.5 GiB"
std::string showBytes(double bytes);

}  // namespace metamarch::tutorial
