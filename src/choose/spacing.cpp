// A hundred or so witnesses give the median. A k-d tree of all the particles would take longer to
// build than they take to mesh, so it is the witnesses that go in the tree, and each particle asks
// it which of them are near.
#include "choose/spacing.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <nanoflann.hpp>
#include <numbers>
#include <vector>

#include "base/matrix.hpp"
#include "base/median.hpp"
#include "base/parallel.hpp"
#include "choose/bulk.hpp"

namespace metamarch {
namespace {

/// The distance to no neighbour.
constexpr double kNobody = std::numeric_limits<double>::infinity();
constexpr std::size_t kNeighbours = 6;
constexpr std::size_t kWitnesses = 127;
constexpr std::size_t kSpareWitnesses = 8;

/// The least squared distances from one witness, in order. Particles at its very place do not
/// count.
struct Nearest {
  std::array<double, kNeighbours> squares;

  Nearest() { squares.fill(kNobody); }

  void add(double square, const Vec3& /*offset*/ = {}) {
    if (!(square < squares.back()) || square == 0) return;
    squares.back() = square;
    std::ranges::sort(squares);
  }

  void merge(const Nearest& other) {
    for (const double square : other.squares) add(square);
  }
};

/// Sums the kernel (1 - d² / R²)³ over one witness's neighbours, for two reaches R.
struct Crowd {
  double wide_squared;
  double wide = 0;
  double narrow = 0;  ///< For R / √2.
  Vec3 offsets{};     ///< These two are weighted by the narrow kernel.
  Matrix products{};

  void add(double square, const Vec3& offset) {
    if (square == 0) return;
    const auto cubed = [](double rest) { return rest > 0 ? rest * rest * rest : 0; };
    const double weight = cubed(1 - 2 * square / wide_squared);
    const Vec3 part = scaled(offset, weight);
    merge({0,
           cubed(1 - square / wide_squared),
           weight,
           part,
           {scaled(part, offset[0]), scaled(part, offset[1]), scaled(part, offset[2])}});
  }

  void merge(const Crowd& other) {
    wide += other.wide;
    narrow += other.narrow;
    offsets = sum(offsets, other.offsets);
    for (int row = 0; row < 3; ++row) products[row] = sum(products[row], other.products[row]);
  }

  /// About 1 in a body of particles, and 0 in a sheet or a thread: the harmonic mean of their
  /// variances along the principal axes, over what the kernel itself has.
  double fullness() const {
    const Vec3 mean = scaled(offsets, 1 / (1 + narrow));
    Matrix covariance{};
    for (int row = 0; row < 3; ++row)
      covariance[row] =
          difference(scaled(products[row], 1 / (1 + narrow)), scaled(mean, mean[row]));
    const Matrix minors = cofactors(covariance);
    const double variance = wide_squared / 22;
    const double total = minors[0][0] + minors[1][1] + minors[2][2];
    return total > 1e-3 * variance * variance ? 3 * determinant(covariance) / total / variance : 0;
  }
};

/// The mean of some crowds, with each witness itself counted.
struct MeanCrowd {
  double wide = 0;
  double narrow = 0;
  double fullness = 0;

  /// Of those from one share of the way through to another.
  MeanCrowd(std::span<const Crowd> crowds, double from, double to) {
    const auto size = static_cast<double>(crowds.size());
    const double count = std::ceil(to * size) - std::floor(from * size);
    for (const Crowd& one :
         crowds.subspan(static_cast<std::size_t>(from * size), static_cast<std::size_t>(count))) {
      wide += (1 + one.wide) / count;
      narrow += (1 + one.narrow) / count;
      fullness += one.fullness() / count;
    }
  }

  /// In d dimensions, a reach √2 times as long holds 2^(d/2) times as many.
  double dimensions() const { return 2 * std::log2(wide / narrow); }
};

/// The spacing of a lattice on which the kernel with this reach has this sum.
double spacingFor(double sum, double reach, double dimensions) {
  constexpr std::array kIntegrals{32.0 / 35, std::numbers::pi / 4, 64 * std::numbers::pi / 315};
  const long whole = std::clamp(std::lround(dimensions), 1L, 3L);
  return reach * std::pow(kIntegrals[whole - 1] / sum, 1 / static_cast<double>(whole));
}

// NOLINTBEGIN(readability-identifier-naming): nanoflann's names
struct Witnesses {
  std::span<const Vec3f> points;

  std::size_t kdtree_get_point_count() const { return points.size(); }
  double kdtree_get_pt(std::size_t index, std::size_t axis) const { return points[index][axis]; }
  template <class Box>
  bool kdtree_get_bbox(Box&) const {
    return false;
  }
};
// NOLINTEND(readability-identifier-naming)

/// Takes the results of nanoflann's searches.
template <class Record>
struct Meetings {
  using DistanceType = double;
  double reach_squared;
  std::span<const Vec3f> witnesses;
  std::vector<Record> records;
  Vec3 asking{};

