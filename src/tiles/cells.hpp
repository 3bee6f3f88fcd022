// Where in its grid a vertex or a triangle is, from the edges channel.
#pragma once

#include <algorithm>
#include <span>

#include "core/lattice.hpp"
#include "metamarch/mesh.hpp"

namespace metamarch {

inline Int3 startOf(const GridEdge& edge) {
  return {edge.start[0], edge.start[1], edge.start[2]};
}

/// Where skipped cells leave two sheets touching at an edge, it has a vertex for each. In a tile
/// the second is marked by the complement of its axis.
inline std::int16_t axisOf(const GridEdge& edge) {
  return static_cast<std::int16_t>(edge.axis < 0 ? ~edge.axis : edge.axis);
}

inline std::array<std::int16_t, 3> toEdgeStart(Int3 sample) {
  using Index = std::int16_t;
  return {static_cast<Index>(sample.x), static_cast<Index>(sample.y), static_cast<Index>(sample.z)};
}

/// The first sample of the cell that holds a triangle of marching cubes. No triangle lies in a
/// face, so on each axis one of its edges starts on the cell's low side.
inline Int3 cellOf(const Triangle& triangle, std::span<const GridEdge> edges) {
  const Int3 a = startOf(edges[triangle[0]]);
  const Int3 b = startOf(edges[triangle[1]]);
  const Int3 c = startOf(edges[triangle[2]]);
  return {std::min({a.x, b.x, c.x}), std::min({a.y, b.y, c.y}), std::min({a.z, b.z, c.z})};
}

}  // namespace metamarch
