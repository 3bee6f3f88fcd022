// The lessons' entry points. Each is defined in the .cu file of its name.
//
// Those files are built twice: by nvcc, if there is one, and by the host compiler for the emulator,
// in the namespace `emulated` (see Emulate.cmake).
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/lattice.hpp"
#include "cuda/tutorial/lab.hpp"

namespace metamarch::tutorial {

using Pixels = std::vector<std::uint32_t>;

struct EntryPoints {
  void (*hello)(Lab& lab, int block_size);
  void (*vector_add)(Lab& lab, int count, int block_size);
  void (*pinned_memory)(Lab& lab, int count, int blocks, int block_size);
  Pixels (*grid_2d)(Lab& lab, int blocks_x, int blocks_y, int threads_x, int threads_y);
  void (*dot_product)(Lab& lab, int count, int block_size);
  void (*block_size)(Lab& lab, int count, int block_size);
  void (*complex_computation)(Lab& lab, int exponent);
  std::size_t (*march_field)(Lab& lab, const std::vector<float>& values, Int3 dims, float level);
};

/// Only in a build with CUDA.
EntryPoints entryPoints();

namespace emulated {

EntryPoints entryPoints();

// For the figures.
Pixels paintOnHost(int blocks_x, int blocks_y, int threads_x, int threads_y);
std::vector<int> digits(Lab& lab, int count, bool second);  ///< The dot product's a, or its b.

}  // namespace emulated
}  // namespace metamarch::tutorial
