// Branch and bound (Tang, Lee and Kim, "Interactive Hausdorff distance computation for general
// polygonal models", 2009). The distance of any point is a lower bound for the answer. A triangle
// that is shown to lie within that bound of the other surface is dismissed. Any other has its
// middle measured, which may raise the bound, and is cut in two.
#include "mesh/simplify/deviation.hpp"

#include <deque>
#include <utility>

#include "mesh/simplify/distance.hpp"

namespace metamarch::simplify {
namespace {

constexpr double kSlack = 1.005;  // The search ends when its bounds are within this factor.

/// How far a place in a TriangleFrame is inside each of the three walls of the triangle's prism.
Vec3 insideWalls(const Vec3& place) {
  return {place[0], place[1], 1 - place[0] - place[1]};
}

/// Positive if (u, v) is to the left of the line from a to b. Swapping them negates it exactly.
double turn(const Vec3& a, const Vec3& b, double u, double v) {
  return (a[0] - u) * (b[1] - v) - (a[1] - v) * (b[0] - u);
}

/// Whether a segment enters the prism, or comes within rounding of it.
bool entersPrism(const Vec3& a, const Vec3& b) {
  constexpr double kRounding = 1e-9;
  const Vec3 p = insideWalls(a);
  const Vec3 q = insideWalls(b);
  if (std::min({std::max(p[0], q[0]), std::max(p[1], q[1]), std::max(p[2], q[2])}) < -kRounding) {
    return false;
  }
  const Vec3 turns = {turn(a, b, 0, 0), turn(a, b, 1, 0), turn(a, b, 0, 1)};
  return std::min({turns[0], turns[1], turns[2]}) <= kRounding &&
         std::max({turns[0], turns[1], turns[2]}) >= -kRounding;
}

/// Whether the part of a triangle that is in the prism is nowhere higher or lower than `reach`.
bool staysLow(const Corners& places, double reach) {
  const auto is_low = [&](const Vec3& place) { return std::abs(place[2]) <= reach; };
  if (std::ranges::all_of(places, is_low)) return true;
  // Each wall adds one corner, or with rounding at most half as many again.
  std::array<std::array<Vec3, 9>, 2> polygons;
  std::ranges::copy(places, polygons[0].begin());
  int size = 3;
  for (int wall = 0; wall < 3; ++wall) {
    const auto& from = polygons[wall % 2];
    auto& to = polygons[1 - wall % 2];
    int kept = 0;
    for (int i = 0, last = size - 1; i < size; last = i++) {
      const double a = insideWalls(from[last])[wall];
      const double b = insideWalls(from[i])[wall];
      if ((a < 0) != (b < 0)) to[kept++] = mix(from[last], from[i], a / (a - b));
      if (!(b < 0)) to[kept++] = from[i];
    }
    size = kept;
  }
  return std::all_of(polygons[1].begin(), polygons[1].begin() + size, is_low);
}

/// By less than float32's rounding. That keeps a wall that stands right on a side out of the prism.
Corners shrunk(Corners corners) {
  const Vec3 middle = centroid(corners);
  for (Vec3& corner : corners) corner = mix(corner, middle, 5e-8);
  return corners;
}

/// A small set of faces, in the order that they were added.
class FaceQueue {
 public:
  FaceQueue() { table_.fill(kNone); }

  std::size_t size() const { return size_; }
  std::uint32_t operator[](std::size_t i) const { return table_[slots_[i]]; }

  void clear() {
    while (size_ > 0) table_[slots_[--size_]] = kNone;
  }

  /// Returns false if there is no room.
  bool add(std::uint32_t face) {
    std::uint32_t slot = face * 0x9e3779b1 >> (32 - kBits);
    for (; table_[slot] != kNone; slot = (slot + 1) % table_.size()) {
      if (table_[slot] == face) return true;
    }
    if (size_ == slots_.size()) return false;
    table_[slot] = face;
    slots_[size_++] = slot;
    return true;
  }

