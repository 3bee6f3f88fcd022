// The first lesson's data and kernels.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace metamarch::tutorial {

constexpr int kLength = 7;  // "Hello " and its closing zero.
constexpr int kOffsets[kLength] = {15, 10, 6, 0, -11, 1, 0};

// __global__ marks a kernel: the CPU starts it, and every GPU thread runs it.
__global__ void sayHello() {
  const char* message = "HELLO WORLD!";
  if (threadIdx.x < 12) printf("%c", message[threadIdx.x]);
}

// The loop is gone. Each thread does one turn of it, and threadIdx.x says which.
__global__ void addOffsets(char* word, const int* offsets) {
  word[threadIdx.x] += offsets[threadIdx.x];
}

}  // namespace metamarch::tutorial
