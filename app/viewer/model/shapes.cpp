#include "app/viewer/model/shapes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "metamarch/input.hpp"
#include "plan/curve.hpp"

namespace metamarch::viewer {
namespace {

/// The n-th ball of `classic`. Past those in its file they repeat, each with a motion of its own.
Element classicBall(const Scene& classic, std::size_t n) {
  Element ball = classic.elements[n % classic.elements.size()];
  if (n < classic.elements.size()) return ball;
  std::mt19937 random(n);
  const auto hundredths = [&](int low, int high) {
    return (low + random() % (high - low + 1)) / 100.0;
  };
  for (int axis = 0; axis < 3; ++axis) {
    ball.motion.amplitude[axis] = hundredths(90, 130);
    ball.motion.frequency[axis] = hundredths(5, 20);
    ball.motion.phase[axis] = hundredths(0, 628);
  }
  return ball;
}

/// A cylinder or a cone with round edges is a smaller one, grown by a ball.
glm::dvec3 furthestOnFrustum(const Element& shape, const glm::dvec3& unit) {
  const double top = shape.shape == ShapeKind::kCone ? shape.top_radius : shape.radius;
  const double round =
      std::min({shape.round, shape.height / 2,
                std::max(top, shape.radius) / 2 + std::min(top, shape.radius) / 2});
  const double across = std::hypot(unit.x, unit.z);
  const glm::dvec3 outward = across > 0 ? glm::dvec3(unit.x, 0, unit.z) / across : glm::dvec3(0);
  const auto rim = [&](double radius, double side) {
    return outward * std::max(radius - round, 0.0) +
           glm::dvec3(0, side * (shape.height / 2 - round), 0);
  };
  const glm::dvec3 upper = rim(top, 1);
  const glm::dvec3 lower = rim(shape.radius, -1);
  return (glm::dot(upper - lower, unit) > 0 ? upper : lower) + unit * round;
}

}  // namespace

std::span<const Shape> shapesFor(SceneKind kind) {
  using enum Shape;
  static constexpr std::array kMetaballs{kBall, kCapsule, kSlab, kBox, kEllipsoid};
  static constexpr std::array kSolids{kSphere, kBox, kCylinder, kCone, kTorus, kEllipsoid, kCurve};
  if (kind == SceneKind::kSolids) return kSolids;
  return kMetaballs;
}

Shape shapeOf(const Element& element) {
  using enum Shape;
  // In the order of ShapeKind.
  constexpr std::array kShapes{kBall, kSphere, kEllipsoid, kBox,  kCylinder,
                               kCone, kTorus,  kCurve,     kGroup};
  if (element.shape != ShapeKind::kMetaball) return kShapes[static_cast<int>(element.shape)];
  const auto stretched =
      std::ranges::count_if(element.extent, [](double side) { return side > 0; });
  const bool even = element.scale[0] == element.scale[1] && element.scale[1] == element.scale[2];
  return stretched > 0 || even ? static_cast<Shape>(stretched) : kEllipsoid;
}

const char* nameOf(Shape shape) {
  return kShapeNames[static_cast<int>(shape)];
}

std::string nameOf(const Element& element, const Path& path) {
  if (!element.name.empty()) return element.name;
  return nameOf(shapeOf(element)) + (' ' + std::to_string(path.back() + 1));
}

bool cuts(const Element& element) {
  if (element.shape == ShapeKind::kMetaball) return element.strength < 0;
  return element.op == Operation::kSubtract || element.op == Operation::kIntersect;
}

void setEffect(Element& element, Operation op) {
  if (element.shape == ShapeKind::kMetaball) {
    element.strength = std::copysign(element.strength, op == Operation::kSubtract ? -1 : 1);
  } else {
    element.op = op;
  }
}

Element makeSolid(Shape shape, double size) {
  const auto part = [size](double share) { return tidy(share * size, size / 10); };
  using enum ShapeKind;
  switch (shape) {
    case Shape::kBox:
      return {.shape = kBox, .size = {part(2), part(2), part(2)}};
    case Shape::kEllipsoid:
      return {.shape = kEllipsoid, .size = {part(2.6), part(1.6), part(1.6)}};
    case Shape::kCylinder:
      return {.radius = part(1), .shape = kCylinder, .height = part(2)};
    case Shape::kCone:
      return {.radius = part(1), .shape = kCone, .height = part(2)};
    case Shape::kTorus:
      return {.radius = part(1), .shape = kTorus, .tube = part(0.3)};
    case Shape::kCurve:
      return {.shape = kCurve,
              .points = {{{0, 0, 0}, part(0.45)},
                         {{part(0.3), part(1.3), 0}, part(0.3)},
                         {{part(1.3), part(2.2), 0}, part(0.15)}}};
    default:
      return {.radius = part(1), .shape = kSphere};
  }
}

Element makeMetaball(const Scene& scene, Shape shape, double size, double strength) {
  struct Proportions {
    double radius;
    glm::dvec3 extent;
    Vec3 scale;
  };
  static constexpr std::array<Proportions, 5> kProportions{{
      {1, {0, 0, 0}, {1, 1, 1}},
      {0.5, {1, 0, 0}, {1, 1, 1}},
      {0.25, {0.85, 0, 0.85}, {1, 1, 1}},
      {0.25, {0.6, 0.6, 0.6}, {1, 1, 1}},
      {1, {0, 0, 0}, {1.3, 0.7, 0.9}},
  }};
  const Proportions& proportions = kProportions[static_cast<int>(shape)];
  Element element{.strength = strength, .scale = proportions.scale};
  element.radius = tidy(proportions.radius * size / surfaceRadius(scene, element), size / 100);
  element.extent = toVec3(tidy(proportions.extent * size, size / 100));
  return element;
}

double surfaceRadius(const Scene& scene, const Element& metaball) {
  const double ratio = scene.threshold > 0 ? std::abs(metaball.strength) / scene.threshold : 1;
  const double squared = scene.falloff == Falloff::kCubic ? 1 - std::cbrt(1 / ratio) : ratio;
  // One too weak to have a surface of its own still needs a size to be seen and picked by.
  return metaball.radius * std::sqrt(std::max(squared, 0.09));
}

glm::dvec3 furthestPoint(const Scene& scene, const Element& shape, const glm::dvec3& direction) {
  const glm::dvec3 unit = glm::normalize(direction);
  const glm::dvec3 half = toGlm(shape.size) / 2.0;
  switch (shape.shape) {
    case ShapeKind::kMetaball:
      return glm::sign(unit) * toGlm(shape.extent) + unit * surfaceRadius(scene, shape);
    case ShapeKind::kEllipsoid:
      return half * glm::normalize(half * unit);
    case ShapeKind::kBox: {
      const double round = std::min({shape.round, half.x, half.y, half.z});
      return glm::sign(unit) * (half - round) + unit * round;
    }
    case ShapeKind::kCylinder:
    case ShapeKind::kCone:
      return furthestOnFrustum(shape, unit);
    case ShapeKind::kTorus:
    case ShapeKind::kCurve: {
      const CurvePoint point = std::ranges::max(centreLineOf(shape), {}, [&](const CurvePoint& on) {
        return glm::dot(toGlm(on.position), unit) + on.radius;
      });
      return toGlm(point.position) + unit * point.radius;
    }
    default:
      return unit * shape.radius;
  }
}

std::vector<CurvePoint> centreLineOf(const Element& shape) {
  std::vector<CurvePoint> line;
  if (shape.shape == ShapeKind::kTorus) {
    constexpr int kSteps = 64;
    for (int step = 0; step <= kSteps; ++step) {
      const double angle = glm::two_pi<double>() * (step % kSteps) / kSteps;
      line.push_back(
          {{shape.radius * std::cos(angle), 0, shape.radius * std::sin(angle)}, shape.tube});
    }
    return line;
  }
  for (const auto& [start, control, end] : piecesOf(shape.points)) {
    if (line.empty()) line.push_back(start);
    const auto middle = [](auto a, auto b, auto c) { return (a + 2.0 * b + c) / 4.0; };
    line.push_back(
        {toVec3(middle(toGlm(start.position), toGlm(control.position), toGlm(end.position))),
         middle(start.radius, control.radius, end.radius)});
    line.push_back(end);
  }
  return line;
}

Box boxOf(const Scene& scene, const Element& element, const glm::dmat4& frame, double time) {
  Box box = kNoBox;
  if (element.shape != ShapeKind::kGroup) {
    const glm::dmat3 axes = glm::transpose(glm::dmat3(frame));
    for (int axis = 0; axis < 3; ++axis) {
      box.min[axis] = transformed(frame, furthestPoint(scene, element, -axes[axis]))[axis];
      box.max[axis] = transformed(frame, furthestPoint(scene, element, axes[axis]))[axis];
    }
    return box;
  }
  const auto builds = [](const Element& member) {
    return member.op == Operation::kAdd && !cuts(member);
  };
  const bool any_builds = std::ranges::any_of(element.elements, builds);
  for (const Element& member : element.elements) {
    if (any_builds && !builds(member)) continue;
    // Measuring each of many copies would take long, and copies of their box are near enough.
    const glm::dmat4 own = ownFrame(member, time);
    const Box one = copiesOf(member) > 4 ? boxOf(scene, member, own, time) : kNoBox;
    forEachCopy(member, [&](const Similarity& copy) {
      const glm::dmat4 outer = frame * toGlm(copy);
      if (one == kNoBox) return include(box, boxOf(scene, member, outer * own, time));
      for (int corner = 0; corner < 8; ++corner)
        include(box, transformed(outer, cornerOf(one, corner)));
    });
  }
  if (box == kNoBox) include(box, glm::dvec3(frame[3]));
  return box;
}

glm::dvec3 anchorOf(const Scene& scene, const Path& path, double time) {
  const Element& element = *find(scene, path);
  const glm::dmat4 frame = worldFrame(scene, path, time);
  if (element.shape != ShapeKind::kCurve && element.shape != ShapeKind::kGroup) return frame[3];
  const Box own = boxOf(scene, element, glm::dmat4(1), time);
  return transformed(frame, contains(own, glm::dvec3(0)) ? glm::dvec3(0) : centreOf(own));
}

void setBallCount(Scene& scene, int count) {
  const Scene classic = builtinScene("classic").value_or(scene);
  const auto share = [count](std::size_t before) {
    return std::sqrt(static_cast<double>(before) / count);
  };
  std::vector<Element>& balls = scene.elements;
  for (Element& ball : balls) ball.radius *= share(balls.size());
  while (std::ssize(balls) < count) {
    balls.push_back(classicBall(classic, balls.size()));
    balls.back().radius *= share(classic.elements.size());
  }
  balls.resize(count);
}

bool isPlainList(const Scene& scene) {
  return scene.kind == SceneKind::kMetaballs &&
         std::ranges::all_of(scene.elements, [](const Element& element) {
           return element.shape == ShapeKind::kMetaball && element.keys.empty();
         });
}

}  // namespace metamarch::viewer
