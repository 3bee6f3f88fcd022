// A first kernel, and a first trip to the GPU's memory and back.
#include <algorithm>

#include "cuda/tutorial/capture.hpp"
#include "cuda/tutorial/device.cuh"
#include "cuda/tutorial/hello_kernels.cuh"
#include "cuda/tutorial/lab.hpp"

namespace metamarch::tutorial {

static void addOnHost(char* word, const int* offsets) {
  for (int i = 0; i < kLength; ++i) word[i] += offsets[i];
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
  lab.print(text("The %s says: %s", lab.deviceName(), printed.c_str()));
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

  lab.print(text("%s: Hello %s", lab.hasGpu() ? "On the GPU" : "In the emulator", word));
  result.verified = word == expected;
  lab.record(result);
}

void hello(Lab& lab, int block_size) {
  if (lab.hasDevice()) printOnDevice(lab, block_size);

  char word[kLength] = "Hello ";
  const Result host = lab.onHost("Add in a loop", [&] { addOnHost(word, kOffsets); });
  lab.print(text("On the CPU: Hello %s", word));
  lab.record(host);

  if (lab.hasDevice()) addOnDevice(lab, word);
}

}  // namespace metamarch::tutorial
