// Freezes a scene of metaballs at one time, in the coordinates of a grid.
#pragma once

#include <span>
#include <vector>

#include "core/elements.hpp"

namespace metamarch {

/// A grid of cubic cells.
struct SampleFrame {
  Vec3 zero;  ///< Where sample coordinates start, in the world.
  double cell;
  Box samples;  ///< The elements need only be right within this range of sample coordinates.
};

/// Rounds to a float within ±limit, so that absurd sizes cannot make a field NaN.
float boundedFloat(double value, double limit);
Float3 boundedFloats(const Vec3& values, double limit);

/// Whether any that is visible has a colour, at any time.
bool hasColors(std::span<const Element> elements);

/// Metaballs with no groups and no keys that are, at this time, the same as `elements`. They are in
/// `storage`, unless those were plain already. The functions below take only such.
std::span<const Element> plainMetaballs(std::span<const Element> elements, double time,
                                        std::vector<Element>& storage);

/// Whether every element is a ball, which is cheaper to evaluate than a Shape.
bool isAllBalls(std::span<const Element> elements);

/// Replaces `out` with the visible elements and their mirror images, in order.
void freeze(std::span<const Element> elements, double time, const SampleFrame& frame,
            std::vector<Ball>& out);
void freeze(std::span<const Element> elements, double time, const SampleFrame& frame,
            std::vector<Shape>& out);

}  // namespace metamarch
