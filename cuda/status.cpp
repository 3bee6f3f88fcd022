// Whether CUDA works here, in words that a user can act on.
#include <string>

#include "cuda/queue.hpp"
#include "plan/gpu.hpp"

namespace metamarch::gpu {
namespace {

std::string versionText(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::string explain(cudaError_t error, const cudaDeviceProp& device) {
  int driver = 0;
  // Without a driver, the runtime reports that the driver is too old.
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    return "there is no NVIDIA driver";
  }
  switch (error) {
    case cudaErrorInsufficientDriver:
      return "the NVIDIA driver supports CUDA " + versionText(driver) + ", and this build needs " +
             versionText(CUDART_VERSION);
    case cudaErrorNoDevice:
      return "no NVIDIA GPU is visible";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
      return "this build has no code for the " + std::string(device.name) + " (sm_" +
             std::to_string(10 * device.major + device.minor) + ")";
    default:
      return cudaGetErrorString(error);
  }
}

}  // namespace

BackendStatus status() {
  int index = 0;
  cudaDeviceProp device{};
  cudaError_t error = cudaGetDevice(&index);
  if (error == cudaSuccess) error = cudaGetDeviceProperties(&device, index);
  if (error == cudaSuccess) error = findKernels();
  if (error == cudaSuccess) return {true, device.name};
  cudaGetLastError();
  return {false, explain(error, device)};
}

}  // namespace metamarch::gpu