  bool addPoint(double square, std::size_t witness) {
    const Vec3f& at = witnesses[witness];
    records[witness].add(square, difference(asking, {at[0], at[1], at[2]}));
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

/// For each witness, a record of the positions within `reach`.
template <class Record>
std::vector<Record> meet(const Witnesses& witnesses, std::span<const Vec3f> positions, double reach,
                         const Record& blank = {}) {
  using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Witnesses>,
                                                   Witnesses, 3>;
  const Tree tree(3, witnesses, nanoflann::KDTreeSingleIndexAdaptorParams(4));
  const std::vector<Record> none(witnesses.points.size(), blank);
  const auto part = [&](std::size_t first, std::size_t end) {
    Meetings<Record> meetings{reach * reach, witnesses.points, none};
    for (const Vec3f& p : positions.subspan(first, end - first)) {
      meetings.asking = {p[0], p[1], p[2]};
      tree.findNeighbors(meetings, meetings.asking.data(), {});
    }
    return meetings.records;
  };
  const auto merge = [](std::vector<Record> all, const std::vector<Record>& more) {
    for (std::size_t i = 0; i < all.size(); ++i) all[i].merge(more[i]);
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

/// Passes over the witnesses that are far from all else, so that a stray changes no choice.
void dropStrays(std::vector<Vec3f>& witnesses, std::vector<Nearest>& nearest) {
  const double far = 20 * medianDistance(nearest, 0);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < witnesses.size() && kept < kWitnesses; ++i) {
    if (nearest[i].squares[0] > far * far) continue;
    witnesses[kept] = witnesses[i];
    nearest[kept++] = nearest[i];
  }
  witnesses.resize(kept);
  nearest.resize(kept);
}

}  // namespace

Spacing::Spacing(std::span<const Vec3f> positions)
    : positions_(positions),
      witnesses_(pickWitnesses(positions, kWitnesses + kSpareWitnesses)),
      to_nearest_(kNobody),
      to_sixth_(kNobody) {
  if (witnesses_.size() < 2) return;
  // A few of the particles give a first answer. The rest can only be nearer, so it limits their
  // search.
  const std::vector<Vec3f> some =
      pick(positions, std::max<std::size_t>(positions.size() / 256, 8192));
  std::vector<Nearest> nearest = meet<Nearest>({witnesses_}, some, kNobody);
  dropStrays(witnesses_, nearest);
  // Among a handful of particles, the sixth nearest is no neighbour.
  std::size_t rank = std::min(kNeighbours - 1, positions.size() / 8);
  while (rank > 0 && medianDistance(nearest, rank) == kNobody) --rank;
  to_sixth_ = medianDistance(nearest, rank);
  if (some.size() < positions.size() && to_sixth_ != kNobody) {
    nearest = meet<Nearest>({witnesses_}, positions, to_sixth_);
    to_sixth_ = std::min(to_sixth_, medianDistance(nearest, rank));
  }
  to_nearest_ = std::min(to_sixth_, medianDistance(nearest, 0));
}

Spacing::Rest Spacing::atRest() const {
  if (to_sixth_ == kNobody) return {kNobody, false};
  // Wide enough that a lattice's sum is its integral.
  const double reach = 2.5 * to_sixth_;
  std::vector<Crowd> crowds = meet({witnesses_}, positions_, reach, Crowd{reach * reach});
  std::ranges::sort(crowds, {}, &Crowd::wide);
  const MeanCrowd middle(crowds, 0.35, 0.65);
  const MeanCrowd dense(crowds, 0.5, 1);
  const MeanCrowd densest(crowds, 0.9, 1);

  // Witnesses near the surface have too few neighbours. In a shallow liquid most of them are, and
  // only its deepest parts fill a kernel, and only the narrow one.
  const bool shallow = dense.dimensions() < 2.85 && densest.fullness > 0.4;
  const double spacing = shallow ? spacingFor(densest.narrow, reach / std::numbers::sqrt2, 3)
                                 : spacingFor(dense.wide, reach, dense.dimensions());
  // The median distance to the nearest is 0.55 spacings in a random scatter, 0.8 on a lattice that
  // is jittered by a quarter, and about 0.9 in a simulated liquid.
  constexpr std::size_t kFewest = 27;
  return {spacing, crowds.size() >= kFewest &&
                       to_nearest_ >= 0.65 * spacingFor(middle.wide, reach, middle.dimensions())};
}

}  // namespace metamarch
