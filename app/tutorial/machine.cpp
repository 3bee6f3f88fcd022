#include "app/tutorial/machine.hpp"

#include <array>

#include "base/host_memory.hpp"
#include "cuda/tutorial/lab.hpp"
#include "metamarch/mesher.hpp"
#if METAMARCH_HAS_CUDA
#include "cuda/runtime.hpp"
#endif

namespace metamarch::tutorial {
namespace {

double freeDeviceBytes() {
  std::size_t free = 0;
#if METAMARCH_HAS_CUDA
  std::size_t total = 0;
  gpu::check(cudaMemGetInfo(&free, &total), "measure its free memory");
#endif
  return static_cast<double>(free);
}

}  // namespace

std::optional<GpuProperties> gpuProperties() {
#if METAMARCH_HAS_CUDA
  if (backendStatus(Backend::kCuda).available) {
    int device = 0;
    int kilohertz = 0;
    cudaDeviceProp gpu{};
    constexpr const char* kAction = "describe the GPU";
    gpu::check(cudaGetDevice(&device), kAction);
    gpu::check(cudaGetDeviceProperties(&gpu, device), kAction);
    gpu::check(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, device), kAction);
    return GpuProperties{gpu.name,
                         text("%d.%d", gpu.major, gpu.minor),
                         gpu.multiProcessorCount,
                         gpu.maxThreadsPerMultiProcessor,
                         gpu.maxBlocksPerMultiProcessor,
                         gpu.maxThreadsPerBlock,
                         gpu.warpSize,
                         static_cast<double>(gpu.sharedMemPerBlock),
                         static_cast<double>(gpu.totalGlobalMem),
                         2e3 * kilohertz * gpu.memoryBusWidth / 8};  // Two transfers in a clock.
  }
#endif
  return std::nullopt;
}

void startGpu() {
#if METAMARCH_HAS_CUDA
  constexpr const char* kAction = "start";
  int number = 0;
  gpu::DeviceBuffer buffer;
  int* copy = buffer.reserve<int>(1);
  gpu::check(cudaMemset(copy, 0, sizeof number), kAction);
  gpu::check(cudaMemcpy(copy, &number, sizeof number, cudaMemcpyHostToDevice), kAction);
  gpu::check(cudaMemcpy(&number, copy, sizeof number, cudaMemcpyDeviceToHost), kAction);
#endif
}

void requireMemory(const Lesson& lesson, double size, bool on_gpu_too) {
  if (lesson.footprint == nullptr) return;
  const auto require = [&](double needed, double free, const char* memory) {
    if (needed <= free) return;
    const std::string option(lesson.controls[0].option);
    throw Error(
        Error::Kind::kTooLarge,
        text("%s %.15g needs %s of %s memory, and only %s is free; try a smaller value",
             option.c_str(), size, showBytes(needed).c_str(), memory, showBytes(free).c_str()));
  };
  const Footprint needed = lesson.footprint(size);
  require(needed.host, freeHostBytes(), "host");
  if (on_gpu_too) require(needed.device, freeDeviceBytes(), "GPU");
}

std::string showBytes(double bytes) {
  constexpr std::array kUnits{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  for (; bytes >= 1000 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return text("%.3g %s", bytes, kUnits[unit]);
}

}  // namespace metamarch::tutorial
