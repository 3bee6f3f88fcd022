// Measuring a mesh and cleaning it up. Each function throws Error if an index is out of range.
// One that throws or is cancelled leaves the mesh as it was.
#pragma once

#include <cstddef>
#include <functional>

#include "metamarch/io.hpp"
#include "metamarch/mesh.hpp"

namespace metamarch {

struct MeshMeasures {
  double area = 0;
  /// Positive if the triangles face outward. It means little unless the mesh is closed.
  double volume = 0;
  /// Whether the triangles round every vertex form one complete ring, so that the surface has no
  /// border, is 2-manifold and is consistently oriented. True of an empty mesh.
  bool closed = true;
  Box bounds{};  ///< In world coordinates.
};

/// Measures the mesh as a reader of `format` would get it. Only STL changes anything: its corners
/// are rounded to float32 in world coordinates, and those that come out equal are merged.
MeshMeasures measureMesh(const Mesh& mesh, MeshFormat format = MeshFormat::kPly,
                         const Progress& progress = {});

/// Removes each closed part that encloses less than `share` of the largest part's volume, be it
/// a droplet or a bubble. Returns how many were removed.
std::size_t dropSmallParts(Mesh& mesh, double share, const Progress& progress = {});

/// Fills cavities: removes each closed part that faces inward, and every part inside one. Returns
/// how many were removed.
std::size_t dropInnerShells(Mesh& mesh, const Progress& progress = {});

/// Keeps about `share` of the triangles, or more where fewer would spoil the shape. The remaining
/// vertices do not move, and a closed mesh stays closed. `progress` is as for writeMesh.
void simplifyMesh(Mesh& mesh, double share, const std::function<void(double)>& progress = {});

}  // namespace metamarch
