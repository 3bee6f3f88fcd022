#include "tests/support/soundness.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <numeric>
#include <utility>

namespace metamarch::test {
namespace {

template <class Number>
struct Point {
  Number x, y, z;

  Point operator+(const Point& b) const { return {x + b.x, y + b.y, z + b.z}; }
  Point operator-(const Point& b) const { return {x - b.x, y - b.y, z - b.z}; }
  Point operator*(Number factor) const { return {x * factor, y * factor, z * factor}; }
  Number dot(const Point& b) const { return x * b.x + y * b.y + z * b.z; }
  Point cross(const Point& b) const {
    return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
  }
  bool operator==(const Point&) const = default;
};
using Real = Point<double>;
using Exact = Point<__int128>;

double norm(const Real& a) {
  return std::sqrt(a.dot(a));
}

Real realOf(const Mesh& mesh, std::uint32_t vertex) {
  const Vec3f& p = mesh.positions[vertex];
  return {p[0], p[1], p[2]};
}

std::array<Real, 3> cornersOf(const Mesh& mesh, const Triangle& t) {
  return {realOf(mesh, t[0]), realOf(mesh, t[1]), realOf(mesh, t[2])};
}

struct Extent {
  Real low = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Real high = {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

  void add(const Real& p) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
  }
  bool meets(const Extent& b) const {
    return low.y <= b.high.y && b.low.y <= high.y && low.z <= b.high.z && b.low.z <= high.z &&
           low.x <= b.high.x && b.low.x <= high.x;
  }
};

std::vector<Extent> extentsOf(const Mesh& mesh) {
  std::vector<Extent> extents(mesh.triangles.size());
  for (std::size_t i = 0; i < extents.size(); ++i) {
    for (const Real& corner : cornersOf(mesh, mesh.triangles[i])) extents[i].add(corner);
  }
  return extents;
}

/// The vertices as 40-bit integers, whose determinants fit in 128 bits. That holds every float but
/// those under 2^-16 of the largest.
std::vector<Exact> exactPoints(const Mesh& mesh) {
  float largest = std::numeric_limits<float>::min();
  for (const Vec3f& p : mesh.positions) {
    largest = std::max({largest, std::abs(p[0]), std::abs(p[1]), std::abs(p[2])});
  }
  const auto whole = [&](double x) {
    return std::llround(std::ldexp(x, 39 - std::ilogb(largest)));
  };
  std::vector<Exact> points;
  points.reserve(mesh.positions.size());
  for (const Vec3f& p : mesh.positions) points.push_back({whole(p[0]), whole(p[1]), whole(p[2])});
  return points;
}

int sign(__int128 x) {
  return (x > 0) - (x < 0);
}

int orientation(const Exact& a, const Exact& b, const Exact& c, const Exact& d) {
  return sign((b - a).cross(c - a).dot(d - a));
}

/// A point off a triangle's plane, from which to tell left from right within the plane.
Exact viewpoint(const Exact& a, const Exact& b, const Exact& c) {
  const Exact normal = (b - a).cross(c - a);
  return a + Exact{sign(normal.x), sign(normal.y), sign(normal.z)};
}

bool segmentMeets(const Exact& p, const Exact& q, const Exact& a, const Exact& b, const Exact& c) {
  const int p_side = orientation(a, b, c, p);
  const int q_side = orientation(a, b, c, q);
  if (p_side * q_side > 0) return false;
  if (p_side != 0 || q_side != 0) {
    const auto [least, most] =
        std::minmax({orientation(p, q, a, b), orientation(p, q, b, c), orientation(p, q, c, a)});
    return least >= 0 || most <= 0;
  }
  // In one plane, they meet unless the line of the segment or of a side parts them.
  const Exact eye = viewpoint(a, b, c);
  const auto outside = [&](const Exact& from, const Exact& to) {
    return orientation(from, to, p, eye) < 0 && orientation(from, to, q, eye) < 0;
  };
  const int sides =
      orientation(p, q, a, eye) + orientation(p, q, b, eye) + orientation(p, q, c, eye);
  return std::abs(sides) < 3 && !outside(a, b) && !outside(b, c) && !outside(c, a);
}

bool cross(const std::vector<Exact>& at, const Triangle& s, const Triangle& t) {
  const auto in = [](const Triangle& triangle, std::uint32_t vertex) {
    return triangle[0] == vertex || triangle[1] == vertex || triangle[2] == vertex;
  };
  const auto side_of_one_meets_other = [&](const Triangle& one, const Triangle& other) {
    const Exact& a = at[other[0]];
    const Exact& b = at[other[1]];
    const Exact& c = at[other[2]];
    for (int i = 0; i < 3; ++i) {
      const std::uint32_t p = one[i];
      const std::uint32_t q = one[(i + 1) % 3];
      const std::uint32_t r = one[(i + 2) % 3];
      if (!in(other, p) && !in(other, q) && segmentMeets(at[p], at[q], a, b, c)) return true;
      if (!in(other, p) || !in(other, q) || orientation(a, b, c, at[r]) != 0) continue;
      // They share this side and a plane, so they overlap if both lie the same way from it.
      const Exact eye = viewpoint(a, b, c);
      const std::uint32_t apex = other[0] ^ other[1] ^ other[2] ^ p ^ q;
      if (orientation(at[p], at[q], at[r], eye) == orientation(at[p], at[q], at[apex], eye))
        return true;
    }
    return false;
  };
  return side_of_one_meets_other(s, t) || side_of_one_meets_other(t, s);
}

/// Van Oosterom and Strackee, "The solid angle of a plane triangle", 1983.
double solidAngle(const std::array<Real, 3>& corners, const Real& from) {
  const Real a = corners[0] - from;
  const Real b = corners[1] - from;
  const Real c = corners[2] - from;
  return 2 * std::atan2(a.dot(b.cross(c)), norm(a) * norm(b) * norm(c) + a.dot(b) * norm(c) +
                                               b.dot(c) * norm(a) + c.dot(a) * norm(b));
}

/// For each vertex, the lowest one that it is connected to.
std::vector<std::uint32_t> lowestConnected(const Mesh& mesh) {
  std::vector<std::vector<std::uint32_t>> neighbours(mesh.positions.size());
  for (const Triangle& t : mesh.triangles) {
    for (int i = 0; i < 3; ++i) neighbours[t[i]].push_back(t[(i + 1) % 3]);
  }
  std::vector<std::uint32_t> lowest(neighbours.size(), UINT32_MAX);
  for (std::uint32_t first = 0; first < lowest.size(); ++first) {
    for (std::vector<std::uint32_t> open = {first}; !open.empty();) {
      const std::uint32_t vertex = open.back();
      open.pop_back();
      if (lowest[vertex] != UINT32_MAX) continue;
      lowest[vertex] = first;
      open.insert(open.end(), neighbours[vertex].begin(), neighbours[vertex].end());
    }
  }
  return lowest;
}

bool hasCompleteRings(const Mesh& mesh) {
  using Link = std::pair<std::uint32_t, std::uint32_t>;
  std::vector<std::vector<Link>> rings(mesh.positions.size());
  for (const Triangle& t : mesh.triangles) {
    for (int i = 0; i < 3; ++i) rings[t[i]].emplace_back(t[(i + 1) % 3], t[(i + 2) % 3]);
  }
  return std::ranges::all_of(rings, [](const std::vector<Link>& ring) {
    auto link = ring.begin();
    for (std::size_t step = 1; step <= ring.size(); ++step) {
      link = std::ranges::find(ring, link->second, &Link::first);
      if (link == ring.end() || (link == ring.begin()) != (step == ring.size())) return false;
    }
    return ring.size() >= 3;
  });
}

double distanceTo(const std::array<Real, 3>& corners, const Real& point) {
  const Real normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
  double nearest = HUGE_VAL;
  bool over = true;
  for (int i = 0; i < 3; ++i) {
    const Real side = corners[(i + 1) % 3] - corners[i];
    const Real offset = point - corners[i];
    over = over && side.cross(offset).dot(normal) > 0;
    const double share = std::clamp(offset.dot(side) / side.dot(side), 0.0, 1.0);
    nearest = std::min(nearest, norm(offset - side * share));
  }
  return over ? std::abs((point - corners[0]).dot(normal)) / norm(normal) : nearest;
}

double furthestSample(const Mesh& from, const Mesh& to, double step, double furthest) {
  const std::vector<Extent> extents = extentsOf(to);
  const std::size_t count = extents.size();
  std::size_t last = 0;
  // A point's search spreads out from the last one's end, and stops at any triangle near enough.
  const auto measure = [&](const Real& point) {
    double nearest = HUGE_VAL;
    const std::size_t start = last;
    for (std::size_t k = 0; k < count && nearest > furthest; ++k) {
      const std::size_t i = (k % 2 == 0 ? start + k / 2 : start + count - 1 - k / 2) % count;
      const Real reach = {nearest, nearest, nearest};
      if (!extents[i].meets({point - reach, point + reach})) continue;
      const double distance = distanceTo(cornersOf(to, to.triangles[i]), point);
      if (distance >= nearest) continue;
      nearest = distance;
      last = i;
    }
    furthest = std::max(furthest, nearest);
  };
  for (const Triangle& triangle : from.triangles) {
    const auto [a, b, c] = cornersOf(from, triangle);
    const int n = static_cast<int>(std::max({norm(b - a), norm(c - b), norm(a - c)}) / step) + 1;
    for (int i = 0; i <= n; ++i) {
      for (int j = 0; i + j <= n; ++j) measure(a + ((b - a) * i + (c - a) * j) * (1.0 / n));
    }
  }
  return furthest;
}

}  // namespace

std::size_t countCrossings(const Mesh& mesh) {
  const std::vector<Exact> points = exactPoints(mesh);
  const std::vector<Extent> extents = extentsOf(mesh);
  std::vector<std::size_t> order(extents.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return extents[i].low.x; });
  std::size_t crossings = 0;
  for (auto a = order.begin(); a != order.end(); ++a) {
    for (auto b = a + 1; b != order.end() && extents[*b].low.x <= extents[*a].high.x; ++b) {
      crossings +=
          extents[*a].meets(extents[*b]) && cross(points, mesh.triangles[*a], mesh.triangles[*b]);
    }
  }
  return crossings;
}

