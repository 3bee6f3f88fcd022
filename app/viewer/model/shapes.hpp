// Elements as a sculptor thinks of them: shapes with a visible size.
#pragma once

#include <array>
#include <glm/gtc/quaternion.hpp>
#include <string>
#include <vector>

#include "app/viewer/model/maths.hpp"
#include "metamarch/source.hpp"

namespace metamarch::viewer {

enum class Shape { kBall, kCapsule, kSlab, kBox, kEllipsoid };
inline constexpr std::array kShapeNames{"Ball", "Capsule", "Slab", "Box", "Ellipsoid"};

Shape shapeOf(const Element& element);

/// The element's own name, or else one like "Capsule 3".
std::string nameOf(const Scene& scene, int index);

/// An element at the origin whose surface in this scene is about `size` from its centre. The
/// stronger it is, the less it blends with its neighbours, in shape and in colour.
Element makeElement(const Scene& scene, Shape shape, double size, double strength);

/// How far from its core the element's surface would be if it stood alone, before `scale`.
double surfaceRadius(const Scene& scene, const Element& element);

glm::dquat rotationOf(const Element& element);
void setRotation(Element& element, const glm::dquat& rotation);
glm::dvec3 centreAt(const Element& element, double time);

/// The point of the element's lone surface that lies furthest in a direction, from its centre.
glm::dvec3 furthestPoint(const Scene& scene, const Element& element, const glm::dvec3& direction);

/// The box of the element's lone surface when its centre is at `centre`.
Box boxAround(const Scene& scene, const Element& element, const glm::dvec3& centre);

/// The factors, of 1 or -1 on each axis, that give the element and each of its mirror images.
std::vector<glm::dvec3> mirrorImages(const Element& element);

/// Drops elements from the end, or adds ones like `classic`'s, and scales every s R² by the old
/// count over the new.
void setBallCount(Scene& scene, int count);

/// Whether the scene is a list of metaballs, with no groups or keys.
bool isPlainList(const Scene& scene);

}  // namespace metamarch::viewer
