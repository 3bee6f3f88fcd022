#include "tests/mesher/mesh_checks.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "core/sample_type.hpp"
#include "tests/support/soundness.hpp"

namespace metamarch::test {

using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

namespace {

Vec3 areaVector(const Mesh& mesh, const Triangle& triangle) {
  const Vec3 a = widen(mesh.positions[triangle[0]]);
  return cross(widen(mesh.positions[triangle[1]]) - a, widen(mesh.positions[triangle[2]]) - a) *
         0.5;
}

/// Each triangle from each of its corners, sorted.
std::vector<Triangle> cornersOf(const Mesh& mesh) {
  std::vector<Triangle> corners;
  for (const auto& [a, b, c] : mesh.triangles) {
    corners.insert(corners.end(), {{a, b, c}, {b, c, a}, {c, a, b}});
  }
  std::ranges::sort(corners);
  return corners;
}

/// Judges one vertex against the samples.
class EdgeJudge {
 public:
  EdgeJudge(const Samples& samples, const MeshOptions& options)
      : samples_(samples), level_(options.level.value_or(0)), options_(options) {
    const Affine& map = samples.grid.transform;
    for (int i = 0; i < 3; ++i) axes_[i] = {map[0][i], map[1][i], map[2][i]};
    offset_ = {map[0][3], map[1][3], map[2][3]};
    for (int i = 0; i < 3; ++i) {
      const Vec3 across = cross(axes_[(i + 1) % 3], axes_[(i + 2) % 3]);
      duals_[i] = across * (1 / dot(across, axes_[i]));
    }
  }

  std::size_t countCrossedEdges() const {
    const Index3 dims = samples_.grid.dims;
    std::size_t count = 0;
    for (Index3 at{0, 0, -1}; at[2] < dims[2]; ++at[2]) {
      for (at[1] = -1; at[1] < dims[1]; ++at[1]) {
        for (at[0] = -1; at[0] < dims[0]; ++at[0]) {
          for (int axis = 0; axis < 3; ++axis) count += isCrossed(at, moved(at, axis, 1)) ? 1 : 0;
        }
      }
    }
    return count;
  }

  /// What is wrong with the vertex, or null.
  const char* faultOf(const Vec3& origin, const Vec3& position, const Vec3& normal) {
    Vec3 at{};
    Index3 from{};
    int axis = 0;
    for (int i = 0; i < 3; ++i) {
      at[i] = dot(duals_[i], position + (origin - offset_));
      from[i] = static_cast<int>(std::lround(at[i]));
      if (std::abs(at[i] - from[i]) > std::abs(at[axis] - from[axis])) axis = i;
    }
    for (int i = 0; i < 3; ++i) {
      if (i != axis && std::abs(at[i] - from[i]) > kTolerance) return "is on no edge";
    }
    Index3 to = moved(from, axis, at[axis] > from[axis] ? 1 : -1);
    if (!isCrossed(from, to)) return "is on an edge that is not crossed";
    if (!isInside(from)) std::swap(from, to);
    if (!used_.insert({from, to}).second) return "shares its edge";

    const double along = std::abs(at[axis] - from[axis]);
    const Vec3 edge = axes_[axis] * ((to[axis] - from[axis]) / length(axes_[axis]));
    if (along < 1.0 / 512 || along > 1 - 1.0 / 512) return "is too near a sample";
    if (inGrid(to)) return interpolationFault(from, to, along, edge, normal);
    if (along > 1.0 / 64) return "is a cap too far from the border";
    return dot(edge, normal) > kAligned ? nullptr : "is a cap whose normal is not its edge";
  }

 private:
  static constexpr double kTolerance = 1.0 / 1024;
  static constexpr double kAligned = 0.99999;

  static Index3 moved(Index3 at, int axis, int step) {
    at[axis] += step;
    return at;
  }

  bool inGrid(const Index3& at) const {
    const Index3 dims = samples_.grid.dims;
    return std::ranges::min(at) >= 0 && at[0] < dims[0] && at[1] < dims[1] && at[2] < dims[2];
  }

  bool isInside(const Index3& at) const {
    if (!inGrid(at)) return false;
    const double value = samples_.value(at);
    return options_.inside == Inside::kAbove ? value >= level_ : value <= level_;
  }

  bool isCrossed(const Index3& a, const Index3& b) const {
    return isInside(a) != isInside(b) && (!options_.open || (inGrid(a) && inGrid(b)));
  }

  Vec3 gradient(const Index3& at) const {
    Vec3 sum{};
    for (int i = 0; i < 3; ++i) {
      const Index3 low = inGrid(moved(at, i, -1)) ? moved(at, i, -1) : at;
      const Index3 high = inGrid(moved(at, i, 1)) ? moved(at, i, 1) : at;
      sum = sum + duals_[i] * ((samples_.value(high) - samples_.value(low)) / (high[i] - low[i]));
    }
    return sum;
  }

