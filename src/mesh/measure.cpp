// A mesh's area, volume and box, and whether it is closed.
#include <atomic>
#include <bit>
#include <cstdint>

#include "base/host_memory.hpp"
#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "mesh/geometry.hpp"
#include "mesh/parts.hpp"
#include "mesh/rings.hpp"
#include "metamarch/mesh_tools.hpp"

namespace metamarch {
namespace {

constexpr std::size_t kMeasureRun = 1 << 14;

MeshMeasures measure(std::span<const Vec3f> positions, std::span<const Triangle> triangles,
                     const Progress& progress) {
  MeshMeasures measures{
      .closed = brokenRings(triangles, positions.size(), partOf(progress, 0, 0.8)).empty(),
      .bounds = boxOf(positions)};
  // Cones from the middle, rather than from zero, keep their digits when the mesh is far away.
  Vec3f apex{};
  for (int i = 0; i < 3; ++i) {
    apex[i] = static_cast<float>((measures.bounds.min[i] + measures.bounds.max[i]) / 2);
  }
  using Sums = std::array<double, 2>;
  Meter meter(partOf(progress, 0.8, 1), triangles.size());
  const auto add = [&](std::size_t first, std::size_t end) {
    Sums sums{};
    for (const Triangle& triangle : triangles.subspan(first, end - first)) {
      const Vec3 normal = areaVector(positions, triangle);
      sums[0] += length(normal);
      sums[1] += dot(normal, between(apex, positions[triangle[0]]));
    }
    meter.add(end - first);
    return sums;
  };
  const Sums sums =
      parallelReduce(triangles.size(), kMeasureRun, Sums{}, add, [](const Sums& a, const Sums& b) {
        return Sums{a[0] + b[0], a[1] + b[1]};
      });
  measures.area = sums[0] / 2;
  measures.volume = sums[1] / 6;
  return measures;
}

/// For each point, one point that stands for all those equal to it. Empty if no two are equal.
std::vector<std::uint32_t> mergeEqual(std::span<const Vec3f> points, const Progress& progress) {
  Meter meter(progress, points.size());
  const int bits = std::bit_width(points.size()) + 1;
  requireHostMemory(sizeof(std::uint32_t) * ((std::size_t{1} << bits) + points.size()),
                    "checking an STL", "try a smaller mesh, or another format");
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
  parallelFor(points.size(), [&](std::size_t i) {
    if (i % kMeasureRun == kMeasureRun - 1) meter.add(kMeasureRun);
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

MeshMeasures measureAsStl(const Mesh& mesh, const Progress& progress) {
  std::vector<Vec3f> rounded(mesh.origin == Vec3{} ? 0 : mesh.positions.size());
  parallelFor(rounded.size(), [&](std::size_t i) { rounded[i] = stlPosition(mesh, i); });
  const std::vector<Vec3f>& positions = rounded.empty() ? mesh.positions : rounded;
  const std::vector<std::uint32_t> merged = mergeEqual(positions, partOf(progress, 0, 0.4));
  const Progress rest = partOf(progress, 0.4, 1);
  if (merged.empty()) return measure(positions, mesh.triangles, rest);
  std::vector<Triangle> triangles = mesh.triangles;
  parallelFor(triangles.size(), [&](std::size_t i) {
    for (std::uint32_t& index : triangles[i]) index = merged[index];
  });
  return measure(positions, triangles, rest);
}

MeshMeasures measureWhole(const Mesh& mesh, MeshFormat format, const Progress& progress) {
  if (format == MeshFormat::kStl) return measureAsStl(mesh, progress);
  MeshMeasures measures = measure(mesh.positions, mesh.triangles, progress);
  for (int i = 0; i < 3; ++i) {
    measures.bounds.min[i] += mesh.origin[i];
    measures.bounds.max[i] += mesh.origin[i];
  }
  return measures;
}

}  // namespace

std::vector<MeshMeasures> measureParts(const Mesh& mesh, MeshFormat format,
                                       const Progress& progress) {
  checkMesh(mesh);
  if (mesh.parts.size() < 2) return {measureWhole(mesh, format, progress)};
  const std::vector<PartRange> ranges = partRanges(mesh);
  std::vector<MeshMeasures> measures(ranges.size());
  Meter meter(progress, mesh.triangles.size());
  parallelFor(ranges.size(), [&](std::size_t i) {
    const Mesh part = extractPart(mesh, mesh.parts[i], ranges[i]);
    measures[i] = measureWhole(part, format, [&](double) { meter.add(); });
    meter.add(ranges[i].triangles);
  });
  return measures;
}

MeshMeasures measureMesh(const Mesh& mesh, MeshFormat format, const Progress& progress) {
  return sumOf(measureParts(mesh, format, progress));
}

}  // namespace metamarch
