// meshoptimizer chooses the vertices to keep. Its own triangles are used if they are sound; but it
// can pinch a thin wall, flatten a speck or leave slivers on a flat cap, and then the other
// vertices are removed by collapses that cannot.
#include <meshoptimizer.h>

#include <algorithm>

#include "base/host_memory.hpp"
#include "mesh/collapse.hpp"
#include "mesh/geometry.hpp"
#include "mesh/rings.hpp"
#include "metamarch/mesh_tools.hpp"

namespace metamarch {
namespace {

std::vector<Triangle> propose(const Mesh& mesh, double share) {
  constexpr float kMaxError = 0.02F;  // Of the mesh's size.
  std::vector<Triangle> result(mesh.triangles.size());
  const auto target = static_cast<std::size_t>(share * static_cast<double>(result.size()));
  const std::size_t indices = meshopt_simplify(
      result[0].data(), mesh.triangles[0].data(), 3 * result.size(), mesh.positions[0].data(),
      mesh.positions.size(), sizeof(Vec3f), 3 * target, kMaxError);
  result.resize(indices / 3);
  return result;
}

}  // namespace

void simplifyMesh(Mesh& mesh, double share, const std::function<void(double)>& progress) {
  checkMesh(mesh);
  if (!(share > 0)) throw Error(Error::Kind::kInvalidInput, "the share to keep must be positive");
  if (share >= 1 || mesh.triangles.empty()) return;
  if (mesh.triangles.size() > (std::size_t{1} << 30)) {
    throw Error(Error::Kind::kTooLarge, "too many triangles to simplify; use fewer samples");
  }
  constexpr std::size_t kBytesForTriangle = 128;  // meshoptimizer's quadrics and lists, roughly.
  requireHostMemory(kBytesForTriangle * mesh.triangles.size(), "simplifying", "try fewer samples");
  const auto report = [&](double done) {
    if (progress) progress(done);
  };
  report(0);
  std::vector<Triangle> proposed = propose(mesh, share);
  const std::size_t vertices = mesh.positions.size();
  const std::vector<std::uint32_t> border = brokenRings(mesh.triangles, vertices);
  const auto is_sliver = [&](const Triangle& t) { return isSliver(mesh.positions, t); };
  if (!proposed.empty() && std::ranges::includes(border, brokenRings(proposed, vertices)) &&
      std::ranges::none_of(proposed, is_sliver)) {
    mesh.triangles = std::move(proposed);
  } else {
    std::vector<bool> unwanted(vertices, true);
    for (const std::uint32_t vertex : border) unwanted[vertex] = false;
    for (const auto& [a, b, c] : proposed) unwanted[a] = unwanted[b] = unwanted[c] = false;
    collapseVertices(mesh, unwanted, [&](double done) { report(0.5 + done / 2); });
  }
  replaceTriangles(mesh, mesh.triangles);
}

}  // namespace metamarch
