#include "plan/grid_fit.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "plan/extent.hpp"
#include "plan/fit_solids.hpp"
#include "plan/scene_elements.hpp"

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
FieldGrid gridOfCells(const Box& box, const Vec3& origin, double cell, bool sparse) {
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
    const bool stays = sparse && 2 * first <= kAnchorCells && -2 * last <= kAnchorCells;
    const double zero =
        stays ? 0 : kAnchorCells * std::round((first + last) / 2 / kAnchorCells) + 0.0;  // No -0.
    grid.dims[axis] = std::max(static_cast<int>(last - first) + 1, 2);
    grid.transform[axis][axis] = cell;
    grid.transform[axis][3] = first * cell;
    anchor[axis] = zero * cell;
    shift[axis] = static_cast<int>(first - zero);
  }
  return {grid, difference(anchor, origin), {shift[0], shift[1], shift[2]}, anchor};
}

/// The box is relative to `origin`.
FieldGrid gridOver(const Box& box, const Vec3& origin, const MeshOptions& options,
                   bool sparse = false) {
  FieldGrid field = options.cell ? gridOfCells(box, origin, *options.cell, sparse)
                                 : gridOfSamples(box, origin, options.samples);
  field.sparse = sparse;
  return field;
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
  std::vector<Element> storage;
  for (const Element& element : plainMetaballs(scene.elements, 0, storage)) {
    if (!buildsSurface(element, level)) continue;
    forEachImage(element,
                 [&](const Vec3&) { sum += element.strength * element.radius * element.radius; });
  }
  // A lone ball attains the bound, and would touch the border.
  return 1.01 * std::sqrt(sum / level);
}

/// It is empty if no element can make a surface.
Box fitLevel(const Scene& scene, double level) {
  if (scene.kind == SceneKind::kSolids) return fitSolids(scene, level);
  std::optional<double> reach;
  if (scene.falloff == Falloff::kInverseSquare) reach = inverseSquareReach(scene, level);
  return extentOfMetaballs(scene.elements, level, reach);
}

}  // namespace

double levelOf(const Scene& scene) {
  return scene.kind == SceneKind::kSolids ? 0 : scene.threshold;
}

Box fitScene(const Scene& scene, double level, bool both_signs) {
  const Box box = united(fitLevel(scene, level), both_signs ? fitLevel(scene, -level) : kNoBox);
  return isEmpty(box) ? kUnitBox : box;
}

FieldGrid sceneGrid(const Scene& scene, const MeshOptions& options) {
  const double level = options.level.value_or(levelOf(scene));
  const std::optional<Box>& bounds = options.bounds ? options.bounds : scene.bounds;
  return gridOver(bounds ? *bounds : fitScene(scene, level), {}, options);
}

double reachOf(double radius, const MeshOptions& options) {
  if (options.surface == ParticleSurface::kBlobs) return kParticleReach * radius;
  // A probe leaves nothing outside the atoms' convex hull.
  if (options.surface == ParticleSurface::kMolecular) return 1.02 * radius;
  // Only a heap of particles reaches further than 4 radii. With cells, empty space costs nothing.
  return options.cell ? 8 * std::max(radius, *options.cell) : 4 * radius;
}

FieldGrid particleGrid(const Particles& particles, const ParticleExtent& extent,
                       const MeshOptions& options) {
  Box box = kUnitBox;
  if (const std::optional<Box>& bounds = options.bounds ? options.bounds : particles.bounds) {
    box = {difference(bounds->min, particles.origin), difference(bounds->max, particles.origin)};
  } else if (extent.radius > 0) {
    const double reach = reachOf(extent.radius, options);
    box = {{extent.min.x - reach, extent.min.y - reach, extent.min.z - reach},
           {extent.max.x + reach, extent.max.y + reach, extent.max.z + reach}};
  }
  if (options.cell && needsExtent(particles, options) && extent.radius == 0) {
    box = {};  // A frame with no particles, whatever the size of a cell.
  }
  return gridOver(box, particles.origin, options, true);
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
