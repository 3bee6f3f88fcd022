// Half-edge collapses under the link condition (Dey et al., "Topology preserving edge contraction",
// 1999), each chosen to sweep the least volume (Lindstrom and Turk, 1998).
#include "mesh/collapse.hpp"

#include <algorithm>
#include <utility>

#include "mesh/geometry.hpp"

namespace metamarch {
namespace {

constexpr Triangle kRemoved = {0, 0, 0};

class Collapser {
 public:
  explicit Collapser(Mesh& mesh) : mesh_(mesh), around_(mesh.positions.size()) {
    for (auto& triangles : around_) triangles.reserve(6);
    for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
      for (const std::uint32_t vertex : mesh.triangles[t]) around_[vertex].push_back(t);
    }
  }

  /// Returns whether the vertex was removed.
  bool remove(std::uint32_t vertex) {
    ring_.clear();
    for (const std::uint32_t t : around_[vertex]) {
      Triangle triangle = mesh_.triangles[t];
      std::rotate(triangle.begin(), std::ranges::find(triangle, vertex), triangle.end());
      ring_.push_back({triangle, areaVector(mesh_.positions, triangle)});
    }
    choices_.clear();
    for (const Wedge& wedge : ring_) {
      choices_.emplace_back(cost(vertex, wedge.triangle[1]), wedge.triangle[1]);
    }
    std::ranges::sort(choices_);
    for (const auto& choice : choices_) {
      if (!keepsTopology(choice.second) || !keepsShape(choice.second)) continue;
      merge(vertex, choice.second);
      return true;
    }
    return false;
  }

  /// The last vertex's neighbours, as they were before it was removed.
  void markNeighbours(std::vector<bool>& marks) const {
    for (const Wedge& wedge : ring_) marks[wedge.triangle[1]] = true;
  }

 private:
  struct Wedge {
    Triangle triangle;  ///< Starting at the vertex that is being removed.
    Vec3 normal;
  };

  static bool has(const Triangle& triangle, std::uint32_t vertex) {
    return triangle[0] == vertex || triangle[1] == vertex || triangle[2] == vertex;
  }

  double cost(std::uint32_t from, std::uint32_t to) const {
    constexpr double kLengthWeight = 1e-2;  // Favours short edges where the surface is nearly flat.
    const Vec3 move = between(mesh_.positions[from], mesh_.positions[to]);
    double sum = 0;
    for (const Wedge& wedge : ring_) {
      const double swept = dot(wedge.normal, move);
      sum += swept * swept + kLengthWeight * dot(wedge.normal, wedge.normal) * dot(move, move);
    }
    return sum;
  }

  /// The two ends must share just the two neighbours beside their edge, and not be on a
  /// tetrahedron.
  bool keepsTopology(std::uint32_t to) const {
    if (ring_.size() == 3 && around_[to].size() == 3) return false;
    const auto is_shared = [&](const Wedge& wedge) {
      return std::ranges::any_of(around_[wedge.triangle[1]],
                                 [&](std::uint32_t t) { return has(mesh_.triangles[t], to); });
    };
    return std::ranges::count_if(ring_, is_shared) == 3;  // Counting `to` itself.
  }

  bool keepsShape(std::uint32_t to) const {
    constexpr double kLeastCosine = 0.5;
    return std::ranges::all_of(ring_, [&](const Wedge& wedge) {
      if (has(wedge.triangle, to)) return true;
      const Triangle moved = {to, wedge.triangle[1], wedge.triangle[2]};
      const Vec3 normal = areaVector(mesh_.positions, moved);
      return dot(normal, wedge.normal) > kLeastCosine * length(normal) * length(wedge.normal) &&
             !isSliver(mesh_.positions, moved);
    });
  }

  void merge(std::uint32_t from, std::uint32_t to) {
    for (const std::uint32_t t : std::exchange(around_[from], {})) {
      Triangle& triangle = mesh_.triangles[t];
      if (has(triangle, to)) {
        for (const std::uint32_t vertex : triangle) std::erase(around_[vertex], t);
        triangle = kRemoved;
      } else {
        std::ranges::replace(triangle, from, to);
        around_[to].push_back(t);
      }
    }
  }

  Mesh& mesh_;
  std::vector<std::vector<std::uint32_t>> around_;  ///< Each vertex's triangles.
  std::vector<Wedge> ring_;
  std::vector<std::pair<double, std::uint32_t>> choices_;
};

}  // namespace

void collapseVertices(Mesh& mesh, const std::vector<bool>& unwanted,
                      const std::function<void(double)>& progress) {
  std::vector<std::uint32_t> waiting;
  for (std::uint32_t vertex = 0; vertex < unwanted.size(); ++vertex) {
    if (unwanted[vertex]) waiting.push_back(vertex);
  }
  const auto total = static_cast<double>(waiting.size());
  Mesh work{{}, mesh.positions, {}, {}, mesh.triangles};  // `progress` may throw.
  Collapser collapser(work);
  // A pass leaves the neighbours of each removed vertex alone, so that the mesh thins evenly.
  for (std::size_t removed = 1; removed > 0;) {
    progress(total > 0 ? 1 - static_cast<double>(waiting.size()) / total : 1);
    std::vector<bool> resting(unwanted.size());
    removed = std::erase_if(waiting, [&](std::uint32_t vertex) {
      if (resting[vertex] || !collapser.remove(vertex)) return false;
      collapser.markNeighbours(resting);
      return true;
    });
  }
  std::erase(work.triangles, kRemoved);
  mesh.triangles = std::move(work.triangles);
}

}  // namespace metamarch
