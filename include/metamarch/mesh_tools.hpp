// Measuring a mesh and cleaning it up. Each function throws Error if an index is out of range.
// One that throws or is cancelled leaves the mesh as it was.
//
// A shell is a connected piece of surface. Each of Mesh::parts is treated as if the others were not
// there, so parts may touch, overlap or lie in each other's cavities. One that is emptied is
// removed.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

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

/// Likewise for each of Mesh::parts, or for the whole mesh if it has none.
std::vector<MeshMeasures> measureParts(const Mesh& mesh, MeshFormat format = MeshFormat::kPly,
                                       const Progress& progress = {});

/// Removes each closed shell that encloses less than `share` of the volume of its part's largest,
/// be it a droplet or a bubble. Returns how many were removed.
std::size_t dropSmallParts(Mesh& mesh, double share, const Progress& progress = {});

/// Fills cavities: removes each closed shell that faces inward, and every shell inside one. Returns
/// how many were removed.
std::size_t dropInnerShells(Mesh& mesh, const Progress& progress = {});

/// How far to simplify. Give at least one. Of `share` and `triangles` the smaller count holds, and
/// `max_error` overrules both.
struct SimplifyTarget {
  /// About this share of the triangles. Alone, it keeps more where fewer would move the surface by
  /// more than about 2% of the mesh's size.
  std::optional<double> share{};
  /// At most this many, unless no sound mesh with so few is found: every shell and handle stays.
  std::optional<std::size_t> triangles{};
  /// The result's deviation is at most this, in the mesh's units.
  std::optional<double> max_error{};
  bool operator==(const SimplifyTarget&) const = default;
};

struct SimplifyResult {
  /// The furthest that any point of the result is from the input, or the other way round: their
  /// Hausdorff distance. It is measured to within float32's rounding, and errs upward by up to
  /// 0.5%.
  double max_error = 0;
};

/// Removes vertices, first those that matter least to the shape and the colours. The others do not
/// move and keep their channels, and all those on the border of an open mesh stay. The result has
/// the same longest side, and is the same with any number of threads.
///
/// A sound mesh stays sound. Each step is checked before it is made, and is refused if it would
/// change the topology, make triangles cross or lose their area, or turn a shell flat or inside
/// out. Parts share the triangles so that all deviate about equally. Quads are lost.
SimplifyResult simplifyMeshTo(Mesh& mesh, const SimplifyTarget& target,
                              const Progress& progress = {});

/// Keeps about `share` of the triangles, or more where fewer would spoil the shape. It is
/// simplifyMeshTo with only a share.
void simplifyMesh(Mesh& mesh, double share, const Progress& progress = {});

}  // namespace metamarch