std::vector<Shell> shellsOf(const Mesh& mesh) {
  const std::vector<std::uint32_t> lowest = lowestConnected(mesh);
  struct Group {
    Real point;
    Extent extent;
    std::vector<std::array<Real, 3>> triangles;
  };
  std::vector<Group> groups(lowest.size());
  for (const Triangle& triangle : mesh.triangles) {
    Group& group = groups[lowest[triangle[0]]];
    group.point = realOf(mesh, triangle[0]);
    group.triangles.push_back(cornersOf(mesh, triangle));
    for (const Real& corner : group.triangles.back()) group.extent.add(corner);
  }
  std::erase_if(groups, [](const Group& group) { return group.triangles.empty(); });

  std::vector<Shell> shells;
  for (const Group& group : groups) {
    Shell& shell = shells.emplace_back();
    for (const auto& [a, b, c] : group.triangles) {
      shell.volume += (a - group.point).dot((b - a).cross(c - a)) / 6;
      shell.area += norm((b - a).cross(c - a)) / 2;
    }
    for (const Group& other : groups) {
      if (&other == &group || !other.extent.meets({group.point, group.point})) continue;
      double angle = 0;
      for (const auto& corners : other.triangles) angle += solidAngle(corners, group.point);
      if (std::abs(angle) > 2 * std::numbers::pi) shell.in_solid = !shell.in_solid;
    }
  }
  return shells;
}

