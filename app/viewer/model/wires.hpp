// A shape as lines, to show where it is when it has no surface of its own.
#pragma once

#include "app/viewer/model/camera.hpp"
#include "app/viewer/model/tree.hpp"

namespace metamarch::viewer {

/// Points in the world, to be joined by straight lines.
using Wire = std::vector<glm::dvec3>;

struct Wires {
  std::vector<Wire> silhouette;
  std::vector<Wire> edges;  ///< All of them, whichever way they face.
};

Wires wiresOf(const Scene& scene, const PlacedShape& shape, const Projection& projection);

/// The twelve edges between eight corners, which are in the order of cornerOf.
std::vector<Wire> edgesOfBox(const std::function<glm::dvec3(int)>& corner_at);

}  // namespace metamarch::viewer
