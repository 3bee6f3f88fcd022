// A first kernel, and a first trip to the GPU's memory and back.
#include <algorithm>

#include "cuda/tutorial/lab.hpp"
#ifdef __CUDACC__
#include "cuda/tutorial/capture.hpp"
#include "cuda/tutorial/device.cuh"
#endif

namespace metamarch::tutorial {

constexpr int kLength = 7;  // "Hello " and its closing zero.
constexpr int kOffsets[kLength] = {15, 10, 6, 0, -11, 1, 0};

static void addOnHost(char* word, const int* offsets) {
  for (int i = 0; i < kLength; ++i) word[i] += offsets[i];
}

#ifdef __CUDACC__
// __global__ marks a kernel: the CPU starts it, and every GPU thread runs it.
__global__ void sayHello() {
  const char* message = "HELLO WORLD!";
  if (threadIdx.x < 12) printf("%c", message[threadIdx.x]);
}

// The loop is gone. Each thread does one turn of it, and threadIdx.x says which.
__global__ void addOffsets(char* word, const int* offsets) {
  word[threadIdx.x] += offsets[threadIdx.x];
}

static void printOnDevice(Lab& lab, int threads) {
  Result result{"Print a character each", 1, threads};
  lab.begin(result.name);
  load(sayHello);
  const std::string printed = captureOutput([&] {
    Stopwatch watch;
    sayHello<<<1, threads>>>();  // <<<blocks, threads in each block>>>
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());  // The launch did not wait. This does, and the text appears.
    result.compute = watch.lap();
  });
  lab.print("The GPU says: " + printed);
  // CUDA promises no order among threads, so any order is right.
  const std::string wanted = std::string("HELLO WORLD!").substr(0, threads);
  result.verified =
      std::is_permutation(printed.begin(), printed.end(), wanted.begin(), wanted.end());
  lab.record(result);
}

static void addOnDevice(Lab& lab, const std::string& expected) {
  Result result{"Add an offset each", 1, kLength, /*featured=*/true};
  char word[kLength] = "Hello ";
  lab.begin(result.name);
  load(addOffsets);
  Stopwatch watch;

  // 1. Allocate. These pointers are addresses on the GPU, which the CPU must not follow.
  char* device_word;
  int* device_offsets;
  check(cudaMalloc(&device_word, sizeof word));
  check(cudaMalloc(&device_offsets, sizeof kOffsets));
  result.allocate = watch.lap();

  // 2. Copy in.
  check(cudaMemcpy(device_word, word, sizeof word, cudaMemcpyHostToDevice));
  check(cudaMemcpy(device_offsets, kOffsets, sizeof kOffsets, cudaMemcpyHostToDevice));
  result.copy_in = watch.lap();

  // 3. Launch.
  addOffsets<<<1, kLength>>>(device_word, device_offsets);
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
  result.compute = watch.lap();

  // 4. Copy out, and free.
  check(cudaMemcpy(word, device_word, sizeof word, cudaMemcpyDeviceToHost));
  result.copy_out = watch.lap();
  check(cudaFree(device_word));
  check(cudaFree(device_offsets));

  lab.print(text("On the GPU: Hello %s", word));
  result.verified = word == expected;
  lab.record(result);
}
#endif

void hello(Lab& lab, [[maybe_unused]] int block_size) {
#ifdef __CUDACC__
  if (lab.hasGpu()) printOnDevice(lab, block_size);
#endif

  char word[kLength] = "Hello ";
  const Result host = lab.onHost("Add in a loop", [&] { addOnHost(word, kOffsets); });
  lab.print(text("On the CPU: Hello %s", word));
  lab.record(host);

#ifdef __CUDACC__
  if (lab.hasGpu()) addOnDevice(lab, word);
#endif
}

}  // namespace metamarch::tutorial
