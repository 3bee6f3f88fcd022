#include "app/viewer/model/wires.hpp"

#include <algorithm>

#include "app/viewer/model/shapes.hpp"

namespace metamarch::viewer {
namespace {

constexpr int kCircleSteps = 64;

/// `point_at` gets the cosine and the sine.
Wire goRound(const auto& point_at) {
  Wire wire;
  for (int step = 0; step <= kCircleSteps; ++step) {
    const double angle = glm::two_pi<double>() * (step % kCircleSteps + 0.5) / kCircleSteps;
    wire.push_back(point_at(std::cos(angle), std::sin(angle)));
  }
  return wire;
}

glm::dvec3 furthestInWorld(const Scene& scene, const PlacedShape& shape,
                           const glm::dvec3& direction) {
  return transformed(shape.frame,
                     furthestPoint(scene, shape.element, direction * glm::dmat3(shape.frame)));
}

/// A convex shape's silhouette joins its furthest points in each direction that is square to the
/// line of sight. That line depends on the point, so a few rounds settle the two.
Wire convexSilhouette(const Scene& scene, const PlacedShape& shape, const Projection& projection) {
  return goRound([&](double cosine, double sine) {
    const glm::dvec3 across = projection.axes() * glm::dvec3(cosine, sine, 0);
    glm::dvec3 point(shape.frame[3]);
    for (int round = 0; round < 3; ++round) {
      const glm::dvec3 sight = projection.sightTo(point);
      const double depth = std::max(-glm::dot(sight, projection.axes()[2]), 0.1);
      point = furthestInWorld(scene, shape,
                              across + projection.axes()[2] * glm::dot(across, sight) / depth);
    }
    return point;
  });
}

/// A line on each side of the tube, and a circle at each free end.
std::vector<Wire> tubeSilhouette(const PlacedShape& shape, const Projection& projection) {
  const std::vector<CurvePoint> line = centreLineOf(shape.element);
  const int last = std::ssize(line) - 1;
  const bool closed = line[0].position == line[last].position;
  const double scale = glm::length(glm::dvec3(shape.frame[0]));
  const auto centre = [&](int i) {
    return transformed(shape.frame,
                       toGlm(line[closed ? (i + last) % last : std::clamp(i, 0, last)].position));
  };
  std::vector<Wire> wires(2);
  for (int i = 0; i <= last; ++i) {
    const glm::dvec3 aside =
        glm::cross(centre(i + 1) - centre(i - 1), projection.sightTo(centre(i)));
    if (glm::length(aside) == 0) continue;
    wires[0].push_back(centre(i) + glm::normalize(aside) * line[i].radius * scale);
    wires[1].push_back(centre(i) - glm::normalize(aside) * line[i].radius * scale);
  }
  if (closed) return wires;
  for (const int end : {0, last}) {
    wires.push_back(goRound([&](double cosine, double sine) {
      return centre(end) +
             projection.axes() * glm::dvec3(cosine, sine, 0) * line[end].radius * scale;
    }));
  }
  return wires;
}

/// A round edge is drawn along the middle of its rounding.
std::vector<Wire> edgesOf(const Scene& scene, const PlacedShape& placed) {
  const Element& shape = placed.element;
  const auto towards = [&](const glm::dvec3& direction) {
    return transformed(placed.frame, furthestPoint(scene, shape, direction));
  };
  const Shape kind = shapeOf(shape);
  if (kind == Shape::kBox || kind == Shape::kSlab)
    return edgesOfBox([&](int corner) {
      return towards(cornerOf({{-1, -1, -1}, {1, 1, 1}}, corner));
    });
  if (kind != Shape::kCylinder && kind != Shape::kCone) return {};
  // Steeper than the side, or a cone's base would be furthest in every direction.
  const double slope = kind == Shape::kCone ? (shape.radius - shape.top_radius) / shape.height : 0;
  std::vector<Wire> rims;
  for (const double end : {-1.0, 1.0})
    rims.push_back(goRound([&](double cosine, double sine) {
      return towards({cosine, slope + end, sine});
    }));
  return rims;
}

}  // namespace

Wires wiresOf(const Scene& scene, const PlacedShape& shape, const Projection& projection) {
  const ShapeKind kind = shape.element.shape;
  if (kind == ShapeKind::kTorus || kind == ShapeKind::kCurve)
    return {tubeSilhouette(shape, projection), {}};
  return {{convexSilhouette(scene, shape, projection)}, edgesOf(scene, shape)};
}

std::vector<Wire> edgesOfBox(const std::function<glm::dvec3(int)>& corner_at) {
  std::vector<Wire> edges;
  for (int corner = 0; corner < 8; ++corner) {
    for (const int bit : {1, 2, 4}) {
      if ((corner & bit) == 0) edges.push_back({corner_at(corner), corner_at(corner | bit)});
    }
  }
  return edges;
}

}  // namespace metamarch::viewer
