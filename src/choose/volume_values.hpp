// Reading a volume in host memory, whatever its type, scaling and strides.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>

#include "base/mapped_file.hpp"
#include "base/parallel.hpp"
#include "core/layout.hpp"
#include "plan/volume_view.hpp"

namespace metamarch {

/// Throws Error unless it is a valid volume in host memory.
void requireOnHost(const Volume& volume);

inline std::size_t sampleCount(const Volume& volume) {
  return std::size_t{1} * volume.dims[0] * volume.dims[1] * volume.dims[2];
}

/// Taking every so many samples gives a fair selection, which is quick to sort.
std::size_t samplingStep(const Volume& volume, std::size_t most_values = 1 << 17);

inline bool holdsFloats(const Volume& volume) {
  using enum SampleType;
  return volume.type == kFloat16 || volume.type == kBfloat16 || volume.type == kFloat32 ||
         volume.type == kFloat64;
}

/// The place in the grid of sample number `index`, counting with the first axis fastest.
inline std::array<int, 3> placeOf(const Volume& volume, std::size_t index) {
  const std::size_t row = index / volume.dims[0];
  return {static_cast<int>(index % volume.dims[0]), static_cast<int>(row % volume.dims[1]),
          static_cast<int>(row / volume.dims[1])};
}

inline double valueOf(const Volume& volume, double sample) {
  return sample * volume.value_scale + volume.value_offset;
}

/// Holds any double and any 64-bit integer.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64);

/// The value of the sample that lies `offset` samples into the volume's memory.
Exact exactValue(const Volume& volume, std::ptrdiff_t offset);

inline std::ptrdiff_t offsetOf(const Volume& volume, const std::array<int, 3>& place) {
  const Strides strides = stridesOf(volume);
  return place[0] * strides[0] + place[1] * strides[1] + place[2] * strides[2];
}

/// The value of sample number `index`.
inline double valueAt(const Volume& volume, std::size_t index) {
  return static_cast<double>(exactValue(volume, offsetOf(volume, placeOf(volume, index))));
}

/// Samples that are evenly spaced in memory. The offset and the stride are counted in samples.
struct SampleRun {
  std::ptrdiff_t offset;
  std::ptrdiff_t stride;
  std::size_t count;

  SampleRun part(std::size_t first, std::size_t most) const {
    return {offset + static_cast<std::ptrdiff_t>(first) * stride, stride,
            std::min(most, count - first)};
  }
};

/// As many values as are worth converting at a time.
using ValueBuffer = std::array<double, 1024>;

/// The values of a run that fits the buffer.
std::span<const double> readValues(const Volume& volume, const SampleRun& run, ValueBuffer& buffer);

/// Passes once through the volume, in the order of its memory and on every core. Each task calls
/// add(value, run) on its own copy of `empty`, and the copies are then joined.
template <class Value, class Add, class Join>
Value reduceRuns(const Volume& volume, const Value& empty, const Add& add, const Join& join) {
  const Int3 in_grid = sourceOf(volume).strides;
  const AxisOrder order = AxisOrder::of(in_grid);
  const Int3 dims = order.toMemory(toInt3(volume.dims));
  const Int3 strides = order.toMemory(in_grid);
  const auto part = [&](std::size_t first, std::size_t end) {
    Value value = empty;
    SampleRun run{0, strides.x, 0};
    for (std::size_t row = first; row < end; ++row) {
      const std::ptrdiff_t offset = sampleOffset(
          strides, {0, static_cast<int>(row % dims.y), static_cast<int>(row / dims.y)});
      if (offset != run.part(run.count, 0).offset) {
        add(value, run);
        run = {offset, strides.x, 0};
      }
      run.count += dims.x;
    }
    add(value, run);
    return value;
  };
  const std::size_t rows = std::size_t{1} * dims.y * dims.z;
  const std::size_t grain = std::max<std::size_t>((1 << 16) / dims.x, rows / 1024);
  Value total = parallelReduce(rows, grain, empty, part, join);
  MappedFile::checkHolderOf(volume.data);
  return total;
}

/// The same, with add(value, number) for each sample's value.
template <class Value, class Add, class Join>
Value reduceValues(const Volume& volume, const Value& empty, const Add& add, const Join& join) {
  const auto add_run = [&](Value& value, const SampleRun& run) {
    ValueBuffer buffer;
    for (std::size_t i = 0; i < run.count; i += buffer.size()) {
      for (const double number : readValues(volume, run.part(i, buffer.size()), buffer))
        add(value, number);
    }
  };
  return reduceRuns(volume, empty, add_run, join);
}

}  // namespace metamarch