  const char* interpolationFault(const Index3& from, const Index3& to, double along,
                                 const Vec3& edge, const Vec3& normal) const {
    const double drop = samples_.value(from) - samples_.value(to);
    const double exact = (samples_.value(from) - level_) / drop;
    if (std::isfinite(drop) &&
        std::abs(along - std::clamp(exact, 1.0 / 256, 255.0 / 256)) > kTolerance) {
      return "is not where linear interpolation puts it";
    }
    const Vec3 slope = gradient(from) * (1 - exact) + gradient(to) * exact;
    const double scale = length(gradient(from)) + length(gradient(to));
    if (!std::isfinite(dot(slope, {1, 1, 1})) || scale == 0) {
      return dot(edge, normal) > kAligned ? nullptr : "has no gradient, and not its edge as normal";
    }
    if (length(slope) < 1e-3 * scale) return nullptr;  // The direction is lost to rounding.
    const double outward = options_.inside == Inside::kAbove ? -1 : 1;
    return dot(slope * (outward / length(slope)), normal) > kAligned ? nullptr
                                                                     : "has the wrong normal";
  }

  const Samples& samples_;
  double level_;
  MeshOptions options_;
  Vec3 axes_[3]{};
  Vec3 duals_[3]{};  ///< The rows of the inverse transform.
  Vec3 offset_{};
  std::set<std::pair<Index3, Index3>> used_;
};

Samples samplesOf(const Volume& volume) {
  return {{volume.dims, volume.transform}, [volume](const Index3& at) {
            const std::size_t index =
                (std::size_t{1} * at[2] * volume.dims[1] + at[1]) * volume.dims[0] + at[0];
            return visitSampleType(volume.type, [&]<class Sample>(Sample) {
              return static_cast<const Sample*>(volume.data)[index] * volume.value_scale +
                     volume.value_offset;
            });
          }};
}

}  // namespace

double areaOf(const Mesh& mesh) {
  double area = 0;
  for (const Triangle& triangle : mesh.triangles) area += length(areaVector(mesh, triangle));
  return area;
}

double volumeOf(const Mesh& mesh) {
  double volume = 0;
  for (const Triangle& triangle : mesh.triangles) {
    const Vec3 arm = widen(mesh.positions[triangle[0]]) - widen(mesh.positions[0]);
    volume += dot(arm, areaVector(mesh, triangle)) / 3;
  }
  return volume;
}

AssertionResult isWellFormed(const Mesh& mesh) {
  if (mesh.normals.size() != mesh.positions.size()) return AssertionFailure() << "normal count";
  for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
    if (!std::isfinite(dot(widen(mesh.positions[i]), {1, 1, 1}))) {
      return AssertionFailure() << "vertex " << i << " is not finite";
    }
    if (!(std::abs(length(widen(mesh.normals[i])) - 1) < 1e-5)) {
      return AssertionFailure() << "normal " << i << " is not of unit length";
    }
  }
  std::vector<Vec3f> sorted = mesh.positions;
  std::ranges::sort(sorted);
  if (std::ranges::adjacent_find(sorted) != sorted.end()) {
    return AssertionFailure() << "two vertices share a position";
  }
  std::vector<bool> used(mesh.positions.size());
  for (const Triangle& triangle : mesh.triangles) {
    if (std::ranges::max(triangle) >= used.size()) return AssertionFailure() << "bad index";
    if (length(areaVector(mesh, triangle)) == 0) return AssertionFailure() << "zero area";
    for (const std::uint32_t vertex : triangle) used[vertex] = true;
  }
  if (std::ranges::count(used, false) != 0) return AssertionFailure() << "an unused vertex";
  const std::vector<Triangle> corners = cornersOf(mesh);
  const auto same_edge = [](const auto& a, const auto& b) { return a[0] == b[0] && a[1] == b[1]; };
  if (std::ranges::adjacent_find(corners, same_edge) != corners.end()) {
    return AssertionFailure() << "a directed edge is used twice";
  }
  return AssertionSuccess();
}

AssertionResult isClosedSolid(const Mesh& mesh) {
  if (const AssertionResult formed = isWellFormed(mesh); !formed) return formed;
  const std::vector<Triangle> corners = cornersOf(mesh);
  for (auto first = corners.begin(); first != corners.end();) {
    const std::uint32_t vertex = (*first)[0];
    const auto last = std::find_if(first, corners.end(), [&](auto& c) { return c[0] != vertex; });
    auto corner = first;
    for (auto left = last - first; left > 0; --left) {
      const std::uint32_t next = (*corner)[2];
      corner = std::find_if(first, last, [&](auto& c) { return c[1] == next; });
      if (corner == last || (corner == first) != (left == 1)) {
        return AssertionFailure() << "the triangles at vertex " << vertex << " are not one ring";
      }
    }
    first = last;
  }
  if (!mesh.triangles.empty() && volumeOf(mesh) <= 0) return AssertionFailure() << "inside out";
  return AssertionSuccess();
}

