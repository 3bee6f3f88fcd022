// Where an element is and how far it reaches, in world coordinates.
#pragma once

#include "base/matrix.hpp"
#include "metamarch/source.hpp"

namespace metamarch {

/// The rotation from the element's frame to the world.
Matrix rotationOf(const Element& element);

/// Half the sides of a box about the element's position that holds every point with d <= distance.
Vec3 halfSizesAt(const Element& element, double distance);

/// Calls `visitor` with the signs of the world axes for the element and each of its mirror images.
/// A hidden element has none.
template <class Visitor>
void forEachImage(const Element& element, Visitor&& visitor) {
  if (element.hidden) return;
  const int mirrors =
      (element.mirror[0] ? 1 : 0) | (element.mirror[1] ? 2 : 0) | (element.mirror[2] ? 4 : 0);
  for (int image = 0; image <= mirrors; ++image) {
    if ((image & ~mirrors) != 0) continue;
    visitor(Vec3{(image & 1) != 0 ? -1.0 : 1.0, (image & 2) != 0 ? -1.0 : 1.0,
                 (image & 4) != 0 ? -1.0 : 1.0});
  }
}

}  // namespace metamarch
