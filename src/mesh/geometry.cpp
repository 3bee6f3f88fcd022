#include "mesh/geometry.hpp"

#include <algorithm>
#include <string>

#include "base/parallel.hpp"
#include "mesh/arrays.hpp"
#include "mesh/parts.hpp"
#include "metamarch/error.hpp"

namespace metamarch {
namespace {

constexpr std::size_t kGrain = 1 << 16;

void checkParts(const Mesh& mesh) {
  const auto require = [](bool holds, const char* message) {
    if (!holds) throw Error(Error::Kind::kInvalidInput, message);
  };
  constexpr const char* kCover = "a mesh's parts must add up to its vertices and triangles";
  std::size_t vertices = mesh.positions.size();
  std::size_t triangles = mesh.triangles.size();
  for (const Part& part : mesh.parts) {
    require(part.vertices > 0 && part.triangles > 0, "a part of a mesh must not be empty");
    require(part.vertices <= vertices && part.triangles <= triangles, kCover);
    vertices -= part.vertices;
    triangles -= part.triangles;
  }
  require(vertices == 0 && triangles == 0, kCover);
  const std::vector<PartRange> ranges = partRanges(mesh);
  parallelFor(ranges.size(), [&](std::size_t part) {
    const PartRange& range = ranges[part];
    parallelRanges(range.triangles, kGrain, [&](std::size_t first, std::size_t end) {
      std::uint32_t largest = 0;  // An index below the part's wraps round to a large one.
      for (std::size_t i = first; i < end; ++i) {
        const Triangle triangle = range.local(mesh.triangles[range.first_triangle + i]);
        largest = std::max({largest, triangle[0], triangle[1], triangle[2]});
      }
      require(largest < range.vertices, "a triangle uses a vertex of another part");
    });
  });
}

/// The halves of a quad share vertices, so no part can end between them.
void checkQuads(const Mesh& mesh) {
  const std::vector<Triangle>& triangles = mesh.triangles;
  parallelRanges((triangles.size() + 1) / 2, kGrain, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = 2 * first; i < 2 * end; i += 2) {
      if (i + 1 < triangles.size() && triangles[i + 1][0] == triangles[i][0] &&
          triangles[i + 1][1] == triangles[i][2]) {
        continue;
      }
      throw Error(Error::Kind::kInvalidInput, "the mesh is marked as quads, but triangle " +
                                                  std::to_string(i) +
                                                  " and the next are not the halves of one");
    }
  });
}

/// The parts that are left, given the old indices of the vertices that stay and the new triangles.
std::vector<Part> partsLeft(const std::vector<Part>& parts, const Array<std::uint32_t>& kept,
                            const std::vector<Triangle>& triangles) {
  std::vector<Part> left;
  std::size_t old_end = 0;
  std::size_t vertex = 0;
  auto triangle = triangles.begin();
  for (Part part : parts) {
    old_end += part.vertices;
    const std::size_t end = std::lower_bound(kept.begin(), kept.end(), old_end) - kept.begin();
    const auto next = std::partition_point(triangle, triangles.end(),
                                           [&](const Triangle& t) { return t[0] < end; });
    part.vertices = end - vertex;
    part.triangles = next - triangle;
    if (part.triangles > 0) left.push_back(std::move(part));
    vertex = end;
    triangle = next;
  }
  return left;
}

}  // namespace

Box boxOf(std::span<const Vec3f> points) {
  if (points.empty()) return {};
  using Corners = std::array<Vec3f, 2>;
  const auto join = [](Corners a, const Corners& b) {
    for (int axis = 0; axis < 3; ++axis) {
      a[0][axis] = std::min(a[0][axis], b[0][axis]);
      a[1][axis] = std::max(a[1][axis], b[1][axis]);
    }
    return a;
  };
  const auto extend = [&](std::size_t first, std::size_t end) {
    Corners box = {points[0], points[0]};
    for (std::size_t i = first; i < end; ++i) box = join(box, {points[i], points[i]});
    return box;
  };
  const Corners box =
      parallelReduce(points.size(), kGrain, Corners{points[0], points[0]}, extend, join);
  return {between({}, box[0]), between({}, box[1])};
}

void checkMesh(const Mesh& mesh) {
  const std::size_t vertices = mesh.positions.size();
  for (const std::size_t size : {mesh.normals.size(), mesh.colors.size(), mesh.edges.size()}) {
    if (size == 0 || size == vertices) continue;
    throw Error(Error::Kind::kInvalidInput,
                "a mesh needs a normal, a colour and an edge for every vertex, or for none");
  }
  for (const auto& [name, components, values] : mesh.attributes) {
    if ((components == 1 || components == 3) && values.size() == vertices * components) continue;
    throw Error(Error::Kind::kInvalidInput,
                "the attribute '" + name + "' needs 1 or 3 values for every vertex");
  }
  parallelRanges(mesh.triangles.size(), kGrain, [&](std::size_t first, std::size_t end) {
    std::uint32_t largest = 0;
    for (std::size_t i = first; i < end; ++i) {
      for (const std::uint32_t index : mesh.triangles[i]) largest = std::max(largest, index);
    }
    if (largest < vertices) return;
    throw Error(Error::Kind::kInvalidInput, "a triangle uses vertex " + std::to_string(largest) +
                                                ", but the mesh has " + std::to_string(vertices));
  });
  if (!mesh.parts.empty()) checkParts(mesh);
  if (mesh.quads) checkQuads(mesh);
}

void replaceTriangles(Mesh& mesh, std::vector<Triangle> triangles) {
  Array<std::uint32_t> new_index(mesh.positions.size(), 0);  // At first, whether it is used.
  parallelFor(triangles.size(), [&](std::size_t i) {
    for (const std::uint32_t index : triangles[i]) storeShared(new_index[index], 1);
  });
  const Array<std::uint32_t> kept =
      indicesWhere(new_index.size(), [&](std::size_t i) { return new_index[i] != 0; });
  parallelFor(kept.size(), [&](std::size_t i) { new_index[kept[i]] = i; });
  parallelFor(triangles.size(), [&](std::size_t i) {
    for (std::uint32_t& index : triangles[i]) index = new_index[index];
  });
  Mesh result{.origin = mesh.origin,
              .positions = gather(mesh.positions, kept),
              .normals = gather(mesh.normals, kept),
              .colors = gather(mesh.colors, kept),
              .triangles = std::move(triangles),
              .edges = gather(mesh.edges, kept)};
  result.parts = partsLeft(mesh.parts, kept, result.triangles);
  for (const auto& [name, components, values] : mesh.attributes) {
    result.attributes.push_back({name, components, gather(values, kept, components)});
  }
  mesh = std::move(result);
}

}  // namespace metamarch
