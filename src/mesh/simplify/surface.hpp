// A mesh that can be walked from triangle to triangle: the directed edges of Campagna, Kobbelt and
// Seidel ("Directed edges: a scalable representation for triangle meshes", 1998).
//
//          2            Half-edge 4 * face + i runs from the face's corner i to the next corner.
//         / ^           Its twin runs the other way, in the face next door.
//      2 /   \ 1
//       v     \         twin(previous(edge)) starts where `edge` does, one face further
//      0 -----> 1       counter-clockwise round that vertex.
//          0
#pragma once

#include <span>

#include "mesh/arrays.hpp"
#include "mesh/bounds_tree.hpp"
#include "mesh/geometry.hpp"

namespace metamarch::simplify {

inline std::uint32_t faceOf(std::uint32_t edge) {
  return edge / 4;
}
inline std::uint32_t nextEdge(std::uint32_t edge) {
  return edge % 4 == 2 ? edge - 2 : edge + 1;
}
inline std::uint32_t previousEdge(std::uint32_t edge) {
  return edge % 4 == 0 ? edge + 2 : edge - 1;
}

struct Face {
  Triangle corners;
  std::array<std::uint32_t, 3> twins;  ///< kNone on a border, or where more than two faces meet.
};

struct Surface {
  std::span<const Vec3f> positions;
  Array<Face> faces;  ///< Part by part, and in each roughly in Morton order.
  /// For each vertex, a half-edge that starts there, or kNone. Which one depends on the threads.
  Array<std::uint32_t> leaving;
  std::span<const std::uint32_t> parts;  ///< For each vertex, or empty.

  std::uint32_t part(std::uint32_t vertex) const { return parts.empty() ? 0 : parts[vertex]; }

  std::uint32_t start(std::uint32_t edge) const { return faces[faceOf(edge)].corners[edge % 4]; }
  std::uint32_t end(std::uint32_t edge) const { return start(nextEdge(edge)); }
  std::uint32_t twin(std::uint32_t edge) const { return faces[faceOf(edge)].twins[edge % 4]; }
  std::uint32_t& twin(std::uint32_t edge) { return faces[faceOf(edge)].twins[edge % 4]; }

  /// Asks for the faces that a walk round a vertex will probably meet, which in Morton order are
  /// mostly stored beside any one of them.
  void prefetchAround(std::uint32_t vertex) const {
    for (int line = -3; line < 3; ++line) prefetch(faces.begin(), faceOf(leaving[vertex]), line);
  }

  Vec3 point(std::uint32_t vertex) const {
    return {positions[vertex][0], positions[vertex][1], positions[vertex][2]};
  }
  std::array<Vec3, 3> points(const Triangle& corners) const {
    return {point(corners[0]), point(corners[1]), point(corners[2])};
  }
  Bounds bounds(const Triangle& corners) const {
    const std::uint32_t own = part(corners[0]);
    Bounds result = Bounds::of(positions[corners[0]], own);
    result.join(Bounds::of(positions[corners[1]], own));
    result.join(Bounds::of(positions[corners[2]], own));
    return result;
  }
};

/// Refers to the mesh's positions and to `parts`. Here `leaving` is the same on every run: the
/// lowest half-edge with no twin, so that a walk round a border vertex sees its whole fan, or else
/// the lowest.
Surface surfaceOf(const Mesh& mesh, std::span<const std::uint32_t> parts, Meter& meter);

}  // namespace metamarch::simplify
