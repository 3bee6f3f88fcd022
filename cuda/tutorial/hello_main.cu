// The same lesson as a program of its own, without the timing. This is what is saved.
#include "cuda/tutorial/hello_kernels.cuh"

using namespace metamarch::tutorial;

// A CUDA call returns its error, and a program that does not look carries on with garbage.
void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "Failed: %s (%s)\n", cudaGetErrorString(error), cudaGetErrorName(error));
  std::exit(1);
}

int main() {
  // <<<blocks, threads in each block>>>
  sayHello<<<1, BLOCK_SIZE>>>();
  check(cudaGetLastError());       // A launch returns nothing, so ask how it went.
  check(cudaDeviceSynchronize());  // The launch did not wait. This does, and the text appears.

  // 1. Allocate. These pointers are addresses on the GPU, which the CPU must not follow.
  char word[kLength] = "Hello ";
  char* device_word;
  int* device_offsets;
  check(cudaMalloc(&device_word, sizeof word));
  check(cudaMalloc(&device_offsets, sizeof kOffsets));

  // 2. Copy in.
  check(cudaMemcpy(device_word, word, sizeof word, cudaMemcpyHostToDevice));
  check(cudaMemcpy(device_offsets, kOffsets, sizeof kOffsets, cudaMemcpyHostToDevice));

  // 3. Launch.
  addOffsets<<<1, kLength>>>(device_word, device_offsets);
  check(cudaGetLastError());

  // 4. Copy out, which waits for the kernel, and free.
  check(cudaMemcpy(word, device_word, sizeof word, cudaMemcpyDeviceToHost));
  check(cudaFree(device_word));
  check(cudaFree(device_offsets));

  std::printf("\nHello %s (%s)\n", word, std::strcmp(word, "World!") == 0 ? "verified" : "WRONG");
}
