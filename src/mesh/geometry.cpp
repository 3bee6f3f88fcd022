#include "mesh/geometry.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <string>

#include "metamarch/error.hpp"

namespace metamarch {
namespace {

using Indices = tbb::blocked_range<std::size_t>;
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
  const auto extend = [&](const Indices& range, Corners box) {
    for (std::size_t i = range.begin(); i < range.end(); ++i)
      box = join(box, {points[i], points[i]});
    return box;
  };
  const Corners box = tbb::parallel_reduce(Indices(0, points.size(), kGrain),
                                           Corners{points[0], points[0]}, extend, join);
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
  tbb::parallel_for(Indices(0, mesh.triangles.size(), kGrain), [&](const Indices& range) {
    std::uint32_t largest = 0;
    for (std::size_t i = range.begin(); i < range.end(); ++i) {
      for (const std::uint32_t index : mesh.triangles[i]) largest = std::max(largest, index);
    }
    if (largest < vertices) return;
    throw Error(Error::Kind::kInvalidInput, "a triangle uses vertex " + std::to_string(largest) +
                                                ", but the mesh has " + std::to_string(vertices));
  });
}

void dropUnusedVertices(Mesh& mesh) {
  std::vector<bool> used(mesh.positions.size());
  for (const Triangle& triangle : mesh.triangles) {
    for (const std::uint32_t index : triangle) used[index] = true;
  }
  const auto compact = [&](auto& array, std::size_t components = 1) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < array.size(); ++i) {
      if (used[components == 1 ? i : i / 3]) array[kept++] = array[i];
    }
    array.resize(kept);
  };
  compact(mesh.positions);
  compact(mesh.normals);
  compact(mesh.colors);
  compact(mesh.edges);
  for (Attribute& attribute : mesh.attributes) compact(attribute.values, attribute.components);

  std::vector<std::uint32_t> new_index(used.size());
  for (std::size_t i = 1; i < used.size(); ++i) new_index[i] = new_index[i - 1] + used[i - 1];
  for (Triangle& triangle : mesh.triangles) {
    for (std::uint32_t& index : triangle) index = new_index[index];
  }
}

}  // namespace metamarch
