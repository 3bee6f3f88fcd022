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

std::size_t samplingStep(const Volume& volume, std::size_t most_values) {
  std::size_t step = sampleCount(volume) / most_values + 1;
  while (std::gcd(step, sampleCount(volume)) != 1) ++step;  // Or it would keep to a few planes.
  return step;
}

Exact exactValue(const Volume& volume, std::ptrdiff_t offset) {
  return visitSampleType(volume.type, [&]<class Sample>(Sample) -> Exact {
    const Sample sample = static_cast<const Sample*>(volume.data)[offset];
    if constexpr (requires { sample.exact; }) {
      if (volume.value_scale == 1 && volume.value_offset == 0) return sample.exact;
    }
    return valueOf(volume, sample);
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
