#include "choose/particles.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "choose/bulk.hpp"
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

/// Rounds down to a power of √2, so that a few particles more or less seldom change a choice.
double inSteps(double value) {
  return std::exp2(std::floor(2 * std::log2(value)) / 2);
}

/// The sum of `term(radius)` over the particles that have a usable one.
template <class Term>
double sumOverRadii(const Particles& particles, const Term& term) {
  if (particles.radii.empty()) {
    return term(particles.radius * particles.radius_scale) *
           static_cast<double>(particles.positions.size());
  }
  const auto part = [&](std::size_t first, std::size_t end) {
    double total = 0;
    for (const float radius : particles.radii.subspan(first, end - first)) {
      if (radius > 0 && std::isfinite(radius)) total += term(radius * particles.radius_scale);
    }
    return total;
  };
  return parallelReduce(particles.radii.size(), 1 << 16, 0.0, part, std::plus<>());
}

double cellForBlobs(const Particles& particles, double finest) {
  const double radius = typicalRadius(particles);
  // Two cells to a radius look smooth. Where that is costly, one still catches every particle.
  const double coarsest = std::clamp(inSteps(1024 * radius / bulkOf(particles).side), 1.0, 2.0);
  const double mean = sumOverRadii(particles, [](double one) { return one; }) /
                      static_cast<double>(particles.positions.size());
  double cell =
      std::min(radius / coarsest, radius * inSteps(std::max(mean / radius, 1.01)) / finest);
  while (blobWork(particles, cell) > 1) cell *= std::numbers::sqrt2;
  return cell;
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

Choice<double> blobRadius(double to_sixth) {
  // Large enough to leave next to no bubbles among particles that are scattered at random.
  constexpr double kRadiusOverSpacing = 0.7;
  return {std::isinf(to_sixth) ? 1 : roundToDigits(kRadiusOverSpacing * to_sixth, 3),
          Reason::kParticleSpacing};
}

Choice<double> fluidRadius(double at_rest) {
  return {std::isinf(at_rest) ? 1 : roundToDigits(at_rest / 2, 3), Reason::kRestSpacing};
}

Choice<double> chooseRadius(const Particles& particles, ParticleSurface surface) {
  requireOnHost(particles);
  const Spacing spacing(particles.positions);
  return surface == ParticleSurface::kFluid ? fluidRadius(spacing.atRest().spacing)
                                            : blobRadius(spacing.toSixth());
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

double blobWork(const Particles& particles, double cell) {
  const double terms = sumOverRadii(particles, [cell](double radius) {
    const double samples = 2 * kParticleReach * radius / cell + kBrickCells;
    return samples * samples * samples;
  });
  return terms / std::max(1e10, 1e4 * static_cast<double>(particles.positions.size()));
}

Choice<double> chooseCell(const Particles& particles, ParticleSurface surface) {
  requireOnHost(particles);
  // Cells to a radius: few particles are looked at closely, and cost little. From 23 for a handful
  // to 1 for 250,000, this gives a solid block of them some 130 samples a side.
  const double count = std::max<double>(static_cast<double>(particles.positions.size()), 1);
  const double fine = std::min(inSteps(71 / std::cbrt(count)), 16 * std::numbers::sqrt2);
  const double cell = surface == ParticleSurface::kFluid
                          ? particles.radius * particles.radius_scale / std::max(fine / 2, 4.0 / 3)
                      : surface == ParticleSurface::kMolecular
                          ? typicalRadius(particles) / std::max(fine, 2.0)
                      : particles.positions.empty() ? typicalRadius(particles)
                                                    : cellForBlobs(particles, fine);
  return {roundToDigits(cell, 3), Reason::kParticleRadius};
}

}  // namespace metamarch
