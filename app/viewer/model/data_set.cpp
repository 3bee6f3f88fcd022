#include "app/viewer/model/data_set.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "app/viewer/model/background.hpp"

namespace metamarch::viewer {
namespace {

Particles scaleRadii(Particles particles, double scale) {
  particles.radius *= scale;
  if (scale == 1 || particles.radii.empty()) return particles;
  using Arrays = std::pair<std::shared_ptr<const void>, std::vector<float>>;
  const auto arrays = std::make_shared<Arrays>(
      particles.owner, std::vector(particles.radii.begin(), particles.radii.end()));
  for (float& radius : arrays->second) radius *= scale;
  particles.radii = arrays->second;
  particles.owner = arrays;
  return particles;
}

/// A side of the box that has not been moved in lets through all of every frame.
Particles clip(Particles particles, const Box& shares, const Grid& grid) {
  if (shares == kUnitBox) return particles;
  Box bounds = boxOf(gridOf(particles));
  const glm::dvec3 low = pointIn(grid, toGlm(shares.min));
  const glm::dvec3 high = pointIn(grid, toGlm(shares.max));
  for (int axis = 0; axis < 3; ++axis) {
    bounds.min[axis] = shares.min[axis] > 0 ? low[axis] : std::min(bounds.min[axis], low[axis]);
    bounds.max[axis] = shares.max[axis] < 1 ? high[axis] : std::max(bounds.max[axis], high[axis]);
  }
  particles.bounds = bounds;
  return particles;
}

DataSet::Frame wholeFrame(std::size_t index, const Source& source) {
  const auto whole = std::make_shared<const Source>(source);
  const auto* volume = std::get_if<Volume>(&source);
  return {index, {}, whole, whole, volume != nullptr ? histogramOf(*volume, 96) : Histogram{}};
}

DataSet::Frame nextFrame(DataSet::Frame frame, const Input& input, const Grid& grid,
                         std::size_t index, const Cut& cut) {
  if (index != frame.index) frame = wholeFrame(index, input.load(index).source);
  if (cut == frame.cut) return frame;
  frame.cut = cut;
  if (const auto* volume = std::get_if<Volume>(frame.whole.get())) {
    frame.shown = std::make_shared<const Source>(crop(*volume, cut.clip));
  } else {
    const Particles scaled = scaleRadii(std::get<Particles>(*frame.whole), cut.radius_scale);
    frame.shown = std::make_shared<const Source>(clip(scaled, cut.clip, grid));
  }
  return frame;
}

}  // namespace

Volume crop(const Volume& volume, const Box& clip) {
  if (clip == kUnitBox) return volume;
  Volume part = volume;
  glm::vec<3, std::size_t> first;
  for (int axis = 0; axis < 3; ++axis) {
    const long last = volume.dims[axis] - 1;
    const long low = std::clamp(std::lround(clip.min[axis] * last), 0L, last - 1);
    first[axis] = low;
    part.dims[axis] = std::clamp(std::lround(clip.max[axis] * last), low + 1, last) - low + 1;
  }
  const glm::dvec3 corner = transformed(volume.transform, first);
  for (int axis = 0; axis < 3; ++axis) part.transform[axis][3] = corner[axis];

  const std::size_t size = sizeOf(volume.type);
  const std::size_t row = size * part.dims[0];
  const auto bytes = std::make_shared<std::vector<std::byte>>(row * part.dims[1] * part.dims[2]);
  std::byte* out = bytes->data();
  for (std::size_t z = first.z; z < first.z + part.dims[2]; ++z) {
    for (std::size_t y = first.y; y < first.y + part.dims[1]; ++y, out += row) {
      const std::size_t sample = (z * volume.dims[1] + y) * volume.dims[0] + first.x;
      std::memcpy(out, static_cast<const std::byte*>(volume.data) + sample * size, row);
    }
  }
  part.data = bytes->data();
  part.owner = bytes;
  return part;
}

DataSet::DataSet(Input input, std::size_t index, const LoadedFrame& loaded)
    : input_(std::move(input)),
      first_grid_(gridOf(loaded.source, loaded.options)),
      frame_(wholeFrame(index, loaded.source)),
      last_begun_(index, {}) {}

void DataSet::update(std::size_t index, const Cut& cut) {
  if (finished(next_)) frame_ = next_.get();
  if (busy() || last_begun_ == std::pair(index, cut)) return;
  last_begun_ = {index, cut};
  next_ = std::async(std::launch::async, nextFrame, frame_, input_, first_grid_, index, cut);
}

std::function<std::shared_ptr<const Source>(std::size_t)> DataSet::frameMaker(
    const Cut& cut) const {
  return [frame = frame_, input = input_, grid = first_grid_, cut](std::size_t index) mutable {
    frame = nextFrame(frame, input, grid, index, cut);
    return frame.shown;
  };
}

}  // namespace metamarch::viewer
