#include "mesh/parts.hpp"

#include <algorithm>

namespace metamarch {
namespace {

/// An empty array stays empty.
template <class Value>
std::vector<Value> slice(const std::vector<Value>& values, std::size_t first, std::size_t count) {
  if (values.empty()) return {};
  return {values.data() + first, values.data() + first + count};
}

}  // namespace

std::vector<PartRange> partRanges(const Mesh& mesh) {
  if (mesh.parts.empty()) return {{0, mesh.positions.size(), 0, mesh.triangles.size()}};
  std::vector<PartRange> ranges;
  PartRange last;
  for (const Part& part : mesh.parts) {
    last = {last.first_vertex + last.vertices, part.vertices, last.first_triangle + last.triangles,
            part.triangles};
    ranges.push_back(last);
  }
  return ranges;
}

Array<std::uint32_t> partOfEachVertex(const Mesh& mesh) {
  if (mesh.parts.empty()) return {};
  const std::vector<PartRange> ranges = partRanges(mesh);
  Array<std::uint32_t> parts(mesh.positions.size());
  parallelFor(ranges.size(), [&](std::size_t part) {
    std::fill_n(&parts[ranges[part].first_vertex], ranges[part].vertices, part);
  });
  return parts;
}

Mesh extractPart(const Mesh& mesh, const Part& part, const PartRange& range) {
  const auto [first, count, first_triangle, triangles] = range;
  Mesh result{.origin = mesh.origin,
              .positions = slice(mesh.positions, first, count),
              .normals = slice(mesh.normals, first, count),
              .colors = slice(mesh.colors, first, count),
              .triangles = slice(mesh.triangles, first_triangle, triangles),
              .edges = slice(mesh.edges, first, count),
              .parts = {part},
              .quads = mesh.quads};
  for (Triangle& triangle : result.triangles) triangle = range.local(triangle);
  for (const auto& [name, components, values] : mesh.attributes) {
    result.attributes.push_back(
        {name, components, slice(values, first * components, count * components)});
  }
  return result;
}

MeshMeasures sumOf(const std::vector<MeshMeasures>& parts) {
  MeshMeasures sum{.bounds = parts.front().bounds};
  for (const MeshMeasures& part : parts) {
    sum.area += part.area;
    sum.volume += part.volume;
    sum.closed = sum.closed && part.closed;
    for (int axis = 0; axis < 3; ++axis) {
      sum.bounds.min[axis] = std::min(sum.bounds.min[axis], part.bounds.min[axis]);
      sum.bounds.max[axis] = std::max(sum.bounds.max[axis], part.bounds.max[axis]);
    }
  }
  return sum;
}

}  // namespace metamarch
