#include "plan/grid_fit.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "plan/pose.hpp"

namespace metamarch {
namespace {

/// What is sampled when there is nothing to fit.
constexpr Box kUnitBox{{-1, -1, -1}, {1, 1, 1}};

/// Cubic cells from box.min, with `samples` along the longest side.
FieldGrid gridOfSamples(const Box& box, const Vec3& origin, int samples) {
  const Vec3 sides = difference(box.max, box.min);
  const double cell = std::ranges::max(sides) / (samples - 1);
  Grid grid{};
  for (int axis = 0; axis < 3; ++axis) {
    const double cells = std::ceil(sides[axis] / cell - kOnSample);
    grid.dims[axis] = cells >= 1 ? static_cast<int>(std::min<double>(cells + 1, samples)) : 2;
    grid.transform[axis][axis] = cell;
    grid.transform[axis][3] = box.min[axis] + origin[axis];
  }
  return {grid, box.min, {}, {}};
}

/// The whole multiples of `cell` that cover the box.
FieldGrid gridOfCells(const Box& box, const Vec3& origin, double cell) {
  Grid grid{};
  Vec3 anchor{};
  std::array<int, 3> shift{};
  for (int axis = 0; axis < 3; ++axis) {
    const double first = std::floor((box.min[axis] + origin[axis]) / cell + kOnSample);
    const double last = std::ceil((box.max[axis] + origin[axis]) / cell - kOnSample);
    if (!(last - first < kMaxAxisSamples && std::abs(first) < 0x1p52)) {
      throw Error(Error::Kind::kTooLarge,
                  "cells of " + showNumber(cell) + " are too small for a side of " +
                      showNumber(box.max[axis] - box.min[axis]) + " at " +
                      showNumber(box.min[axis] + origin[axis]) + ": a grid has at most " +
                      showCount(kMaxAxisSamples) + " samples on an axis",
                  {{Parameter::kCell}, {Parameter::kBounds}});
    }
    const double zero =
        kAnchorCells * std::round((first + last) / 2 / kAnchorCells) + 0.0;  // No -0.
    grid.dims[axis] = std::max(static_cast<int>(last - first) + 1, 2);
    grid.transform[axis][axis] = cell;
    grid.transform[axis][3] = first * cell;
    anchor[axis] = zero * cell;
    shift[axis] = static_cast<int>(first - zero);
  }
  return {grid, difference(anchor, origin), {shift[0], shift[1], shift[2]}, anchor};
}

/// The box is relative to `origin`.
FieldGrid gridOver(const Box& box, const Vec3& origin, const MeshOptions& options) {
  return options.cell ? gridOfCells(box, origin, *options.cell)
                      : gridOfSamples(box, origin, options.samples);
}

/// Whether an element can bring the field from zero to the level.
bool buildsSurface(const Element& element, double level) {
  return level == 0 || element.strength * level > 0;
}

/// The distance from the nearest element within which an inverse-square surface lies.
double inverseSquareReach(const Scene& scene, double level) {
  if (level == 0) {
    throw Error(Error::Kind::kInvalidInput,
                "an inverse-square surface at level 0 has no end; give the scene bounds or use "
                "another level",
                {{Parameter::kLevel}, {Parameter::kBounds}});
  }
  double sum = 0;
  for (const Element& element : scene.elements) {
    if (!buildsSurface(element, level)) continue;
    forEachImage(element,
                 [&](const Vec3&) { sum += element.strength * element.radius * element.radius; });
  }
  // A lone ball attains the bound, and would touch the border.
  return 1.01 * std::sqrt(sum / level);
}

/// It is empty if no element can make a surface.
Box fitLevel(const Scene& scene, double level) {
  constexpr double kFar = std::numeric_limits<double>::infinity();
  const bool cubic = scene.falloff == Falloff::kCubic;
  const double shared_reach = cubic ? 0 : inverseSquareReach(scene, level);
  Box box{{kFar, kFar, kFar}, {-kFar, -kFar, -kFar}};
  for (const Element& element : scene.elements) {
    if (!buildsSurface(element, level)) continue;
    const Vec3 half = halfSizesAt(element, cubic ? element.radius : shared_reach);
    forEachImage(element, [&](const Vec3& signs) {
      for (int axis = 0; axis < 3; ++axis) {
        const double centre = signs[axis] * element.position[axis];
        const double reach = half[axis] + std::abs(element.motion.amplitude[axis]);
        box.min[axis] = std::min(box.min[axis], centre - reach);
        box.max[axis] = std::max(box.max[axis], centre + reach);
      }
    });
  }
  return box;
}

}  // namespace

Box fitScene(const Scene& scene, double level, bool both_signs) {
  Box box = fitLevel(scene, level);
  const Box other = both_signs ? fitLevel(scene, -level) : box;
  for (int axis = 0; axis < 3; ++axis) {
    box.min[axis] = std::min(box.min[axis], other.min[axis]);
    box.max[axis] = std::max(box.max[axis], other.max[axis]);
  }
  return box.min[0] <= box.max[0] ? box : kUnitBox;
}

FieldGrid sceneGrid(const Scene& scene, const MeshOptions& options) {
  const double level = options.level.value_or(scene.threshold);
  const std::optional<Box>& bounds = options.bounds ? options.bounds : scene.bounds;
  return gridOver(bounds ? *bounds : fitScene(scene, level), {}, options);
}

FieldGrid particleGrid(const Particles& particles, const ParticleExtent& extent,
                       const MeshOptions& options) {
  Box box = kUnitBox;
  if (const std::optional<Box>& bounds = options.bounds ? options.bounds : particles.bounds) {
    box = {difference(bounds->min, particles.origin), difference(bounds->max, particles.origin)};
  } else if (extent.radius > 0) {
    const double reach = kParticleReach * extent.radius;
    box = {{extent.min.x - reach, extent.min.y - reach, extent.min.z - reach},
           {extent.max.x + reach, extent.max.y + reach, extent.max.z + reach}};
  }
  if (options.cell && needsExtent(particles, options) && extent.radius == 0) {
    box = {};  // A frame with no particles, whatever the size of a cell.
  }
  return gridOver(box, particles.origin, options);
}

ParticleExtent extentOf(const ParticleArrays& particles) {
  const auto part = [&](std::size_t first, std::size_t end) {
    ParticleExtent extent;
    for (auto i = static_cast<std::uint32_t>(first); i < end; ++i) {
      extent = extent.merged(particles.extent(i));
    }
    return extent;
  };
  return parallelReduce(particles.count, 1 << 14, ParticleExtent{}, part,
                        std::mem_fn(&ParticleExtent::merged));
}

}  // namespace metamarch
