// A mesh's shells, which are its connected pieces, and dropping some of them.
#include <algorithm>
#include <atomic>
#include <numeric>

#include "base/progress.hpp"
#include "mesh/arrays.hpp"
#include "mesh/bounds_tree.hpp"
#include "mesh/geometry.hpp"
#include "mesh/parts.hpp"
#include "mesh/rings.hpp"
#include "metamarch/mesh_tools.hpp"

namespace metamarch {
namespace {

constexpr std::size_t kRun = 1 << 12;

struct Shell {
  Vec3f point;  ///< One of its vertices.
  std::uint32_t part = 0;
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

  const Array<std::uint32_t> parts = partOfEachVertex(mesh);
  Shells shells{{}, std::vector<std::uint32_t>(parent.size())};
  for (std::uint32_t vertex = 0; vertex < parent.size(); ++vertex) {
    const bool is_root = parent[vertex] == vertex;
    shells.of_vertex[vertex] = is_root ? shells.list.size() : shells.of_vertex[parent[vertex]];
    if (is_root)
      shells.list.push_back({mesh.positions[vertex], parts.size() > 0 ? parts[vertex] : 0});
  }
  forEachTriangle(mesh, partOf(progress, 0.4, 0.8), [&](const Triangle& triangle) {
    Shell& shell = shells.of(triangle);
    shell.used = true;
    const Vec3 height = between(shell.point, mesh.positions[triangle[0]]);
    shell.volume += dot(areaVector(mesh.positions, triangle), height) / 6;
  });
  for (const std::uint32_t vertex :
       brokenRings(mesh.triangles, parent.size(), partOf(progress, 0.8, 1))) {
    shells.list[shells.of_vertex[vertex]].closed = false;
  }
  return shells;
}

std::size_t removeDropped(Mesh& mesh, Shells& shells) {
  const auto is_kept = [&](std::size_t i) { return !shells.of(mesh.triangles[i]).dropped; };
  const bool quads = mesh.quads;  // The halves of a quad stay or go together.
  replaceTriangles(mesh, gather(mesh.triangles, indicesWhere(mesh.triangles.size(), is_kept)));
  mesh.quads = quads;
  return std::ranges::count_if(shells.list, [](const Shell& p) { return p.used && p.dropped; });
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
  Shells shells = findShells(mesh, partOf(progress, 0, 0.9));
  std::vector<double> largest(std::max<std::size_t>(mesh.parts.size(), 1));
  for (const Shell& shell : shells.list)
    largest[shell.part] = std::max(largest[shell.part], std::abs(shell.volume));
  for (Shell& shell : shells.list)
    shell.dropped = shell.closed && std::abs(shell.volume) < share * largest[shell.part];
  return removeDropped(mesh, shells);
}

std::size_t dropInnerShells(Mesh& mesh, const Progress& progress) {
  Shells shells = findShells(mesh, partOf(progress, 0, 0.5));
  for (Shell& shell : shells.list) shell.dropped = shell.isCavity();
  // Each other shell sends a ray along x, which is a point when seen from that direction.
  Meter meter(partOf(progress, 0.5, 0.95), mesh.triangles.size());
  const auto end_on = [](const Vec3f& point, std::uint32_t part = 0) {
    return Bounds::of({0, point[1], point[2]}, part);
  };
  const Array<std::uint32_t> others =
      indicesWhere(shells.list.size(), [&](std::size_t i) { return !shells.list[i].dropped; });
  const Array<std::uint32_t> rays = mortonOrder(
      others.size(), meter, [&](std::size_t i) { return end_on(shells.list[others[i]].point); });
  const auto sender = [&](std::size_t ray) -> Shell& { return shells.list[others[rays[ray]]]; };
  std::vector<Vec3f> starts(rays.size());
  for (std::size_t ray = 0; ray < rays.size(); ++ray) starts[ray] = sender(ray).point;
  const auto ray_bounds = [&](std::size_t ray) { return end_on(starts[ray], sender(ray).part); };
  const BoundsTree<Bounds> tree(rays.size(), meter, ray_bounds);

  std::vector<std::atomic<int>> windings(rays.size());  // Of all the cavities round each point.
  parallelFor(mesh.triangles.size(), [&](std::size_t i) {
    if (i % kRun == kRun - 1) meter.add(kRun);
    const Triangle& triangle = mesh.triangles[i];
    const Shell& shell = shells.of(triangle);
    if (!shell.isCavity()) return;
    Bounds shadow = Bounds::empty();
    for (const std::uint32_t vertex : triangle)
      shadow.join(end_on(mesh.positions[vertex], shell.part));
    const auto is_shaded = [&](const Bounds& bounds) { return bounds.meets(shadow); };
    tree.search(is_shaded, [&](std::size_t ray) {
      if (!is_shaded(ray_bounds(ray))) return false;
      windings[ray] += crossing(mesh, triangle, starts[ray]);
      return false;
    });
  });
  for (std::size_t ray = 0; ray < rays.size(); ++ray) sender(ray).dropped = windings[ray] != 0;
  return removeDropped(mesh, shells);
}

}  // namespace metamarch
