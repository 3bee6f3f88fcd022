// Finding what is under the mouse, from the field itself.
#pragma once

#include <optional>

#include "app/viewer/model/maths.hpp"
#include "metamarch/source.hpp"

namespace metamarch::viewer {

struct Hit {
  glm::dvec3 point;
  glm::dvec3 normal;
  int element;  ///< The one that does most to shape the surface there. It may be one that carves.
  glm::dvec3 image{1};  ///< Which of its mirror images, as mirrorImages gives them.
};

/// Where a ray first meets the scene's surface, which must lie in or near `subject`.
std::optional<Hit> pick(const Scene& scene, double time, const Box& subject, const Ray& ray);

}  // namespace metamarch::viewer
