#include "app/lab/gpu_device.hpp"
#include "metamarch/mesher.hpp"

namespace metamarch::lab {

std::unique_ptr<GpuDevice> GpuDevice::open() {
  throw Error(Error::Kind::kDevice, backendStatus(Backend::kCuda).description);
}

}  // namespace metamarch::lab
