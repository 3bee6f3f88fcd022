#include "choose/volume_values.hpp"

#include <numeric>

#include "core/sample_type.hpp"
#include "plan/validate.hpp"

namespace metamarch {

void requireOnHost(const Volume& volume) {
  validate(volume);
  validate(Grid{volume.dims, volume.transform});
  if (volume.memory == Memory::kHost) return;
  throw Error(Error::Kind::kInvalidInput, "a volume's values can only be studied in host memory");
}

std::size_t samplingStep(const Volume& volume) {
  constexpr std::size_t kMostValues = 1 << 17;
  std::size_t step = sampleCount(volume) / kMostValues + 1;
  while (std::gcd(step, sampleCount(volume)) != 1) ++step;  // Or it would keep to a few planes.
  return step;
}

double valueAt(const Volume& volume, std::size_t index) {
  const Strides strides = stridesOf(volume);
  std::ptrdiff_t offset = 0;
  for (int axis = 0; axis < 3; ++axis) {
    offset += static_cast<std::ptrdiff_t>(index % volume.dims[axis]) * strides[axis];
    index /= volume.dims[axis];
  }
  return visitSampleType(volume.type, [&]<class Sample>(Sample) {
    return valueOf(volume, static_cast<const Sample*>(volume.data)[offset]);
  });
}

std::span<const double> readValues(const Volume& volume, const SampleRun& run,
                                   ValueBuffer& buffer) {
  visitSampleType(volume.type, [&]<class Sample>(Sample) {
    const Sample* samples = static_cast<const Sample*>(volume.data) + run.offset;
    for (std::size_t i = 0; i < run.count; ++i) {
      buffer[i] = valueOf(volume, samples[static_cast<std::ptrdiff_t>(i) * run.stride]);
    }
  });
  return {buffer.data(), run.count};
}

}  // namespace metamarch
