#include "app/cli/shared_options.hpp"

#include "app/cli/words.hpp"

namespace metamarch {

Backend resolveBackend(Backend asked) {
  if (asked == Backend::kCpu) return asked;
  const BackendStatus cuda = backendStatus(Backend::kCuda);
  if (cuda.available) return Backend::kCuda;
  if (asked == Backend::kCuda) {
    throw Error(Error::Kind::kDevice, "cannot use CUDA: " + cuda.description);
  }
  printChoice({Backend::kCpu, Reason::kNoGpu});
  return Backend::kCpu;
}

}  // namespace metamarch
