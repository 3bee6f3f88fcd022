// The lessons' entry points. Each is defined in the .cu file of its name, which is compiled as
// plain C++, leaving only its host half, in a build without CUDA.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/lattice.hpp"
#include "cuda/tutorial/lab.hpp"

namespace metamarch::tutorial {

void hello(Lab& lab, int block_size);
void vectorAdd(Lab& lab, int count, int block_size);
void pinnedMemory(Lab& lab, int count, int blocks, int block_size);
std::vector<std::uint32_t> grid2d(Lab& lab, int blocks_x, int blocks_y, int threads_x,
                                  int threads_y);
std::vector<std::uint32_t> paintOnHost(int blocks_x, int blocks_y, int threads_x, int threads_y);
std::vector<int> digits(Lab& lab, int count, bool second);  ///< The dot product's a, or its b.
void dotProduct(Lab& lab, int count, int block_size);
void blockSize(Lab& lab, int count, int block_size);
void complexComputation(Lab& lab, int exponent);
std::size_t marchField(Lab& lab, const std::vector<float>& values, Int3 dims, float level);

}  // namespace metamarch::tutorial
