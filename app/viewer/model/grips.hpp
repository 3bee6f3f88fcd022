// The points on a shape by which its own sizes are dragged.
#pragma once

#include <functional>
#include <string>

#include "app/viewer/model/tree.hpp"

namespace metamarch::viewer {

/// Its vectors are in the shape's own frame.
struct Grip {
  std::string name;   ///< Such as "Top" or "x": no two on a shape have the same.
  const char* label;  ///< Of the size that it sets.
  glm::dvec3 at;
  glm::dvec3 way;  ///< How far it moves for each unit that the size grows.
  double size;
  std::function<void(Element&, double)> set;
  bool may_be_zero = false;
  bool one_sided = false;  ///< The centre follows half way, so that the far side stays where it is.
};

/// `right` is the way to the viewer's right, where a radius is best seen.
std::vector<Grip> gripsOf(const Scene& scene, const Element& shape, const glm::dvec3& right);

/// The shape with the size that a grip sets.
Element withSize(Element shape, const Grip& grip, double size);

/// A point that would leave a curve much as it is: midway before the one at `index`, or past its
/// end.
CurvePoint pointToInsert(const Element& curve, int index);

}  // namespace metamarch::viewer