 private:
  static constexpr int kBits = 11;
  std::array<std::uint32_t, 1 << kBits> table_;
  std::array<std::uint32_t, 1 << (kBits - 1)> slots_;
  std::size_t size_ = 0;
};

/// What all the searches in one direction share.
struct Direction {
  const Surface& from;
  const Surface& to;
  double limit;
  double resolution;
};

struct Found {
  double distance = 0;
  std::vector<std::uint32_t> too_far{};  ///< Faces that are over the limit, and left out of that.
};

/// Finds the point of some faces that is furthest from the other surface.
class Search {
 public:
  Search(const Direction& direction, const BoundsTree<Bounds>& tree, double furthest)
      : direction_(direction), surface_(direction.to), tree_(tree), furthest_(furthest) {}

  /// `near_face` is on the other surface, near the first corner.
  void add(std::uint32_t face, std::uint32_t near_face) {
    const Corners corners = direction_.from.points(direction_.from.faces[face].corners);
    if (!isWithinReach(corners, near_face)) pieces_.push_back({corners, face, near_face});
  }

  /// Goes breadth first, so that the bound has risen before any piece is cut small.
  Found finish(Meter& meter) {
    std::vector<std::uint32_t> too_far;
    for (std::size_t done = 1; !pieces_.empty(); ++done) {
      if (done % 64 == 0) meter.add();
      Piece piece = pieces_.front();
      pieces_.pop_front();
      const double distance = findNearest(centroid(piece.corners), piece.near_face);
      if (distance > direction_.resolution && distance * kSlack > direction_.limit) {
        too_far.push_back(piece.face);
        std::erase_if(pieces_, [&](const Piece& other) { return other.face == piece.face; });
        continue;
      }
      furthest_ = std::max(furthest_, distance);
      if (!isWithinReach(shrunk(piece.corners), piece.near_face)) split(piece);
    }
    return {furthest_, too_far};
  }

 private:
  struct Piece {
    Corners corners;
    std::uint32_t face;  ///< That it was cut from.
    std::uint32_t near_face;
  };

  double reach() const { return std::max(furthest_ * kSlack, furthest_ + direction_.resolution); }

  TriangleFrame frameOf(std::size_t face) const {
    return TriangleFrame(surface_.points(surface_.faces[face].corners));
  }

  /// Returns the point's distance. `nearest` starts as a guess, in the point's own part.
  double findNearest(const Vec3& point, std::uint32_t& nearest) const {
    double least = frameOf(nearest).squaredDistance(point);
    const std::uint32_t part = surface_.part(surface_.faces[nearest].corners[0]);
    const Bounds around =
        Bounds::of(narrow(point), part).widened(static_cast<float>(direction_.resolution));
    const auto may_be_nearer = [&](const Bounds& b) { return b.squaredDistance(around) < least; };
    tree_.search(may_be_nearer, [&](std::size_t face) {
      if (!may_be_nearer(surface_.bounds(surface_.faces[face].corners))) return false;
      const double distance = frameOf(face).squaredDistance(point);
      if (distance < least) {
        least = distance;
        nearest = face;
      }
      return false;
    });
    return std::sqrt(least);
  }

  bool isWithinReach(const Corners& corners, std::uint32_t near_face) {
    return isNearFace(corners, near_face) || isCovered(corners, near_face);
  }

  /// The distance to one face is convex, so it is greatest at a corner.
  bool isNearFace(const Corners& corners, std::uint32_t face) {
    if (std::exchange(framed_, face) != face) frame_ = frameOf(face);
    const double most = reach() * reach();
    return std::ranges::all_of(corners,
                               [&](const Vec3& p) { return frame_.squaredDistance(p) <= most; });
  }

  /// Spreads from `seed` over the surface, as far as the walls of the triangle's prism. That sheet
  /// has no edge inside the prism, so if its fronts and backs do not cancel over one point of the
  /// triangle, it lies over every point.
  bool isCovered(const Corners& corners, std::uint32_t seed) {
    constexpr double kU = 0.3183;  // A point that no regular mesh has an edge through.
    constexpr double kV = 0.3679;
    const TriangleFrame frame(corners);
    int layers = 0;
    sheet_.clear();
    sheet_.add(seed);
    for (std::size_t next = 0; next < sheet_.size(); ++next) {
      const Face& face = surface_.faces[sheet_[next]];
      Corners places = surface_.points(face.corners);
      for (Vec3& place : places) place = frame.place(place);
      if (!staysLow(places, reach())) return false;
      int lefts = 0;
      for (int i = 0; i < 3; ++i) {
        const Vec3& a = places[i];
        const Vec3& b = places[(i + 1) % 3];
        const double side = turn(a, b, kU, kV);
        lefts += (side > 0) - (side < 0);
        if (!entersPrism(a, b)) continue;
        if (face.twins[i] == kNone || !sheet_.add(faceOf(face.twins[i]))) return false;
      }
      layers += lefts / 3;
    }
    return layers != 0;
  }

