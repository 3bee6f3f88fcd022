// Simplifying from start to finish: check the target, collapse edges, and measure the result.
#include "mesh/simplify/simplify.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <utility>

#include "base/host_memory.hpp"
#include "mesh/parts.hpp"
#include "mesh/rings.hpp"
#include "mesh/simplify/collapse.hpp"
#include "mesh/simplify/deviation.hpp"

namespace metamarch {
namespace {

constexpr double kNoLimit = std::numeric_limits<double>::infinity();

void checkTarget(const SimplifyTarget& target) {
  const auto require = [](bool holds, const char* message) {
    if (!holds) throw Error(Error::Kind::kInvalidInput, message);
  };
  require(target.share || target.triangles || target.max_error,
          "simplifying needs a share, a number of triangles or a largest deviation");
  require(target.share.value_or(1) > 0, "the share to keep must be positive");
  require(target.triangles.value_or(1) > 0, "the number of triangles to keep must be positive");
  require(target.max_error.value_or(0) >= 0, "the largest deviation must be zero or more");
}

void checkSize(const Mesh& mesh) {
  if (mesh.triangles.size() >= (std::size_t{1} << 30)) {
    throw Error(Error::Kind::kTooLarge,
                "too many triangles to simplify; start from a smaller mesh");
  }
  constexpr std::size_t kBytesForTriangle = 96;
  constexpr std::size_t kBytesForVertex = 48;
  requireHostMemory(
      kBytesForTriangle * mesh.triangles.size() + kBytesForVertex * mesh.positions.size(),
      "simplifying", "start from a smaller mesh");
}

void checkFinite(const Mesh& mesh) {
  parallelFor(mesh.positions.size(), [&](std::size_t i) {
    if (std::ranges::all_of(mesh.positions[i], [](float x) { return std::isfinite(x); })) return;
    throw Error(Error::Kind::kInvalidInput,
                "cannot simplify a mesh with a vertex that is not finite");
  });
}

std::size_t trianglesToKeep(const Mesh& mesh, const SimplifyTarget& target) {
  if (!target.share) return target.triangles.value_or(0);
  const double share = std::min(*target.share, 1.0);
  const auto count = static_cast<std::size_t>(share * static_cast<double>(mesh.triangles.size()));
  return std::min(count, target.triangles.value_or(count));
}

double deviationToAllow(const Box& box, const SimplifyTarget& target) {
  constexpr double kSpoilt = 0.02;  // Of the mesh's size.
  if (target.max_error) return *target.max_error;
  if (target.triangles) return kNoLimit;
  return kSpoilt * std::ranges::max(difference(box.max, box.min));
}

/// The vertices that must stay, in order: those on the border, and one at each end of each kept
/// side, so that a print keeps its size. Where that end is flat, the one is a corner of it.
std::vector<std::uint32_t> fixedVertices(const Mesh& mesh, const Box& box, KeptSides kept,
                                         std::vector<std::uint32_t> border) {
  const Vec3 sides = difference(box.max, box.min);
  const auto longest = std::ranges::max_element(sides) - sides.begin();
  for (int axis = 0; axis < 3; ++axis) {
    if (kept == KeptSides::kLongest && axis != longest) continue;
    const auto ends = std::ranges::minmax_element(mesh.positions, {}, [axis](const Vec3f& p) {
      return Vec3f{p[axis], p[(axis + 1) % 3], p[(axis + 2) % 3]};
    });
    for (const auto end : {ends.min, ends.max}) border.push_back(end - mesh.positions.begin());
  }
  std::ranges::sort(border);
  return border;
}

std::vector<Triangle> trianglesOf(const simplify::Surface& surface) {
  std::vector<Triangle> triangles(surface.faces.size());
  parallelFor(triangles.size(), [&](std::size_t i) { triangles[i] = surface.faces[i].corners; });
  return triangles;
}

}  // namespace

SimplifyResult simplifyKeeping(Mesh& mesh, const SimplifyTarget& target, KeptSides sides,
                               const Progress& progress) {
  checkMesh(mesh);
  checkTarget(target);
  const std::size_t count = trianglesToKeep(mesh, target);
  if (count >= mesh.triangles.size()) return {};
  checkSize(mesh);
  checkFinite(mesh);
  const Box box = boxOf(mesh.positions);
  const double allowed = deviationToAllow(box, target);
  const double rounding =
      std::numeric_limits<float>::epsilon() *
      std::max(std::ranges::max(absolute(box.min)), std::ranges::max(absolute(box.max)));

  const std::vector<std::uint32_t> border =
      brokenRings(mesh.triangles, mesh.positions.size(), partOf(progress, 0, 0.02));
  Meter meter(partOf(progress, 0.02, 0.05), 1);
  // All the parts are worked on at once, so that the cheapest collapses are made wherever they are.
  const Array<std::uint32_t> parts = partOfEachVertex(mesh);
  const simplify::Surface input = simplify::surfaceOf(mesh, {parts.begin(), parts.end()}, meter);
  constexpr double kCostShare = 0.99;  // Leaves room for the slack in measuring.
  simplify::CollapseJob job = {.input = input,
                               .colors = mesh.colors,
                               .closed = border.empty(),
                               .fixed = fixedVertices(mesh, box, sides, border),
                               .faces = count,
                               .cost = std::max(allowed * kCostShare, rounding / 1024),
                               .gap = 2 * rounding};

  // A collapse's cost nearly always bounds its deviation, but a crumpled surface can hide more. If
  // that breaks the caller's limit, the work is done again with those places fixed, and if that
  // goes on failing, with an ever lower cost.
  constexpr int kAttempts = 10;
  constexpr int kAttemptsAtFullCost = 4;
  double done = 0.05;
  for (int attempt = 1; attempt <= kAttempts; ++attempt) {
    const double start = std::exchange(done, target.max_error ? (2 + done) / 3 : 1);
    const Progress part = partOf(progress, start, done);
    const simplify::Collapsed result = collapseEdges(job, partOf(part, 0, 0.85));
    const simplify::Deviation deviation = measureDeviation(
        input, result, target.max_error.value_or(kNoLimit), rounding, partOf(part, 0.85, 1));
    if (deviation.culprits.empty()) {
      replaceTriangles(mesh, trianglesOf(result.surface));
      return {deviation.distance};
    }
    std::ranges::copy(deviation.culprits, std::back_inserter(job.fixed));
    std::ranges::sort(job.fixed);
    if (attempt >= kAttemptsAtFullCost) job.cost *= 0.7;
  }
  return {};
}

SimplifyResult simplifyMeshTo(Mesh& mesh, const SimplifyTarget& target, const Progress& progress) {
  return simplifyKeeping(mesh, target, KeptSides::kLongest, progress);
}

void simplifyMesh(Mesh& mesh, double share, const Progress& progress) {
  simplifyMeshTo(mesh, {.share = share}, progress);
}

}  // namespace metamarch
