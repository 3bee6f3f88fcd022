#include "io/volume/stored_volume.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/failure.hpp"
#include "io/limits.hpp"
#include "io/text_array.hpp"
#include "io/volume/gather.hpp"
#include "plan/validate.hpp"

namespace metamarch::io {
namespace {

StridedSamples samplesOf(const StoredVolume& stored, std::size_t frame) {
  stored.data.checkUnchanged();
  StridedSamples samples{stored.data, stored.scalar, stored.big_endian};
  std::size_t stride = sizeOf(stored.scalar);
  for (const Axis& axis : stored.axes) {
    if (axis.role == Axis::kFrames) {
      samples.bytes = samples.bytes.from(frame % axis.size * stride);
      frame /= axis.size;
    } else {
      samples.dims[axis.role] = axis.size;
      samples.strides[axis.role] = stride;
    }
    stride *= axis.size;
  }
  return samples;
}

/// `data` holds the samples, in the given type and with the given strides.
ParsedFrame frameOf(const StoredVolume& stored, const std::array<std::size_t, 3>& dims,
                    const std::shared_ptr<const void>& data, SampleType type,
                    const std::optional<Strides>& strides) {
  const Volume volume{
      .data = data.get(),
      .type = type,
      .dims = {static_cast<int>(dims[0]), static_cast<int>(dims[1]), static_cast<int>(dims[2])},
      .transform = stored.transform,
      .value_scale = stored.value_scale,
      .value_offset = stored.value_offset,
      .owner = data,
      .strides = strides};
  return {volume, stored.units, stored.world, stored.warnings};
}

ParsedFrame readFrame(const StoredVolume& stored, std::size_t frame) {
  const StridedSamples samples = samplesOf(stored, frame);
  const SampleType type = widenedTypeOf(stored.scalar);
  return frameOf(stored, samples.dims, gather(samples, type), type, {});
}

ParsedFrame viewFrame(const StoredVolume& stored, std::size_t frame) {
  const StridedSamples samples = samplesOf(stored, frame);
  const std::size_t size = sizeOf(stored.scalar);
  Strides strides{};
  if (samples.isNative() && std::ranges::max(samples.strides) / size <= kMaxStride) {
    for (int i = 0; i < 3; ++i) strides[i] = static_cast<std::ptrdiff_t>(samples.strides[i] / size);
    return frameOf(stored, samples.dims, {samples.bytes.owner(), samples.bytes.data()},
                   stored.scalar, strides);
  }
  // Converted in the file's own order, which reads and writes each page once.
  StridedSamples in_order = samples;
  std::ptrdiff_t stride = 1;
  int place = 0;
  for (const Axis& axis : stored.axes) {
    if (axis.role == Axis::kFrames) continue;
    in_order.dims[place] = axis.size;
    in_order.strides[place++] = samples.strides[axis.role];
    strides[axis.role] = std::exchange(stride, stride * static_cast<std::ptrdiff_t>(axis.size));
  }
  return frameOf(stored, samples.dims, gather(in_order, stored.scalar), stored.scalar, strides);
}

}  // namespace

std::uint64_t StoredVolume::sampleCount() const {
  std::uint64_t count = 1;
  int grid_axes = 0;
  std::string shape;
  for (const Axis& axis : axes) shape += (shape.empty() ? "" : " x ") + std::to_string(axis.size);
  for (const Axis& axis : axes) {
    count = saturatingProduct(count, axis.size);
    if (axis.role == Axis::kFrames) continue;
    ++grid_axes;
    if (axis.size < 2) fail("a volume needs 2 or more samples on each axis, not " + shape);
    checkLimit(axis.size, kMaxAxisSamples, "samples on an axis");
  }
  if (grid_axes != 3) {
    fail("a volume needs 3 axes in space, but this has " + std::to_string(grid_axes));
  }
  if (count == 0) fail("there are no samples: the size is " + shape);
  checkLimit(saturatingProduct(count, sizeOf(scalar)), kMaxFileBytes,
             "bytes of samples promised by the header");
  return count;
}

void StoredVolume::parseData(std::string_view& text) {
  markParsed();
  data = takeTextArray(text, sampleCount(), scalar);
}

void StoredVolume::markParsed() {
  scalar = parsedTypeOf(scalar);
  big_endian = false;
}

void StoredVolume::setColumn(std::size_t column, std::span<const double> vector, double factor) {
  for (std::size_t row = 0; row < 3; ++row) transform[row][column] = vector[row] * factor;
}

Reader volumeReader(StoredVolume stored) {
  checkPromise(stored.byteCount(), stored.data.size(), "bytes of samples");
  if (!std::isnormal(stored.value_scale) || !std::isfinite(stored.value_offset)) {
    fail("the header's value scaling is zero or not finite");
  }
  std::uint64_t frames = 1;
  Grid grid{{}, stored.transform};
  for (const Axis& axis : stored.axes) {
    if (axis.role == Axis::kFrames) {
      frames *= axis.size;
    } else {
      grid.dims[axis.role] = static_cast<int>(axis.size);
    }
  }
  validate(grid);
  checkLimit(frames, kMaxFrames, "frames");
  const auto shared = std::make_shared<const StoredVolume>(std::move(stored));
  return {.frames = frames,
          .read = [shared](std::size_t frame) { return readFrame(*shared, frame); },
          .view = [shared](std::size_t frame) { return viewFrame(*shared, frame); }};
}

}  // namespace metamarch::io
