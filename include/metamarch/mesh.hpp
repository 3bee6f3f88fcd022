// An indexed triangle mesh in host memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "metamarch/types.hpp"

namespace metamarch {

/// Three vertex indices, counter-clockwise seen from outside.
using Triangle = std::array<std::uint32_t, 3>;

/// Where on its grid a vertex lies: at sample `start`, plus `along` cells on `axis`. The edge of a
/// cap has one end just beyond the grid, so an index may be -1.
struct alignas(4) GridEdge {
  std::array<std::int16_t, 3> start{};
  std::int16_t axis = 0;
  float along = 0;  ///< Between 0 and 1.
  bool operator==(const GridEdge&) const = default;
};

/// A named quantity at each vertex, such as a temperature or a velocity.
struct Attribute {
  std::string name;
  int components = 1;         ///< 1, or 3 for a vector in the world's axes.
  std::vector<float> values;  ///< Vertex by vertex.
  bool operator==(const Attribute&) const = default;
};

/// One label's surface, or one sign's. Its vertices and triangles follow those of the part before
/// it, and its triangles use no other part's vertices.
struct Part {
  Label label{};       ///< 1 and -1 for Inside::kBoth.
  int layer = 0;       ///< As in Segment.
  std::string name{};  ///< Empty if it has none.
  Color color{};       ///< Its vertices have it too.
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  bool operator==(const Part&) const = default;
};

struct Mesh {
  /// A vertex lies at origin + position. The origin is zero unless the source is so far from zero
  /// that float32 would lose detail.
  Vec3 origin{};
  std::vector<Vec3f> positions;
  std::vector<Vec3f> normals;  ///< Unit length, pointing outward. Empty if not asked for.
  std::vector<Color> colors;   ///< Empty if the source has no colours.
  std::vector<Triangle> triangles;
  std::vector<GridEdge> edges{};  ///< One for each vertex, if asked for.
  std::vector<Attribute> attributes{};
  std::vector<Part> parts{};  ///< None, or enough to cover the mesh. None of them is empty.
  /// Whether triangles 2 i and 2 i + 1 are (a, b, c) and (a, c, d): the halves of quad a, b, c, d.
  bool quads = false;
  bool operator==(const Mesh&) const = default;
};

}  // namespace metamarch
