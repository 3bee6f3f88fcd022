// Elements as a sculptor thinks of them: shapes with a visible size.
#pragma once

#include <array>
#include <string>

#include "app/viewer/model/tree.hpp"

namespace metamarch::viewer {

enum class Shape {
  kBall,
  kCapsule,
  kSlab,
  kBox,
  kEllipsoid,
  kSphere,
  kCylinder,
  kCone,
  kTorus,
  kCurve,
  kGroup
};
inline constexpr std::array kShapeNames{"Ball",      "Capsule", "Slab",     "Box",
                                        "Ellipsoid", "Sphere",  "Cylinder", "Cone",
                                        "Torus",     "Curve",   "Group"};

inline constexpr Color kFirstPaint{255, 59, 48};

/// Those that can be added to a scene of this kind.
std::span<const Shape> shapesFor(SceneKind kind);
Shape shapeOf(const Element& element);
const char* nameOf(Shape shape);
/// The element's own name, or else one like "Capsule 3".
std::string nameOf(const Element& element, const Path& path);

/// Whether it takes away from the others: a carving metaball, or a solid that subtracts or
/// intersects.
bool cuts(const Element& element);
/// Gives the element an effect. A metaball can only add or subtract.
void setEffect(Element& element, Operation op);

/// A metaball at the origin whose surface in this scene is about `size` from its centre. The
/// stronger it is, the less it blends with its neighbours, in shape and in colour.
Element makeMetaball(const Scene& scene, Shape shape, double size, double strength);
/// A solid at the origin that reaches about `size` from it.
Element makeSolid(Shape shape, double size);

/// How far from its core a metaball's surface would be if it stood alone, before `scale`.
double surfaceRadius(const Scene& scene, const Element& metaball);

/// The point of a shape's lone surface that lies furthest in a direction, in its own frame.
glm::dvec3 furthestPoint(const Scene& scene, const Element& shape, const glm::dvec3& direction);

/// Points along the middle of a torus's or a curve's tube, close enough to join with lines.
std::vector<CurvePoint> centreLineOf(const Element& shape);

/// The box of an element's lone surface, when `frame` places it. A group's is that of its members
/// and their copies, leaving out those that cut or paint if there are others.
Box boxOf(const Scene& scene, const Element& element, const glm::dmat4& frame, double time);

/// Where to put an element's handle or badge: at its origin, unless it is a curve or a group that
/// lies away from that.
glm::dvec3 anchorOf(const Scene& scene, const Path& path, double time);

/// Drops elements from the end, or adds ones like `classic`'s, and scales every s R² by the old
/// count over the new.
void setBallCount(Scene& scene, int count);

/// Whether the scene is a list of metaballs, with no groups or keys.
bool isPlainList(const Scene& scene);

}  // namespace metamarch::viewer
