// Freezes a scene at one time, in the coordinates of a grid.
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

/// Whether every element is a plain ball, which is cheaper to evaluate than a Shape.
bool isAllBalls(const Scene& scene);

bool hasColors(const Scene& scene);

/// Replaces `out` with the visible elements and their mirror images, in order.
void freeze(std::span<const Element> elements, double time, const SampleFrame& frame,
            std::vector<Ball>& out);
void freeze(std::span<const Element> elements, double time, const SampleFrame& frame,
            std::vector<Shape>& out);

}  // namespace metamarch