testing::AssertionResult isSoundSheet(const Mesh& mesh) {
  for (const Vec3f& p : mesh.positions) {
    if (!std::isfinite(double{p[0]} + p[1] + p[2])) {
      return testing::AssertionFailure() << "a vertex is not finite";
    }
  }
  const auto has_twins = [](auto values) {
    std::ranges::sort(values);
    return std::ranges::adjacent_find(values) != values.end();
  };
  if (has_twins(mesh.positions)) return testing::AssertionFailure() << "two vertices coincide";
  const std::vector<Exact> at = exactPoints(mesh);
  std::vector<std::uint64_t> edges;
  for (const Triangle& t : mesh.triangles) {
    if ((at.at(t[1]) - at.at(t[0])).cross(at.at(t[2]) - at.at(t[0])) == Exact{}) {
      return testing::AssertionFailure() << "a triangle has no area";
    }
    for (int i = 0; i < 3; ++i) edges.push_back(std::uint64_t{t[i]} << 32 | t[(i + 1) % 3]);
  }
  if (has_twins(edges)) return testing::AssertionFailure() << "a directed edge is used twice";
  if (const std::size_t crossings = countCrossings(mesh)) {
    return testing::AssertionFailure() << crossings << " pairs of triangles cross";
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult isSound(const Mesh& mesh) {
  if (auto result = isSoundSheet(mesh); !result) return result;
  if (!hasCompleteRings(mesh)) return testing::AssertionFailure() << "it is not a closed manifold";
  for (const Shell& shell : shellsOf(mesh)) {
    if (std::abs(shell.volume) < 1e-6 * std::pow(shell.area, 1.5)) {
      return testing::AssertionFailure() << "a shell of area " << shell.area << " is flat";
    }
    if (shell.in_solid != (shell.volume < 0)) {
      return testing::AssertionFailure()
             << "a shell of volume " << shell.volume << " is inside out";
    }
  }
  return testing::AssertionSuccess();
}

bool encloses(const Mesh& mesh, const Vec3& point) {
  double angle = 0;
  for (const Triangle& triangle : mesh.triangles) {
    angle += solidAngle(cornersOf(mesh, triangle), {point[0], point[1], point[2]});
  }
  return std::abs(angle - 4 * std::numbers::pi) < 1;
}

std::vector<double> distancesTo(const Mesh& mesh, const std::vector<Vec3>& points) {
  const std::vector<Extent> extents = extentsOf(mesh);
  std::vector<double> distances;
  for (const auto& [x, y, z] : points) {
    const Real point{x, y, z};
    double& nearest = distances.emplace_back(HUGE_VAL);
    for (std::size_t i = 0; i < extents.size(); ++i) {
      const Real reach = {nearest, nearest, nearest};
      if (!extents[i].meets({point - reach, point + reach})) continue;
      nearest = std::min(nearest, distanceTo(cornersOf(mesh, mesh.triangles[i]), point));
    }
  }
  return distances;
}

double sampledDeviation(const Mesh& a, const Mesh& b, double step) {
  return furthestSample(b, a, step, furthestSample(a, b, step, 0));
}

}  // namespace metamarch::test
