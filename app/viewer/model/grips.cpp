#include "app/viewer/model/grips.hpp"

#include <algorithm>
#include <array>

#include "app/viewer/model/placing.hpp"
#include "app/viewer/model/shapes.hpp"

namespace metamarch::viewer {
namespace {

constexpr glm::dvec3 kUp(0, 1, 0);

Grip gripFor(const char* name, const Element& shape, double Element::*size, const glm::dvec3& at,
             const glm::dvec3& way, bool may_be_zero = false) {
  return {name,       name,        at,
          way,        shape.*size, [size](Element& edited, double value) { edited.*size = value; },
          may_be_zero};
}

/// Along an axis, a capsule or a box grows longer and keeps its rounding, and a ball is stretched.
std::vector<Grip> metaballGrips(const Scene& scene, const Element& ball) {
  std::vector<Grip> grips;
  const double radius = surfaceRadius(scene, ball);
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name(1, "xyz"[axis]);
    const glm::dvec3 way = glm::dmat3(1)[axis];
    const glm::dvec3 at = way * (ball.extent[axis] + radius);
    if (ball.extent[axis] > 0 || !ball.keys.empty()) {
      grips.push_back({name, "Extent", at, way, ball.extent[axis],
                       [axis](Element& edited, double value) { edited.extent[axis] = value; }});
    } else {
      const double scale = ball.scale[axis];
      grips.push_back({name, "Scale", at, way * radius / std::abs(scale), std::abs(scale),
                       [axis, scale](Element& edited, double value) {
                         edited.scale[axis] = std::copysign(value, scale);
                       }});
    }
  }
  return grips;
}

std::vector<Grip> faceGrips(const Element& shape) {
  std::vector<Grip> grips;
  for (int face = 0; face < 6; ++face) {
    const int axis = face % 3;
    const glm::dvec3 way = glm::dmat3(face < 3 ? 1 : -1)[axis];
    grips.push_back({std::array{"x", "y", "z", "-x", "-y", "-z"}[face], "Size",
                     way * shape.size[axis] / 2.0, way, shape.size[axis],
                     [axis](Element& edited, double value) { edited.size[axis] = value; }, false,
                     true});
  }
  return grips;
}

/// At the centre of the arc that rounds an edge, which lies at `corner` when it is sharp.
Grip roundGrip(const Element& shape, const glm::dvec3& corner, const glm::dvec3& inward,
               double most) {
  Grip grip = gripFor("Round", shape, &Element::round,
                      corner + inward * std::min(shape.round, most), inward, true);
  grip.set = [most](Element& edited, double value) { edited.round = std::min(value, most); };
  return grip;
}

std::vector<Grip> frustumGrips(const Element& shape, const glm::dvec3& side) {
  const glm::dvec3 top = kUp * shape.height / 2.0;
  const bool cone = shape.shape == ShapeKind::kCone;
  std::vector<Grip> grips{gripFor("Radius", shape, &Element::radius,
                                  side * shape.radius - (cone ? top : glm::dvec3(0)), side),
                          roundGrip(shape, -side * shape.radius - top, side + kUp,
                                    std::min(shape.height / 2, shape.radius))};
  for (const double end : {1.0, -1.0}) {
    Grip& grip =
        grips.emplace_back(gripFor("Height", shape, &Element::height, end * top, end * kUp));
    grip.name = end > 0 ? "Top" : "Bottom";
    grip.one_sided = true;
  }
  if (cone)
    grips.push_back(gripFor("Top radius", shape, &Element::top_radius,
                            top + side * shape.top_radius, side, true));
  return grips;
}

std::vector<Grip> curveGrips(const Element& curve, const glm::dvec3& right) {
  std::vector<Grip> grips;
  for (std::size_t i = 0; i < curve.points.size(); ++i) {
    const auto& [position, radius] = curve.points[i];
    grips.push_back(
        {"Radius " + std::to_string(i), "Radius", toGlm(position) + right * radius, right, radius,
         [i](Element& edited, double value) { edited.points[i].radius = value; }, true});
  }
  return grips;
}

}  // namespace

std::vector<Grip> gripsOf(const Scene& scene, const Element& shape, const glm::dvec3& right) {
  const glm::dvec3 level(right.x, 0, right.z);
  const glm::dvec3 side = glm::length(level) > 0.2 ? glm::normalize(level) : glm::dvec3(1, 0, 0);
  switch (shape.shape) {
    case ShapeKind::kMetaball:
      return metaballGrips(scene, shape);
    case ShapeKind::kSphere:
      return {gripFor("Radius", shape, &Element::radius, right * shape.radius, right)};
    case ShapeKind::kEllipsoid:
      return faceGrips(shape);
    case ShapeKind::kBox: {
      std::vector<Grip> grips = faceGrips(shape);
      const glm::dvec3 corner(right.x > 0 ? -1 : 1, 1, right.z > 0 ? -1 : 1);
      grips.push_back(roundGrip(shape, corner * toGlm(shape.size) / 2.0, -corner,
                                std::ranges::min(shape.size) / 2));
      return grips;
    }
    case ShapeKind::kCylinder:
    case ShapeKind::kCone:
      return frustumGrips(shape, side);
    case ShapeKind::kTorus:
      return {gripFor("Radius", shape, &Element::radius, side * shape.radius, side),
              gripFor("Tube", shape, &Element::tube, -side * (shape.radius + shape.tube), -side)};
    case ShapeKind::kCurve:
      return curveGrips(shape, right);
    default:
      return {};
  }
}

Element withSize(Element shape, const Grip& grip, double size) {
  grip.set(shape, size);
  if (grip.one_sided)
    shift(shape, glm::dmat3(ownFrame(shape, 0)) * grip.way * (size - grip.size) / 2.0);
  return shape;
}

CurvePoint pointToInsert(const Element& curve, int index) {
  const std::vector<CurvePoint> line = centreLineOf(curve);
  const CurvePoint& before = curve.points[index - 1];
  const glm::dvec3 from = toGlm(before.position);
  if (index == std::ssize(curve.points)) {
    const double stride = 0.6 * glm::distance(from, toGlm(curve.points[index - 2].position));
    const glm::dvec3 heading = from - toGlm(line[line.size() - 2].position);
    const glm::dvec3 step =
        glm::length(heading) > 0 ? glm::normalize(heading) * stride : kUp * before.radius;
    return {toVec3(tidy(from + step, glm::length(step) / 20)), before.radius};
  }
  const glm::dvec3 to = toGlm(curve.points[index].position);
  const CurvePoint nearest = std::ranges::min(line, {}, [&](const CurvePoint& on) {
    return std::max(glm::distance(toGlm(on.position), from), glm::distance(toGlm(on.position), to));
  });
  const double step = glm::distance(from, to) / 50;
  return {toVec3(tidy(toGlm(nearest.position), step)), tidy(nearest.radius, step)};
}

}  // namespace metamarch::viewer
