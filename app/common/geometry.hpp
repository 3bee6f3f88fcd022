// Where elements and grids are in the world.
#pragma once

#include <array>

#include "metamarch/mesher.hpp"

namespace metamarch {

/// The most samples on an axis that the mesher takes.
inline constexpr int kMostSamples = 32768;

Vec3 centreAt(const Element& element, double time);

/// Whether time changes the scene's surface.
bool moves(const Scene& scene);

/// The grid's outermost samples.
std::array<Vec3, 8> cornersOf(const Grid& grid);

}  // namespace metamarch
