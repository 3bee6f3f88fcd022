// After Gumhold, Borodin and Klein, "Intersection free simplification", 2003. Most fans are cleared
// by the normals around them alone (Volino and Magnenat-Thalmann, "Efficient self-collision
// detection on smoothly discretized surface animations using geometrical shape regularity", 1994).
// The rest are tested triangle by triangle, with separating axes. Rounding can spoil an axis, but
// whatever axis shows a gap is proof of one, so rounding can only refuse a good collapse.
#include "mesh/simplify/collision.hpp"

#include <optional>

#include "mesh/simplify/distance.hpp"

namespace metamarch::simplify {
namespace {

// Neighbours that fold to within about 10 degrees count as touching, so that no shell goes flat.
constexpr double kFoldedCosine = -0.985;
// Two normals that both have at least this cosine with some direction are not folded.
constexpr float kFacingCosine = 0.1F;

bool has(const Triangle& triangle, std::uint32_t vertex) {
  return triangle[0] == vertex || triangle[1] == vertex || triangle[2] == vertex;
}

/// The triangle after the batch, if it has a corner below `end` that moves, and does not vanish.
std::optional<Triangle> moved(Triangle triangle, const Array<std::uint32_t>& targets,
                              std::uint32_t end = kNone) {
  for (std::uint32_t& corner : triangle) {
    const std::uint32_t target = targets[corner];
    if (target == kNone) continue;
    if (corner >= end || has(triangle, target)) break;
    corner = target;
    return triangle;
  }
  return std::nullopt;
}

/// Zero for zero.
Bounds::Lanes unitVector(const Vec3& a) {
  const Vec3 unit = scaled(a, 1 / (length(a) + 1e-300));
  return Bounds::Lanes{static_cast<float>(unit[0]), static_cast<float>(unit[1]),
                       static_cast<float>(unit[2]), 0};
}

/// `b` may be a segment, with one end given twice.
bool areApart(const Corners& a, const Corners& b, double gap) {
  const auto separates = [&](const Vec3& axis) {
    const Vec3 on_a = {dot(axis, a[0]), dot(axis, a[1]), dot(axis, a[2])};
    const Vec3 on_b = {dot(axis, b[0]), dot(axis, b[1]), dot(axis, b[2])};
    const auto low = [](const Vec3& x) { return std::min(std::min(x[0], x[1]), x[2]); };
    const auto high = [](const Vec3& x) { return std::max(std::max(x[0], x[1]), x[2]); };
    const double space = std::max(low(on_a) - high(on_b), low(on_b) - high(on_a));
    return space > 0 && space * space > gap * gap * dot(axis, axis);
  };
  const auto side = [](const Corners& of, int i) { return difference(of[(i + 1) % 3], of[i]); };
  const Vec3 normal = areaVector(a);
  if (separates(normal)) return true;
  for (int i = 0; i < 3; ++i) {
    if (separates(cross(normal, side(b, i))) || separates(cross(normal, side(a, i)))) return true;
  }
  for (int i = 0; i < 9; ++i) {
    if (separates(cross(side(a, i / 3), side(b, i % 3)))) return true;
  }
  return separates(areaVector(b));
}

/// Whether two triangles meet anywhere but in the corners and the side that they share.
bool collide(const Surface& surface, const Triangle& a, const Triangle& b, double gap) {
  const Corners p = surface.points(a);
  const Corners q = surface.points(b);
  const int shared = has(b, a[0]) + has(b, a[1]) + has(b, a[2]);
  if (shared == 0) return !areApart(p, q, gap);
  if (shared == 1) {
    // If they cross, the line where they do ends on a side opposite the shared corner.
    const auto far_side = [](const Triangle& of, const Corners& at, const Triangle& other) {
      const int i = has(other, of[0]) ? 0 : has(other, of[1]) ? 1 : 2;
      return Corners{at[(i + 1) % 3], at[(i + 2) % 3], at[(i + 2) % 3]};
    };
    return !areApart(p, far_side(b, q, a), gap) || !areApart(q, far_side(a, p, b), gap);
  }
  const Vec3 m = areaVector(p);
  const Vec3 n = areaVector(q);
  return shared == 3 || dot(m, n) < kFoldedCosine * length(m) * length(n);
}

/// A triangle that a collapse keeps, and the tetrahedron that it sweeps as its corner moves.
class Sweep {
 public:
  Sweep() = default;
  Sweep(const Surface& surface, std::uint32_t centre, const Triangle& kept, double gap)
      : triangle(kept), bounds(surface.bounds(kept).widened(static_cast<float>(gap))) {
    const Corners corners = surface.points(kept);
    apex_ = surface.point(centre);
    const Matrix edges = {difference(corners[0], apex_), difference(corners[1], apex_),
                          difference(corners[2], apex_)};
    const double volume = determinant(edges);
    // Nothing that keeps its distance fits inside one that is thinner than the gap.
    const bool flat = std::abs(volume) <= gap * length(areaVector(corners));
    rows_ = cofactors(edges);
    for (Vec3& row : rows_) row = scaled(row, flat ? 0 : 1 / volume);
  }

