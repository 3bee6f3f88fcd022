// Reading a volume in host memory, whatever its type and scaling.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>

#include "metamarch/source.hpp"

namespace metamarch {

inline std::size_t sampleCount(const Volume& volume) {
  return std::size_t{1} * volume.dims[0] * volume.dims[1] * volume.dims[2];
}

/// Taking every so many samples gives a fair selection, which is quick to sort.
inline std::size_t samplingStep(const Volume& volume) {
  constexpr std::size_t kMostValues = 1 << 17;
  std::size_t step = sampleCount(volume) / kMostValues + 1;
  while (std::gcd(step, sampleCount(volume)) != 1) ++step;  // Or it would keep to a few planes.
  return step;
}

/// Calls `visit` with a span of the stored samples, in their own type.
template <class Visit>
void visitSamples(const Volume& volume, const Visit& visit) {
  const auto read = [&]<class Sample>(Sample) {
    visit(std::span(static_cast<const Sample*>(volume.data), sampleCount(volume)));
  };
  // clang-format off
  switch (volume.type) {
    case SampleType::kUint8: return read(std::uint8_t{});
    case SampleType::kInt8: return read(std::int8_t{});
    case SampleType::kUint16: return read(std::uint16_t{});
    case SampleType::kInt16: return read(std::int16_t{});
    case SampleType::kUint32: return read(std::uint32_t{});
    case SampleType::kInt32: return read(std::int32_t{});
    case SampleType::kFloat32: return read(float{});
    case SampleType::kFloat64: return read(double{});
  }
  // clang-format on
}

inline double valueOf(const Volume& volume, double sample) {
  return sample * volume.value_scale + volume.value_offset;
}

}  // namespace metamarch
