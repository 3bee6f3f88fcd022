// How far apart particles are.
#pragma once

#include <span>

#include "metamarch/types.hpp"

namespace metamarch {

/// The median distance from a particle to its sixth nearest neighbour, which on a cubic lattice is
/// the spacing. Infinite if there are no two particles in different places.
double spacingOf(std::span<const Vec3f> positions);

}  // namespace metamarch
