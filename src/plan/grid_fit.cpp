#include "plan/grid_fit.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "plan/pose.hpp"

namespace metamarch {
namespace {

/// What is sampled when there is nothing to fit.
constexpr Box kUnitBox{{-1, -1, -1}, {1, 1, 1}};

/// Cubic cells from box.min, with `samples` along the longest side.
Grid gridOver(const Box& box, int samples) {
  const Vec3 sides{box.max[0] - box.min[0], box.max[1] - box.min[1], box.max[2] - box.min[2]};
  const double cell = std::ranges::max(sides) / (samples - 1);
  Grid grid{};
  for (int axis = 0; axis < 3; ++axis) {
    // The tolerance keeps rounding from adding a layer to a side that is a whole number of cells.
    const double cells = std::ceil(sides[axis] / cell - 1e-6);
    grid.dims[axis] = cells >= 1 ? static_cast<int>(std::min<double>(cells + 1, samples)) : 2;
    grid.transform[axis][axis] = cell;
    grid.transform[axis][3] = box.min[axis];
  }
  return grid;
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
                "another level");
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

Box fitScene(const Scene& scene, double level) {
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
  return box.min[0] <= box.max[0] ? box : kUnitBox;
}

}  // namespace

Grid sceneGrid(const Scene& scene, const MeshOptions& options) {
  const double level = options.level.value_or(scene.threshold);
  return gridOver(scene.bounds ? *scene.bounds : fitScene(scene, level), options.samples);
}

Grid particleGrid(const Particles& particles, const ParticleExtent& extent,
                  const MeshOptions& options) {
  Box box = kUnitBox;
  if (particles.bounds) {
    for (int axis = 0; axis < 3; ++axis) {
      box.min[axis] = particles.bounds->min[axis] - particles.origin[axis];
      box.max[axis] = particles.bounds->max[axis] - particles.origin[axis];
    }
  } else if (extent.radius > 0) {
    const double reach = kParticleReach * extent.radius;
    box = {{extent.min.x - reach, extent.min.y - reach, extent.min.z - reach},
           {extent.max.x + reach, extent.max.y + reach, extent.max.z + reach}};
  }
  return gridOver(box, options.samples);
}

}  // namespace metamarch
