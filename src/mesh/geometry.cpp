#include "mesh/geometry.hpp"

#include <algorithm>
#include <string>

#include "base/parallel.hpp"
#include "mesh/arrays.hpp"
#include "metamarch/error.hpp"

namespace metamarch {
namespace {

constexpr std::size_t kGrain = 1 << 16;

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
  for (const auto& [name, components, values] : mesh.attributes) {
    result.attributes.push_back({name, components, gather(values, kept, components)});
  }
  mesh = std::move(result);
}

}  // namespace metamarch
