// A mesh's connected parts, and dropping some of them.
#include <algorithm>
#include <atomic>
#include <numeric>

#include "base/progress.hpp"
#include "mesh/arrays.hpp"
#include "mesh/bounds_tree.hpp"
#include "mesh/geometry.hpp"
#include "mesh/rings.hpp"
#include "metamarch/mesh_tools.hpp"

namespace metamarch {
namespace {

constexpr std::size_t kRun = 1 << 12;

struct Shell {
  Vec3f point;  ///< One of its vertices.
  double volume = 0;
  bool used = false;  ///< False for a vertex that is in no triangle.
  bool closed = true;
  bool dropped = false;

  bool isCavity() const { return closed && volume < 0; }
};

struct Shells {
  std::vector<Shell> list;
  std::vector<std::uint32_t> of_vertex;

  Shell& of(const Triangle& triangle) { return list[of_vertex[triangle[0]]]; }
};

/// Calls `visit` for each triangle in order.
template <class Visit>
void forEachTriangle(const Mesh& mesh, const Progress& progress, const Visit& visit) {
  Meter meter(progress, mesh.triangles.size());
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    visit(mesh.triangles[i]);
    if (i % kRun == kRun - 1) meter.add(kRun);
  }
}

/// Union-find, in which a set's root is its lowest vertex.
Shells findShells(const Mesh& mesh, const Progress& progress) {
  checkMesh(mesh);
  std::vector<std::uint32_t> parent(mesh.positions.size());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](std::uint32_t vertex) {
    while (parent[vertex] != vertex) vertex = parent[vertex] = parent[parent[vertex]];
    return vertex;
  };
  forEachTriangle(mesh, partOf(progress, 0, 0.4), [&](const Triangle& triangle) {
    const Triangle roots = {root(triangle[0]), root(triangle[1]), root(triangle[2])};
    for (const std::uint32_t vertex : roots) parent[vertex] = std::ranges::min(roots);
  });

  Shells parts{{}, std::vector<std::uint32_t>(parent.size())};
  for (std::uint32_t vertex = 0; vertex < parent.size(); ++vertex) {
    const bool is_root = parent[vertex] == vertex;
    parts.of_vertex[vertex] = is_root ? parts.list.size() : parts.of_vertex[parent[vertex]];
    if (is_root) parts.list.push_back({mesh.positions[vertex]});
  }
  forEachTriangle(mesh, partOf(progress, 0.4, 0.8), [&](const Triangle& triangle) {
    Shell& part = parts.of(triangle);
    part.used = true;
    const Vec3 height = between(part.point, mesh.positions[triangle[0]]);
    part.volume += dot(areaVector(mesh.positions, triangle), height) / 6;
  });
  for (const std::uint32_t vertex :
       brokenRings(mesh.triangles, parent.size(), partOf(progress, 0.8, 1))) {
    parts.list[parts.of_vertex[vertex]].closed = false;
  }
  return parts;
}

std::size_t removeDropped(Mesh& mesh, Shells& parts) {
  const auto is_kept = [&](std::size_t i) { return !parts.of(mesh.triangles[i]).dropped; };
  replaceTriangles(mesh, gather(mesh.triangles, indicesWhere(mesh.triangles.size(), is_kept)));
  return std::ranges::count_if(parts.list, [](const Shell& p) { return p.used && p.dropped; });
}

/// +1 or -1 if the ray from `point` along x passes through the triangle, by which way that faces.
/// Two triangles work out the edge that they share identically, so no ray slips between them.
int crossing(const Mesh& mesh, const Triangle& triangle, const Vec3f& point) {
  int winding = 0;
  for (int i = 0; i < 3; ++i) {
    Vec3 low = between(point, mesh.positions[triangle[i]]);
    Vec3 high = between(point, mesh.positions[triangle[(i + 1) % 3]]);
    const bool rises = low[1] <= 0;
    if (rises == (high[1] <= 0)) continue;
    if (!rises) std::swap(low, high);
    if (low[2] * high[1] > high[2] * low[1]) winding += rises ? 1 : -1;
  }
  if (winding == 0) return 0;
  const Vec3 normal = areaVector(mesh.positions, triangle);
  const bool ahead = dot(normal, between(point, mesh.positions[triangle[0]])) * normal[0] > 0;
  return ahead ? winding : 0;
}

}  // namespace

std::size_t dropSmallParts(Mesh& mesh, double share, const Progress& progress) {
  Shells parts = findShells(mesh, partOf(progress, 0, 0.9));
  double largest = 0;
  for (const Shell& part : parts.list) largest = std::max(largest, std::abs(part.volume));
  for (Shell& part : parts.list)
    part.dropped = part.closed && std::abs(part.volume) < share * largest;
  return removeDropped(mesh, parts);
}

std::size_t dropInnerShells(Mesh& mesh, const Progress& progress) {
  Shells parts = findShells(mesh, partOf(progress, 0, 0.5));
  for (Shell& part : parts.list) part.dropped = part.isCavity();
  // Each other part sends a ray along x, which is a point when seen from that direction.
  Meter meter(partOf(progress, 0.5, 0.95), mesh.triangles.size());
  const auto end_on = [](const Vec3f& point) { return Bounds::of({0, point[1], point[2]}); };
  const Array<std::uint32_t> others =
      indicesWhere(parts.list.size(), [&](std::size_t i) { return !parts.list[i].dropped; });
  const Array<std::uint32_t> rays = mortonOrder(
      others.size(), meter, [&](std::size_t i) { return end_on(parts.list[others[i]].point); });
  const auto sender = [&](std::size_t ray) -> Shell& { return parts.list[others[rays[ray]]]; };
  std::vector<Vec3f> starts(rays.size());
  for (std::size_t ray = 0; ray < rays.size(); ++ray) starts[ray] = sender(ray).point;
  const auto ray_bounds = [&](std::size_t ray) { return end_on(starts[ray]); };
  const BoundsTree<Bounds> tree(rays.size(), meter, ray_bounds);

  std::vector<std::atomic<int>> windings(rays.size());  // Of all the cavities round each point.
  parallelFor(mesh.triangles.size(), [&](std::size_t i) {
    if (i % kRun == kRun - 1) meter.add(kRun);
    const Triangle& triangle = mesh.triangles[i];
    if (!parts.of(triangle).isCavity()) return;
    Bounds shadow = Bounds::empty();
    for (const std::uint32_t vertex : triangle) shadow.join(end_on(mesh.positions[vertex]));
    const auto is_shaded = [&](const Bounds& bounds) { return bounds.meets(shadow); };
    tree.search(is_shaded, [&](std::size_t ray) {
      if (!is_shaded(ray_bounds(ray))) return false;
      windings[ray] += crossing(mesh, triangle, starts[ray]);
      return false;
    });
  });
  for (std::size_t ray = 0; ray < rays.size(); ++ray) sender(ray).dropped = windings[ray] != 0;
  return removeDropped(mesh, parts);
}

}  // namespace metamarch
