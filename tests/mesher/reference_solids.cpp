#include "tests/mesher/reference_solids.hpp"

#include <algorithm>
#include <limits>
#include <numbers>
#include <random>

#include "plan/curve.hpp"
#include "tests/mesher/mesh_checks.hpp"

namespace metamarch::test {
namespace {

constexpr double kEmpty = std::numeric_limits<double>::infinity();

double blendedMin(double a, double b, double k) {
  if (k == 0 || std::isinf(a) || std::isinf(b)) return std::min(a, b);
  return std::min(a, b) - std::pow(std::max(k - std::abs(a - b), 0.0), 2) / (4 * k);
}

Vec3 rotatedBack(const Quaternion& q, const Vec3& p) {
  const double norm = std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
  const Vec3 axis = Vec3{q[0], q[1], q[2]} * (-1 / norm);
  return p + cross(axis, cross(axis, p) + p * (q[3] / norm)) * 2;
}

/// The least of a function on [0, 1], by a scan and then by thirds.
template <class Function>
double leastOf(const Function& function) {
  constexpr int kScan = 8;
  double best = 0;
  for (int i = 1; i <= kScan; ++i) {
    if (function(1.0 * i / kScan) < function(best)) best = 1.0 * i / kScan;
  }
  double low = std::max(best - 1.0 / kScan, 0.0);
  double high = std::min(best + 1.0 / kScan, 1.0);
  while (high - low > 1e-5) {
    const double third = (high - low) / 3;
    function(low + third) < function(high - third) ? high -= third : low += third;
  }
  return std::min(function(low), function(best));
}

/// By bisection for the Lagrange multiplier of the nearest point.
double fromEllipsoid(const Vec3& axes, const Vec3& point) {
  Vec3 p{};
  for (int i = 0; i < 3; ++i) p[i] = std::max(std::abs(point[i]), 1e-7);
  const auto nearest_for = [&](double t) {
    Vec3 x{};
    for (int i = 0; i < 3; ++i) x[i] = axes[i] * axes[i] * p[i] / (t + axes[i] * axes[i]);
    return x;
  };
  double low = -std::pow(std::ranges::min(axes), 2);
  double high = std::ranges::max(axes) * length(p);
  for (int i = 0; i < 60; ++i) {
    const Vec3 x = nearest_for((low + high) / 2);
    (length({x[0] / axes[0], x[1] / axes[1], x[2] / axes[2]}) > 1 ? low : high) = (low + high) / 2;
  }
  return std::copysign(length(p - nearest_for(high)), high);
}

/// From the outline of the cone with its faces moved in by `round`, which must leave it a top.
double fromCone(double bottom, double top, double height, double round, const Vec3& point) {
  const Vec3 p{std::hypot(point[0], point[2]), point[1], 0};
  const double slope = (top - bottom) / height;
  const double half = height / 2 - round;
  const auto radius_at = [&](double y) {
    return (top + bottom) / 2 + slope * y - round * std::hypot(1, slope);
  };
  const Vec3 outline[] = {
      {0, -half, 0}, {radius_at(-half), -half, 0}, {radius_at(half), half, 0}, {0, half, 0}};
  double least = kEmpty;
  for (int i = 0; i < 3; ++i) {
    const Vec3 side = outline[i + 1] - outline[i];
    const double share = dot(p - outline[i], side) / std::max(dot(side, side), 1e-300);
    least = std::min(least, length(p - outline[i] - side * std::clamp(share, 0.0, 1.0)));
  }
  return (std::abs(p[1]) < half && p[0] < radius_at(p[1]) ? -least : least) - round;
}

double fromCurve(const Element& curve, const Vec3& p) {
  double least = kEmpty;
  for (const CurvePiece& piece : piecesOf(curve.points)) {
    least = std::min(least, leastOf([&](double t) {
                       const Vec3 weights{(1 - t) * (1 - t), 2 * t * (1 - t), t * t};
                       Vec3 apart = p;
                       double radius = 0;
                       for (int i = 0; i < 3; ++i) {
                         apart = apart - piece[i].position * weights[i];
                         radius += piece[i].radius * weights[i];
                       }
                       return std::sqrt(dot(apart, apart)) - radius;
                     }));
  }
  return least;
}

double fromList(const std::vector<Element>& elements, const Vec3& p);

double fromShape(const Element& solid, const Vec3& p) {
  switch (solid.shape) {
    case ShapeKind::kSphere:
      return length(p) - solid.radius;
    case ShapeKind::kEllipsoid:
      return fromEllipsoid(solid.size * 0.5, p);
    case ShapeKind::kBox: {
      Vec3 past{};
      for (int i = 0; i < 3; ++i) past[i] = std::abs(p[i]) - solid.size[i] / 2 + solid.round;
      return length({std::max(past[0], 0.0), std::max(past[1], 0.0), std::max(past[2], 0.0)}) +
             std::min(std::ranges::max(past), 0.0) - solid.round;
    }
    case ShapeKind::kCylinder:
      return fromCone(solid.radius, solid.radius, solid.height, solid.round, p);
    case ShapeKind::kCone:
      return fromCone(solid.radius, solid.top_radius, solid.height, solid.round, p);
    case ShapeKind::kTorus:
      return std::hypot(std::hypot(p[0], p[2]) - solid.radius, p[1]) - solid.tube;
    case ShapeKind::kCurve:
      return fromCurve(solid, p);
    default:
      return fromList(solid.elements, p);
  }
}

double fromCopies(const Element& solid, const Vec3& point) {
  double least = kEmpty;
  for (int image = 0; image < 8; ++image) {
    Vec3 mirrored = point;
    bool wanted = true;
    for (int i = 0; i < 3; ++i) {
      if ((image >> i & 1) == 0) continue;
      wanted = wanted && solid.mirror[i];
      mirrored[i] = -point[i];
    }
    for (int copy = 0; wanted && copy < solid.repeat.count; ++copy) {
      const double half = copy * solid.repeat.turn * std::numbers::pi / 360;
      const Vec3 p = rotatedBack({0, std::sin(half), 0, std::cos(half)},
                                 mirrored - solid.repeat.offset * copy);
      double d =
          fromShape(solid, rotatedBack(solid.rotation, p - solid.position) * (1 / solid.scale[0]));
      if (solid.shell > 0) d = std::max(d, -d - solid.shell);
      least = std::min(least, d * solid.scale[0]);
    }
  }
  return least;
}

double fromList(const std::vector<Element>& elements, const Vec3& p) {
  double a = kEmpty;
  for (const Element& solid : elements) {
    if (solid.hidden || solid.op == Operation::kPaint) continue;
    const double d = fromCopies(solid, p);
    a = solid.op == Operation::kAdd        ? blendedMin(a, d, solid.blend)
        : solid.op == Operation::kSubtract ? -blendedMin(-a, d, solid.blend)
                                           : -blendedMin(-a, -d, solid.blend);
  }
  return a;
}

class SolidMaker {
 public:
  explicit SolidMaker(unsigned seed) : random_(seed) {}

