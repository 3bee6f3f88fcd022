#include "app/cli/shared_options.hpp"

#include "app/cli/console.hpp"

namespace metamarch {

Backend resolveBackend(Backend asked) {
  if (asked == Backend::kCpu) return asked;
  const BackendStatus cuda = backendStatus(Backend::kCuda);
  if (cuda.available) return Backend::kCuda;
  if (asked == Backend::kCuda) {
    throw Error(Error::Kind::kDevice, "cannot use CUDA: " + cuda.description);
  }
  printNote("using the CPU: " + cuda.description);
  return Backend::kCpu;
}

const char* backendName(Backend backend) {
  return backend == Backend::kCuda ? "cuda" : backend == Backend::kCpu ? "cpu" : "auto";
}

const char* insideName(Inside inside) {
  return inside == Inside::kAbove ? "above" : "below";
}

const char* sampleTypeName(SampleType type) {
  return kSampleTypeNames.at(static_cast<std::size_t>(type));
}

void printRemarks(const LoadedFrame& frame) {
  for (const std::string& warning : frame.warnings) printWarning(warning);
  for (const std::string& choice : frame.choices) printNote(choice);
}

}  // namespace metamarch
