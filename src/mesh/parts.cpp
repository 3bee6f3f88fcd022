// A mesh's connected parts, and dropping some of them.
#include <algorithm>
#include <numeric>

#include "mesh/geometry.hpp"
#include "mesh/rings.hpp"
#include "metamarch/mesh_tools.hpp"

namespace metamarch {
namespace {

struct Part {
  Vec3f point;  ///< One of its vertices.
  double volume = 0;
  bool closed = true;
  bool dropped = false;

  bool isCavity() const { return closed && volume < 0; }
};

struct Parts {
  std::vector<Part> list;
  std::vector<std::uint32_t> of_vertex;

  Part& of(const Triangle& triangle) { return list[of_vertex[triangle[0]]]; }
};

/// Union-find, in which a set's root is its lowest vertex.
Parts findParts(Mesh& mesh) {
  checkMesh(mesh);
  dropUnusedVertices(mesh);
  std::vector<std::uint32_t> parent(mesh.positions.size());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](std::uint32_t vertex) {
    while (parent[vertex] != vertex) vertex = parent[vertex] = parent[parent[vertex]];
    return vertex;
  };
  for (const Triangle& triangle : mesh.triangles) {
    const Triangle roots = {root(triangle[0]), root(triangle[1]), root(triangle[2])};
    for (const std::uint32_t vertex : roots) parent[vertex] = std::ranges::min(roots);
  }

  Parts parts{{}, std::vector<std::uint32_t>(parent.size())};
  for (std::uint32_t vertex = 0; vertex < parent.size(); ++vertex) {
    const bool is_root = parent[vertex] == vertex;
    parts.of_vertex[vertex] = is_root ? parts.list.size() : parts.of_vertex[parent[vertex]];
    if (is_root) parts.list.push_back({mesh.positions[vertex]});
  }
  for (const Triangle& triangle : mesh.triangles) {
    Part& part = parts.of(triangle);
    const Vec3 height = between(part.point, mesh.positions[triangle[0]]);
    part.volume += dot(areaVector(mesh.positions, triangle), height) / 6;
  }
  for (const std::uint32_t vertex : brokenRings(mesh.triangles, parent.size())) {
    parts.list[parts.of_vertex[vertex]].closed = false;
  }
  return parts;
}

std::size_t removeDropped(Mesh& mesh, Parts& parts) {
  std::erase_if(mesh.triangles, [&](const Triangle& t) { return parts.of(t).dropped; });
  dropUnusedVertices(mesh);
  return std::ranges::count_if(parts.list, &Part::dropped);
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

std::size_t dropSmallParts(Mesh& mesh, double share) {
  Parts parts = findParts(mesh);
  double largest = 0;
  for (const Part& part : parts.list) largest = std::max(largest, std::abs(part.volume));
  for (Part& part : parts.list)
    part.dropped = part.closed && std::abs(part.volume) < share * largest;
  return removeDropped(mesh, parts);
}

std::size_t dropInnerShells(Mesh& mesh) {
  Parts parts = findParts(mesh);
  struct Probe {
    float y;
    Part* part;
    int winding = 0;  ///< Of all the cavities round the part's point.
  };
  std::vector<Probe> probes;
  for (Part& part : parts.list) {
    part.dropped = part.isCavity();
    if (!part.dropped) probes.push_back({part.point[1], &part});
  }
  std::ranges::sort(probes, {}, &Probe::y);
  for (const Triangle& triangle : mesh.triangles) {
    if (!parts.of(triangle).isCavity()) continue;
    const auto y = [&](int corner) { return mesh.positions[triangle[corner]][1]; };
    const auto [low, high] = std::minmax({y(0), y(1), y(2)});
    auto probe = std::ranges::lower_bound(probes, low, {}, &Probe::y);
    for (; probe != probes.end() && probe->y <= high; ++probe) {
      probe->winding += crossing(mesh, triangle, probe->part->point);
    }
  }
  for (const Probe& probe : probes) probe.part->dropped = probe.winding != 0;
  return removeDropped(mesh, parts);
}

}  // namespace metamarch
