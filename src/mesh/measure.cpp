#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include <atomic>
#include <bit>
#include <cstdint>

#include "base/host_memory.hpp"
#include "mesh/geometry.hpp"
#include "mesh/rings.hpp"
#include "metamarch/mesh_tools.hpp"

namespace metamarch {
namespace {

using Indices = tbb::blocked_range<std::size_t>;

MeshMeasures measure(std::span<const Vec3f> positions, std::span<const Triangle> triangles) {
  MeshMeasures measures{.closed = brokenRings(triangles, positions.size()).empty(),
                        .bounds = boxOf(positions)};
  // Cones from the middle, rather than from zero, keep their digits when the mesh is far away.
  Vec3f apex{};
  for (int i = 0; i < 3; ++i) {
    apex[i] = static_cast<float>((measures.bounds.min[i] + measures.bounds.max[i]) / 2);
  }
  using Sums = std::array<double, 2>;
  const auto add = [&](const Indices& range, Sums sums) {
    for (const Triangle& triangle : triangles.subspan(range.begin(), range.size())) {
      const Vec3 normal = areaVector(positions, triangle);
      sums[0] += length(normal);
      sums[1] += dot(normal, between(apex, positions[triangle[0]]));
    }
    return sums;
  };
  const Sums sums = tbb::parallel_deterministic_reduce(
      Indices(0, triangles.size(), 1 << 14), Sums{}, add, [](const Sums& a, const Sums& b) {
        return Sums{a[0] + b[0], a[1] + b[1]};
      });
  measures.area = sums[0] / 2;
  measures.volume = sums[1] / 6;
  return measures;
}

/// For each point, one point that stands for all those equal to it. Empty if no two are equal.
std::vector<std::uint32_t> mergeEqual(std::span<const Vec3f> points) {
  const int bits = std::bit_width(points.size()) + 1;
  requireHostMemory(sizeof(std::uint32_t) * ((std::size_t{1} << bits) + points.size()),
                    "checking an STL", "try fewer samples");
  std::vector<std::atomic<std::uint32_t>> slots(std::size_t{1} << bits);  // A point's index + 1.
  std::vector<std::uint32_t> merged(points.size());
  std::atomic<bool> any = false;
  const auto slot_of = [&](std::size_t i) {
    std::uint64_t hash = 0;
    for (const float part : points[i]) {
      hash = (hash ^ std::bit_cast<std::uint32_t>(part + 0.0F)) * 0x9e3779b97f4a7c15;  // No -0.
    }
    return hash >> (64 - bits);
  };
  tbb::parallel_for(std::size_t{0}, points.size(), [&](std::size_t i) {
    constexpr std::size_t kAhead = 16;  // Every slot is a cache miss.
    if (i + kAhead < points.size()) __builtin_prefetch(&slots[slot_of(i + kAhead)], 1);
    for (std::size_t slot = slot_of(i);; slot = (slot + 1) & (slots.size() - 1)) {
      std::uint32_t other = 0;
      if (slots[slot].compare_exchange_strong(other, i + 1)) {
        merged[i] = i;
        return;
      }
      if (points[other - 1] == points[i]) {
        merged[i] = other - 1;
        any = true;
        return;
      }
    }
  });
  if (!any) merged.clear();
  return merged;
}

MeshMeasures measureAsStl(const Mesh& mesh) {
  std::vector<Vec3f> rounded(mesh.origin == Vec3{} ? 0 : mesh.positions.size());
  tbb::parallel_for(std::size_t{0}, rounded.size(),
                    [&](std::size_t i) { rounded[i] = stlPosition(mesh, i); });
  const std::vector<Vec3f>& positions = rounded.empty() ? mesh.positions : rounded;
  const std::vector<std::uint32_t> merged = mergeEqual(positions);
  if (merged.empty()) return measure(positions, mesh.triangles);
  std::vector<Triangle> triangles = mesh.triangles;
  for (Triangle& triangle : triangles) {
    for (std::uint32_t& index : triangle) index = merged[index];
  }
  return measure(positions, triangles);
}

}  // namespace

MeshMeasures measureMesh(const Mesh& mesh, MeshFormat format) {
  checkMesh(mesh);
  if (format == MeshFormat::kStl) return measureAsStl(mesh);
  MeshMeasures measures = measure(mesh.positions, mesh.triangles);
  for (int i = 0; i < 3; ++i) {
    measures.bounds.min[i] += mesh.origin[i];
    measures.bounds.max[i] += mesh.origin[i];
  }
  return measures;
}

}  // namespace metamarch
