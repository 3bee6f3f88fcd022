// Removing vertices without moving the others or changing the topology.
#pragma once

#include "mesh/simplify/surface.hpp"

namespace metamarch::simplify {

struct CollapseJob {
  const Surface& input;
  std::span<const Color> colors;  ///< May be empty.
  bool closed;
  /// The vertices that stay, in order. They include all whose triangles form no complete ring.
  std::vector<std::uint32_t> fixed;
  std::size_t faces;  ///< Stops at this many, or one fewer.
  double cost;        ///< No collapse costs more.
  double gap;         ///< No triangle is brought nearer than this to one that it does not join.
  /// The cost that each round went up to. A job that is run again follows it, so that fixing a few
  /// more vertices changes the result only near them.
  std::vector<float> thresholds{};
};

struct Collapsed {
  Surface surface;
  Array<std::uint32_t> near_faces;  ///< For each vertex of the input, a face that is near it.
  Array<std::uint32_t> makers;      ///< For each face, the vertex whose removal made it, or kNone.
};

/// Collapses edges, the cheapest first, until a limit stops it or none is left that would keep the
/// surface sound.
Collapsed collapseEdges(CollapseJob& job, const Progress& progress);

}  // namespace metamarch::simplify