  void split(Piece piece) {
    Corners& corners = piece.corners;
    const auto side = [&](int i) { return length(difference(corners[i], corners[(i + 1) % 3])); };
    const Vec3 sides = {side(0), side(1), side(2)};
    const auto longest = std::ranges::max_element(sides) - sides.begin();
    std::rotate(corners.begin(), corners.begin() + longest, corners.end());
    const Vec3 middle = mix(corners[0], corners[1], 0.5);
    pieces_.push_back({{middle, corners[2], corners[0]}, piece.face, piece.near_face});
    pieces_.push_back({{middle, corners[1], corners[2]}, piece.face, piece.near_face});
  }

  const Direction& direction_;
  const Surface& surface_;  ///< The other one.
  const BoundsTree<Bounds>& tree_;
  double furthest_;
  std::deque<Piece> pieces_;
  FaceQueue sheet_;
  std::uint32_t framed_ = kNone;  ///< The last near face, which neighbours mostly share.
  TriangleFrame frame_{};
};

Found join(Found a, const Found& b) {
  a.distance = std::max(a.distance, b.distance);
  a.too_far.insert(a.too_far.end(), b.too_far.begin(), b.too_far.end());
  return a;
}

/// Starts from the lower bound `furthest`.
template <class NearFace>
Found searchAll(const Direction& direction, const NearFace& near_face, double furthest,
                const Progress& progress) {
  const Surface& from = direction.from;
  const Surface& to = direction.to;
  Meter meter(progress, from.faces.size());
  const BoundsTree<Bounds> tree(
      to.faces.size(), meter, [&](std::size_t face) { return to.bounds(to.faces[face].corners); });
  // Threads that shared a bound as it rose would not give the same answer on every run. So each run
  // of faces has its own, and two sparse passes go first to give them all a good start.
  Found found{furthest};
  for (const std::size_t stride : {4096, 64, 1}) {
    const std::size_t count = (from.faces.size() + stride - 1) / stride;
    const auto search_run = [&](std::size_t first, std::size_t end) {
      Search search(direction, tree, found.distance);
      for (std::size_t face = first * stride; face < end * stride; face += stride) {
        search.add(face, near_face(from.faces[face].corners[0]));
      }
      meter.add(stride == 1 ? end - first : 0);
      return search.finish(meter);
    };
    const std::size_t run = std::clamp<std::size_t>(count / 256, 8, 1024);
    found = parallelReduce(count, run, Found{found.distance}, search_run, join);
  }
  return found;
}

}  // namespace

Deviation measureDeviation(const Surface& input, const Collapsed& result, double limit,
                           double resolution, const Progress& progress) {
  const auto in_result = [&](std::uint32_t vertex) { return result.near_faces[vertex]; };
  const auto in_input = [&](std::uint32_t vertex) { return faceOf(input.leaving[vertex]); };
  const Found there =
      searchAll({input, result.surface, limit, resolution}, in_result, 0, partOf(progress, 0, 0.5));
  const Found back = searchAll({result.surface, input, limit, resolution}, in_input, there.distance,
                               partOf(progress, 0.5, 1));
  Deviation deviation = {back.distance > resolution ? back.distance * kSlack : 0};
  for (const std::uint32_t face : there.too_far) {
    for (const std::uint32_t vertex : input.faces[face].corners)
      deviation.culprits.push_back(vertex);
  }
  for (const std::uint32_t face : back.too_far) deviation.culprits.push_back(result.makers[face]);
  return deviation;
}

}  // namespace metamarch::simplify
