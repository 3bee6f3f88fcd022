#include "core/sample_type.hpp"

namespace metamarch {

std::size_t sizeOf(SampleType type) {
  return visitSampleType(type, [](auto sample) { return sizeof(sample); });
}

}  // namespace metamarch
