// Small things that measuring, cleaning up and writing a mesh all need.
#pragma once

#include <cstddef>
#include <span>

#include "base/matrix.hpp"
#include "metamarch/mesh.hpp"

namespace metamarch {

inline Vec3f narrow(const Vec3& a) {
  return {static_cast<float>(a[0]), static_cast<float>(a[1]), static_cast<float>(a[2])};
}

/// b - a, in double.
inline Vec3 between(const Vec3f& a, const Vec3f& b) {
  return {double{b[0]} - a[0], double{b[1]} - a[1], double{b[2]} - a[2]};
}

/// A triangle's normal, as long as twice its area.
inline Vec3 areaVector(const Vec3f& a, const Vec3f& b, const Vec3f& c) {
  return cross(between(a, b), between(a, c));
}

inline Vec3 areaVector(std::span<const Vec3f> positions, const Triangle& triangle) {
  return areaVector(positions[triangle[0]], positions[triangle[1]], positions[triangle[2]]);
}

inline Vec3 worldPosition(const Mesh& mesh, std::size_t vertex) {
  const Vec3f& p = mesh.positions[vertex];
  return {mesh.origin[0] + p[0], mesh.origin[1] + p[1], mesh.origin[2] + p[2]};
}

/// A vertex as STL holds it.
inline Vec3f stlPosition(const Mesh& mesh, std::size_t vertex) {
  return narrow(worldPosition(mesh, vertex));
}

/// All zeros if there are no points.
Box boxOf(std::span<const Vec3f> points);

/// Throws Error if an index is out of range, an array has values for only some vertices, or the
/// parts or the quads are not as Mesh describes them.
void checkMesh(const Mesh& mesh);

/// Gives the mesh new triangles, and removes the vertices that they do not use. The others keep
/// their order and their channels. The triangles must come part by part, and are not taken for
/// quads. If it throws, the mesh is as it was.
void replaceTriangles(Mesh& mesh, std::vector<Triangle> triangles);

}  // namespace metamarch