  bool holds(const Vec3& point) const {
    const Vec3 offset = difference(point, apex_);
    const Vec3 at = {dot(rows_[0], offset), dot(rows_[1], offset), dot(rows_[2], offset)};
    return at[0] > 0 && at[1] > 0 && at[2] > 0 && at[0] + at[1] + at[2] < 1;
  }

  Triangle triangle;
  Bounds bounds;

 private:
  Vec3 apex_;
  Matrix rows_;  ///< Give barycentric coordinates.
};

}  // namespace

Collisions::Collisions(const Surface& surface, bool closed, const Array<std::uint32_t>& targets,
                       double gap, Meter& meter)
    : surface_(surface),
      closed_(closed),
      targets_(targets),
      gap_(gap),
      tree_(surface.faces.size(), meter, [this](std::size_t face) {
        constexpr std::size_t kAhead = 16;
        prefetchCorners(std::min(face + kAhead, surface_.faces.size() - 1));
        return nodeOf(face);
      }) {}

void Collisions::prefetchCorners(std::size_t face) const {
  for (const std::uint32_t corner : surface_.faces[face].corners) {
    prefetch(surface_.positions.data(), corner);
    prefetch(targets_.begin(), corner);
  }
}

Collisions::Node Collisions::nodeOf(std::size_t face) const {
  const auto node_of = [&](const Triangle& triangle) {
    const Bounds::Lanes normal = unitVector(areaVector(surface_.positions, triangle));
    return Node{surface_.bounds(triangle), {normal, normal}};
  };
  Node node = node_of(surface_.faces[face].corners);
  if (const auto after = moved(surface_.faces[face].corners, targets_)) node.join(node_of(*after));
  return node;
}

/// A line meets the fronts and backs of a closed surface by turns. So if every triangle in the
/// fan's box faces one way, a line that way meets only one of them: the fan has nothing above or
/// below it, and does not overlap itself.
bool Collisions::isLoneSheet(const Fan& fan, const Bounds& bounds) const {
  Vec3 sum{};
  for (int i = 0; i < fan.keptCount(); ++i) {
    sum = difference(sum, scaled(areaVector(surface_.positions, fan.keptTriangle(0, i)), -1));
  }
  const Bounds::Lanes up = unitVector(sum);
  const auto may_face_away = [&](const Node& node) {
    return node.points.meets(bounds) && node.normals.leastAlong(up) < kFacingCosine;
  };
  return !tree_.search(may_face_away,
                       [&](std::size_t face) { return may_face_away(nodeOf(face)); });
}

bool Collisions::allow(const Fan& fan, int onto) const {
  const std::uint32_t part = surface_.part(fan.centre);
  Bounds bounds = Bounds::of(surface_.positions[fan.centre], part);
  for (int i = 0; i < fan.size; ++i) bounds.join(Bounds::of(surface_.positions[fan.ring[i]], part));
  bounds = bounds.widened(static_cast<float>(gap_));
  if (closed_ && isLoneSheet(fan, bounds)) return true;

  const int count = fan.keptCount();
  std::array<Sweep, Fan::kMostSlots> sweeps;
  for (int i = 0; i < count; ++i) {
    sweeps[i] = Sweep(surface_, fan.centre, fan.keptTriangle(onto, i), gap_);
    for (int k = 0; k < i; ++k) {
      if (collide(surface_, sweeps[i].triangle, sweeps[k].triangle, gap_)) return false;
    }
  }
  const auto is_in_the_way = [&](const Triangle& other) {
    const Bounds other_bounds = surface_.bounds(other);
    if (!other_bounds.meets(bounds)) return false;
    const Vec3 middle = centroid(surface_.points(other));
    for (int i = 0; i < count; ++i) {
      const Triangle& kept = sweeps[i].triangle;
      // A new edge that the surface already has would pinch it.
      if (i > 0 && has(other, kept[0]) && has(other, kept[1])) return true;
      // Passing right over a speck, or over the rest of the fan's own shell, turns that inside out.
      if (sweeps[i].holds(middle)) return true;
      if (other_bounds.meets(sweeps[i].bounds) && collide(surface_, kept, other, gap_)) return true;
    }
    return false;
  };
  // Of two collapses that meet, the one with the higher centre gives way.
  return !tree_.search([&](const Node& node) { return node.points.meets(bounds); },
                       [&](std::size_t face) {
                         const Triangle& before = surface_.faces[face].corners;
                         if (has(before, fan.centre)) return false;
                         const auto after = moved(before, targets_, fan.centre);
                         return is_in_the_way(before) || (after && is_in_the_way(*after));
                       });
}

}  // namespace metamarch::simplify
