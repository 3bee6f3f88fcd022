// Where most of the particles are, whatever a few strays do.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "metamarch/source.hpp"

namespace metamarch {

/// Up to `count` of the finite positions, no two alike. They are picked by a hash of the position,
/// so their order does not matter, and one particle more or less hardly ever changes them.
std::vector<Vec3f> pickWitnesses(std::span<const Vec3f> positions, std::size_t count);

/// Relative to the particles' origin.
struct Bulk {
  Vec3 middle{};    ///< The median on each axis.
  double side = 0;  ///< The longest of the box that leaves out a hundredth at each end.
};

Bulk bulkOf(const Particles& particles);

/// The particles within `reach` of the middle on every axis.
struct NearBulk {
  Box centres{};  ///< In the world.
  std::size_t left_out = 0;
};

NearBulk nearBulk(const Particles& particles, const Bulk& bulk, double reach);

}  // namespace metamarch