AssertionResult interpolatesSamples(const Mesh& mesh, const Samples& samples,
                                    const MeshOptions& options) {
  EdgeJudge judge(samples, options);
  if (const std::size_t edges = judge.countCrossedEdges(); edges != mesh.positions.size()) {
    return AssertionFailure() << mesh.positions.size() << " vertices for " << edges << " edges";
  }
  for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
    const Vec3 position = widen(mesh.positions[i]);
    if (const char* fault = judge.faultOf(mesh.origin, position, widen(mesh.normals[i]))) {
      return AssertionFailure() << "vertex " << i << " at " << testing::PrintToString(position)
                                << " " << fault;
    }
  }
  return AssertionSuccess();
}

void expectConforms(Mesher& mesher, const Volume& volume, MeshOptions options) {
  for (const bool open : {false, true}) {
    SCOPED_TRACE(open ? "open" : "closed");
    options.open = open;
    Mesh mesh;
    mesher.mesh(volume, options, mesh);
    EXPECT_TRUE(open ? isWellFormed(mesh) : isClosedSolid(mesh));
    EXPECT_TRUE(interpolatesSamples(mesh, samplesOf(volume), options));
    EXPECT_TRUE(mesh.colors.empty());
  }
  if (std::int64_t{1} * volume.dims[0] * volume.dims[1] * volume.dims[2] > 2000) return;
  for (const Method method : {Method::kCubes, Method::kDual}) {
    options.method = method;
    expectSoundBothWays(mesher, volume, options);
  }
}

void expectSoundBothWays(Mesher& mesher, const Source& source, MeshOptions options) {
  for (const bool open : {false, true}) {
    SCOPED_TRACE(testing::Message()
                 << (open ? "open" : "closed") << (options.method == Method::kDual ? " dual" : ""));
    options.open = open;
    Mesh mesh;
    mesher.mesh(source, options, mesh);
    EXPECT_TRUE(isWellFormed(mesh));
    EXPECT_TRUE(open ? isSoundSheet(mesh) : isSound(mesh));
    ASSERT_EQ(mesh.quads, options.method == Method::kDual);
    for (std::size_t i = 0; mesh.quads && i < mesh.triangles.size(); i += 2) {
      ASSERT_EQ(mesh.triangles[i][0], mesh.triangles.at(i + 1)[0]);
      ASSERT_EQ(mesh.triangles[i][2], mesh.triangles[i + 1][1]);
    }
  }
}

Volume awkwardNoise(const Index3& dims, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> even(-1, 1);
  Volume volume = makeVolume<float>(SampleType::kFloat32, dims, [&](int, int, int) {
    const double x = even(random);
    const double lone = x > 0.5 ? 20 * x : -std::abs(x);
    const double kinds[kKindsOfNoise] = {x,
                                         std::round(1.4 * x),
                                         std::pow(x, 5),
                                         random() % 12 == 0 ? NAN : x,
                                         std::copysign(std::exp(8 * even(random)), x),
                                         lone,
                                         -lone};
    return kinds[seed % kKindsOfNoise];
  });
  if (seed / kKindsOfNoise % 2 == 1) {
    volume.transform = {{{-0.5, 0.3, 0, -7}, {-0.1, 0, 3, 2}, {0, -0.6, 0.4, 11}}};
  }
  return volume;
}

std::vector<Mesh> partsApart(const Mesh& mesh) {
  std::vector<Mesh> parts;
  std::uint32_t vertex = 0;
  std::size_t triangle = 0;
  for (const Part& part : mesh.parts) {
    const auto share = [](const auto& items, std::size_t first, std::size_t count) {
      const auto own = std::span(items).subspan(first, count);
      return std::vector(own.begin(), own.end());
    };
    Mesh& own = parts.emplace_back(Mesh{mesh.origin, share(mesh.positions, vertex, part.vertices),
                                        share(mesh.normals, vertex, part.vertices),
                                        share(mesh.colors, vertex, part.vertices),
                                        share(mesh.triangles, triangle, part.triangles)});
    for (Triangle& corners : own.triangles) {
      for (std::uint32_t& corner : corners) corner -= vertex;
    }
    vertex += part.vertices;
    triangle += part.triangles;
  }
  EXPECT_EQ(vertex, mesh.positions.size());
  EXPECT_EQ(triangle, mesh.triangles.size());
  return parts;
}

}  // namespace metamarch::test
