// A hundred or so witnesses give the median. A k-d tree of all the particles would take longer to
// build than they take to mesh, so it is the witnesses that go in the tree, and each particle asks
// it which of them are near.
#include "choose/spacing.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <nanoflann.hpp>
#include <vector>

#include "base/median.hpp"
#include "base/parallel.hpp"

namespace metamarch {
namespace {

/// The distance to no neighbour.
constexpr double kNobody = std::numeric_limits<double>::infinity();
constexpr std::size_t kNeighbours = 6;
constexpr std::size_t kWitnesses = 127;

/// The least squared distances from one witness, in order. Particles at its very place do not
/// count.
struct Nearest {
  std::array<double, kNeighbours> squares;

  Nearest() { squares.fill(kNobody); }

  void add(double square) {
    if (!(square < squares.back()) || square == 0) return;
    squares.back() = square;
    std::ranges::sort(squares);
  }
};

// NOLINTBEGIN(readability-identifier-naming): nanoflann's names
struct Witnesses {
  std::vector<Vec3f> points;

  std::size_t kdtree_get_point_count() const { return points.size(); }
  double kdtree_get_pt(std::size_t index, std::size_t axis) const { return points[index][axis]; }
  template <class Box>
  bool kdtree_get_bbox(Box&) const {
    return false;
  }
};
// NOLINTEND(readability-identifier-naming)

/// Takes the results of nanoflann's searches.
struct Meetings {
  using DistanceType = double;
  double reach_squared;
  std::vector<Nearest> nearest;

  bool addPoint(double square, std::size_t witness) {
    nearest[witness].add(square);
    return true;
  }
  double worstDist() const { return reach_squared; }
  static bool full() { return true; }
  static void sort() {}
};

/// Finite positions from all through the array, without falling into step with a lattice.
std::vector<Vec3f> pick(std::span<const Vec3f> positions, std::size_t count) {
  constexpr std::uint64_t kPrime = 2654435761;
  std::vector<Vec3f> picked;
  for (std::size_t i = 0; i < std::min(count, positions.size()); ++i) {
    const Vec3f& p = positions[i * kPrime % positions.size()];
    if (std::isfinite(p[0] + p[1] + p[2])) picked.push_back(p);
  }
  return picked;
}

/// For each witness, its nearest among the positions within `reach`.
std::vector<Nearest> findNearest(const Witnesses& witnesses, std::span<const Vec3f> positions,
                                 double reach) {
  using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Witnesses>,
                                                   Witnesses, 3>;
  const Tree tree(3, witnesses, nanoflann::KDTreeSingleIndexAdaptorParams(4));
  const std::vector<Nearest> none(witnesses.points.size());
  const auto part = [&](std::size_t first, std::size_t end) {
    Meetings meetings{reach * reach, none};
    for (const Vec3f& p : positions.subspan(first, end - first)) {
      tree.findNeighbors(meetings, Vec3{p[0], p[1], p[2]}.data(), {});
    }
    return meetings.nearest;
  };
  const auto merge = [](std::vector<Nearest> all, const std::vector<Nearest>& more) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      for (const double square : more[i].squares) all[i].add(square);
    }
    return all;
  };
  return parallelReduce(positions.size(), positions.size() / 128 + 1024, none, part, merge);
}

/// The median distance to the neighbour of that rank, from 0.
double medianDistance(const std::vector<Nearest>& nearest, std::size_t rank) {
  std::vector<double> squares;
  squares.reserve(nearest.size());
  for (const Nearest& some : nearest) squares.push_back(some.squares[rank]);
  return std::sqrt(median(std::move(squares)));
}

}  // namespace

double spacingOf(std::span<const Vec3f> positions) {
  const Witnesses witnesses{pick(positions, kWitnesses)};
  if (witnesses.points.empty()) return kNobody;
  // A few of the particles give a first answer. The rest can only be nearer, so it limits their
  // search.
  const std::vector<Vec3f> some =
      pick(positions, std::max<std::size_t>(positions.size() / 256, 8192));
  const std::vector<Nearest> nearest = findNearest(witnesses, some, kNobody);
  // Among a handful of particles, the sixth nearest is no neighbour.
  std::size_t rank = std::min(kNeighbours - 1, positions.size() / 8);
  while (rank > 0 && medianDistance(nearest, rank) == kNobody) --rank;
  const double among_some = medianDistance(nearest, rank);
  if (some.size() == positions.size() || among_some == kNobody) return among_some;
  return std::min(among_some, medianDistance(findNearest(witnesses, positions, among_some), rank));
}

}  // namespace metamarch
