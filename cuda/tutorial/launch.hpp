// How many blocks to launch.
#pragma once

#include <algorithm>

namespace metamarch::tutorial {

inline constexpr int kWarpSize = 32;
inline constexpr int kMaxBlockSize = 1024;  // On every GPU since 2010.

/// Enough for a thread for each element. Rounding down would leave the last elements out.
constexpr int blocksFor(int count, int block_size) {
  return (count - 1) / block_size + 1;
}

/// For a grid-stride loop any number is correct. This gives each thread about four elements, until
/// there are enough blocks to fill a GPU.
constexpr int strideBlocksFor(int count, int block_size) {
  return std::min(blocksFor(count, 4 * block_size), 1024);
}

}  // namespace metamarch::tutorial
