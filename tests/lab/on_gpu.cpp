// lab_on_gpu EXERCISE FILE runs an answer once on the GPU, at the emulator's size, for NVIDIA's
// tools to watch. The lab itself keeps an answer with mistakes away from the GPU.
#include <iostream>

#include "app/lab/gpu_device.hpp"
#include "app/lab/source.hpp"
#include "app/lab/trial.hpp"

int main(int argc, char** argv) try {
  using namespace metamarch::lab;
  const Exercise* exercise = argc == 3 ? findExercise(argv[1]) : nullptr;
  if (exercise == nullptr) return 2;
  const auto gpu = GpuDevice::open();
  if (!gpu->load({exercise, readSource(argv[2])}).empty()) return 2;
  Trial trial(*gpu, 1);
  exercise->run(trial);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
