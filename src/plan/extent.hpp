// Boxes that hold elements through the whole of their motion.
#pragma once

#include <limits>
#include <span>

#include "plan/pose.hpp"

namespace metamarch {

inline constexpr double kFar = std::numeric_limits<double>::infinity();
inline constexpr Box kNoBox{{kFar, kFar, kFar}, {-kFar, -kFar, -kFar}};

bool isEmpty(const Box& box);
Box united(const Box& a, const Box& b);
Box grown(const Box& box, double by);

/// Half the sides of a box about a metaball's position that holds every point with d <= distance.
Vec3 halfSizesAt(const Element& metaball, double distance);

/// Whether a metaball can bring the field from zero to the level.
bool buildsSurface(const Element& metaball, double level);

/// Holds each metaball that builds the surface, out to `reach`, or else to its own radius.
Box extentOfMetaballs(std::span<const Element> elements, double level, std::optional<double> reach);

/// Holds what the solids add, and takes no notice of what is subtracted. Beyond it, the field is at
/// least the distance from the box along any axis.
Box extentOfSolids(std::span<const Element> elements);

}  // namespace metamarch
