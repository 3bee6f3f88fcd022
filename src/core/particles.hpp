// Particles become balls on the back end that meshes them.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>

#include "core/color.hpp"
#include "core/elements.hpp"

namespace metamarch {

inline constexpr double kParticleThreshold = 0.6;

/// The box of the particles' centres and their largest radius. Merging is exact, so any order of
/// merging, on either back end, gives the same grid.
struct ParticleExtent {
  Float3 min{FLT_MAX, FLT_MAX, FLT_MAX};
  Float3 max{-FLT_MAX, -FLT_MAX, -FLT_MAX};
  float radius = 0;

  METAMARCH_HD ParticleExtent merged(const ParticleExtent& other) const {
    const auto low = [](float a, float b) { return a < b ? a : b; };
    const auto high = [](float a, float b) { return a > b ? a : b; };
    return {{low(min.x, other.min.x), low(min.y, other.min.y), low(min.z, other.min.z)},
            {high(max.x, other.max.x), high(max.y, other.max.y), high(max.z, other.max.z)},
            high(radius, other.radius)};
  }
};

/// The arrays of a Particles, in a form that a kernel can take.
struct ParticleArrays {
  const Vec3f* positions;
  const float* radii;   ///< Or null.
  const Color* colors;  ///< Or null.
  float radius;
  float radius_scale;
  std::uint32_t count;

  static ParticleArrays of(const Particles& particles) {
    return {particles.positions.data(),
            particles.radii.empty() ? nullptr : particles.radii.data(),
            particles.colors.empty() ? nullptr : particles.colors.data(),
            static_cast<float>(particles.radius),
            static_cast<float>(particles.radius_scale),
            static_cast<std::uint32_t>(particles.positions.size())};
  }

  /// The extent of one particle: empty, with radius 0, if it is to be skipped.
  METAMARCH_HD ParticleExtent extent(std::uint32_t index) const {
    const Float3 at{positions[index][0], positions[index][1], positions[index][2]};
    const float size = (radii != nullptr ? radii[index] : radius) * radius_scale;
    const bool usable = size > 0 && fabsf(at.x) + fabsf(at.y) + fabsf(at.z) + size <= FLT_MAX;
    return usable ? ParticleExtent{at, at, size} : ParticleExtent{};
  }
};

struct ParticleSource {
  ParticleArrays arrays;
  Vec3 zero;  ///< Where the field's coordinates start, in the particles' own.
  double cell;
  const float* attribute = nullptr;  ///< If set, these values stand in for the colours.
  int components = 0;

  ParticleSource carrying(const float* values, int count) const {
    return {arrays, zero, cell, values, count};
  }

  METAMARCH_HD Float3 colorOf(std::uint32_t index) const {
    if (attribute == nullptr) {
      return arrays.colors != nullptr ? linearColor(arrays.colors[index]) : Float3{};
    }
    const auto value = [&](int i) {
      const float stored = i < components ? attribute[std::size_t{index} * components + i] : 0;
      return fabsf(stored) <= FLT_MAX ? stored : 0;
    };
    return {value(0), value(1), value(2)};
  }

  METAMARCH_HD Ball ball(std::uint32_t index) const {
    const ParticleExtent particle = arrays.extent(index);
    // One that is skipped is out of all reach, for those who take every strength to be 1.
    if (particle.radius == 0) return {1, {kHugeFactor, 0, 0}, 0, {}};
    const double cells = cell / (kParticleReach * particle.radius);
    const float scale = cells < kHugeFactor ? static_cast<float>(cells) : kHugeFactor;
    const double factor = scale / cell;
    return {scale,
            {static_cast<float>((zero[0] - particle.min.x) * factor),
             static_cast<float>((zero[1] - particle.min.y) * factor),
             static_cast<float>((zero[2] - particle.min.z) * factor)},
            1,
            colorOf(index)};
  }
};

}  // namespace metamarch
