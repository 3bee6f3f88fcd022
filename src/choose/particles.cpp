#include "choose/particles.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/text.hpp"
#include "choose/spacing.hpp"
#include "plan/grid_fit.hpp"
#include "plan/validate.hpp"

namespace metamarch {
namespace {

void requireOnHost(const Particles& particles) {
  validate(particles);
  if (particles.memory == Memory::kHost) return;
  throw Error(Error::Kind::kInvalidInput, "particles can only be studied in host memory");
}

int samplesFor(double side, double radius) {
  const double radii = side / radius;
  // Two cells to a radius look smooth. Where that is costly, one still catches every particle.
  const double cells =
      std::clamp(std::max(std::min(2 * radii, 1024.0), radii), 127.0, kMostChosenSamples - 1.0);
  return static_cast<int>(std::ceil(cells / 8)) * 8;  // So that rounding errors do not change it.
}

}  // namespace

Box boxOfCentres(const Particles& particles) {
  requireOnHost(particles);
  const ParticleExtent extent = extentOf(ParticleArrays::of({.positions = particles.positions}));
  const Vec3& origin = particles.origin;
  if (extent.radius == 0) return {origin, origin};
  return {{origin[0] + extent.min.x, origin[1] + extent.min.y, origin[2] + extent.min.z},
          {origin[0] + extent.max.x, origin[1] + extent.max.y, origin[2] + extent.max.z}};
}

Choice<double> chooseRadius(const Particles& particles) {
  requireOnHost(particles);
  // Large enough to leave next to no bubbles among particles that are scattered at random.
  constexpr double kRadiusOverSpacing = 0.7;
  const double spacing = spacingOf(particles.positions);
  return {std::isinf(spacing) ? 1 : roundToDigits(kRadiusOverSpacing * spacing, 3),
          Reason::kParticleSpacing};
}

double typicalRadius(const Particles& particles) {
  std::vector<float> radii;
  const std::size_t step = particles.radii.size() / 4096 | 1;
  for (std::size_t i = 0; i < particles.radii.size(); i += step) {
    if (std::isnormal(particles.radii[i]) && particles.radii[i] > 0)
      radii.push_back(particles.radii[i]);
  }
  std::ranges::sort(radii);
  return particles.radius_scale * (radii.empty() ? particles.radius : radii[radii.size() / 10]);
}

double longestSide(const Particles& particles, const std::optional<Box>& bounds) {
  return gridOf(particles, {.samples = 2, .bounds = bounds}).transform[0][0];
}

Choice<int> chooseSamples(const Particles& particles, const std::optional<Box>& bounds) {
  requireOnHost(particles);
  return {samplesFor(longestSide(particles, bounds), typicalRadius(particles)),
          Reason::kParticleRadius};
}

Choice<double> chooseCell(const Particles& particles, const std::optional<Box>& bounds) {
  // A simulation may start with a few drops, whose own grid would be far too fine for what follows.
  constexpr double kMostCellsInRadius = 4;
  const double side = longestSide(particles, bounds);
  const double radius = typicalRadius(particles);
  const double cell = std::max(side / (samplesFor(side, radius) - 1), radius / kMostCellsInRadius);
  return {roundToDigits(cell, 3), Reason::kSameInEveryFrame};
}

}  // namespace metamarch
