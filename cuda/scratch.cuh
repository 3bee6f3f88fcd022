// Running CUB's algorithms.
#pragma once

#include "cuda/runtime.hpp"

namespace metamarch::gpu {

/// Calls a CUB algorithm twice: for the size of its scratch memory, and to run.
template <class Algorithm>
void runWithScratch(const char* action, DeviceBuffer& scratch, Algorithm algorithm) {
  std::size_t bytes = 0;
  check(algorithm(nullptr, bytes), action);
  check(algorithm(scratch.reserve<char>(bytes), bytes), action);
}

}  // namespace metamarch::gpu
