#include "io/volume/stored_volume.hpp"

#include <algorithm>
#include <cmath>

#include "io/failure.hpp"
#include "io/limits.hpp"
#include "io/text_array.hpp"
#include "io/volume/gather.hpp"
#include "plan/validate.hpp"

namespace metamarch::io {
namespace {

FileFrame readFrame(const StoredVolume& stored, std::size_t frame) {
  stored.data.checkUnchanged();
  Volume volume{.type = sampleTypeOf(stored.scalar),
                .transform = stored.transform,
                .value_scale = stored.value_scale,
                .value_offset = stored.value_offset};
  StridedSamples samples{stored.data, stored.scalar, stored.big_endian};
  std::size_t stride = sizeOf(stored.scalar);
  for (const Axis& axis : stored.axes) {
    if (axis.role == Axis::kFrames) {
      samples.bytes = samples.bytes.from(frame % axis.size * stride);
      frame /= axis.size;
    } else {
      volume.dims[axis.role] = static_cast<int>(axis.size);
      samples.dims[axis.role] = axis.size;
      samples.strides[axis.role] = stride;
    }
    stride *= axis.size;
  }
  volume.owner = gather(samples);
  volume.data = volume.owner.get();
  return {volume, stored.units, stored.world, stored.warnings};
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
  data = takeTextArray(text, sampleCount(), sampleTypeOf(scalar));
  markParsed();
}

void StoredVolume::markParsed() {
  scalar = scalarOf(sampleTypeOf(scalar));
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
  return {frames,
          [stored = std::move(stored)](std::size_t frame) { return readFrame(stored, frame); }};
}

}  // namespace metamarch::io