  std::vector<Element> list(int count, int depth) {
    std::vector<Element> solids(count);
    for (Element& solid : solids) solid = one(depth, &solid == solids.data());
    return solids;
  }

 private:
  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(random_()) * 0x1p-32;
  }
  bool onceIn(unsigned times) { return random_() % times == 0; }
  Vec3 within(double half) {
    return {between(-half, half), between(-half, half), between(-half, half)};
  }

  Element one(int depth, bool first) {
    Element solid{.position = within(0.5 / (1 + depth)),
                  .radius = between(0.15, 0.35),
                  .shape = static_cast<ShapeKind>(1 + random_() % (depth < 2 ? 8 : 7)),
                  .blend = onceIn(2) ? 0 : between(0, 0.2),
                  .size = within(0.25) + Vec3{0.5, 0.5, 0.5},
                  .height = between(0.3, 0.7),
                  .round = onceIn(2) ? 0 : between(0, 0.04),
                  .top_radius = between(0.1, 0.3),
                  .tube = between(0.05, 0.14),
                  .shell = onceIn(6) ? 0.06 : 0};
    if (!onceIn(4)) solid.rotation = {between(-1, 1), between(-1, 1), between(-1, 1), 0.5};
    if (onceIn(3)) solid.scale = Vec3{1, 1, 1} * between(0.7, 1.3);
    if (onceIn(2)) solid.color = Color{static_cast<std::uint8_t>(random_()), 90, 30};
    if (onceIn(5)) solid.mirror[random_() % 3] = true;
    if (onceIn(6)) solid.repeat = {3, within(0.15), between(0, 120)};
    if (!first && onceIn(2)) solid.op = onceIn(3) ? Operation::kPaint : Operation::kSubtract;
    if (!first && onceIn(10)) {
      solid.op = Operation::kIntersect;
      solid.scale = {3, 3, 3};
    }
    for (int i = 0; solid.shape == ShapeKind::kCurve && i < 4; ++i) {
      solid.points.push_back({within(0.12) + Vec3{0.3 * (i - 1.5), 0, 0}, between(0.05, 0.12)});
    }
    if (solid.shape == ShapeKind::kGroup) solid.elements = list(3, depth + 1);
    return solid;
  }

  std::mt19937 random_;
};

}  // namespace

double referenceDistance(const Scene& scene, const Vec3& point) {
  return fromList(scene.elements, point);
}

Scene randomSolids(unsigned seed, int count) {
  return {.elements = SolidMaker(seed).list(count, 0), .kind = SceneKind::kSolids};
}

}  // namespace metamarch::test
