// Finding a mesh's parts in its arrays.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "mesh/arrays.hpp"
#include "metamarch/mesh_tools.hpp"

namespace metamarch {

struct PartRange {
  std::size_t first_vertex = 0;
  std::size_t vertices = 0;
  std::size_t first_triangle = 0;
  std::size_t triangles = 0;

  /// With its vertices counted from the part's first.
  Triangle local(Triangle triangle) const {
    for (std::uint32_t& index : triangle) index -= first_vertex;
    return triangle;
  }
};

/// One for each part, or one for the whole of a mesh that has none.
std::vector<PartRange> partRanges(const Mesh& mesh);

/// For each vertex, the index of its part. Empty if the mesh has none.
Array<std::uint32_t> partOfEachVertex(const Mesh& mesh);

/// A mesh that has only this part.
Mesh extractPart(const Mesh& mesh, const Part& part, const PartRange& range);

/// The measures of a mesh, from those of its parts, of which there is at least one.
MeshMeasures sumOf(const std::vector<MeshMeasures>& parts);

}  // namespace metamarch
