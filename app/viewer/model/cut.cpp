#include "app/viewer/model/cut.hpp"

#include <algorithm>

namespace metamarch::viewer {
namespace {

Volume clipped(const Volume& volume, const Box& clip) {
  std::array<int, 3> first{};
  std::array<int, 3> dims{};
  for (int axis = 0; axis < 3; ++axis) {
    const long last = volume.dims[axis] - 1;
    const long low = std::clamp(std::lround(clip.min[axis] * last), 0L, last - 1);
    first[axis] = low;
    dims[axis] = std::clamp(std::lround(clip.max[axis] * last), low + 1, last) - low + 1;
  }
  return crop(volume, first, dims);
}

}  // namespace

Source applyCut(const Source& whole, const Cut& cut) {
  Source part = whole;
  if (auto* volume = std::get_if<Volume>(&part)) {
    *volume = clipped(withGeometry(*volume, cut.spacing, cut.origin), cut.clip);
  } else if (auto* particles = std::get_if<Particles>(&part)) {
    particles->radius_scale *= cut.radius_scale;
  }
  return part;
}

std::optional<Box> boundsFor(const Source& whole, const Cut& cut, const Grid& grid) {
  if (!std::holds_alternative<Particles>(whole) || cut.clip == kUnitBox) return cut.bounds;
  // A side of the box that has not been moved in lets through all of every frame.
  Box box = boundsOf(gridOf(applyCut(whole, cut)));
  const glm::dvec3 low = pointIn(grid, toGlm(cut.clip.min));
  const glm::dvec3 high = pointIn(grid, toGlm(cut.clip.max));
  for (int axis = 0; axis < 3; ++axis) {
    box.min[axis] = cut.clip.min[axis] > 0 ? low[axis] : std::min(box.min[axis], low[axis]);
    box.max[axis] = cut.clip.max[axis] < 1 ? high[axis] : std::max(box.max[axis], high[axis]);
  }
  if (!cut.bounds) return box;
  box = overlapOf(box, *cut.bounds);
  return hasVolume(box) ? box : cut.bounds;
}

}  // namespace metamarch::viewer
