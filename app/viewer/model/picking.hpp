// Finding what is under the mouse, from the field itself.
#pragma once

#include <optional>

#include "app/viewer/model/document.hpp"

namespace metamarch::viewer {

struct Hit {
  glm::dvec3 point;
  glm::dvec3 normal;
  /// The shape that does most to make or colour the surface there. It may be one that cuts.
  Path path{};
  std::vector<glm::dmat4> parents{};  ///< Which of its copies, as in PlacedShape.
};

/// Where a ray first meets what is shown of the document's scene.
std::optional<Hit> pick(const Document& document, const Ray& ray);

/// What a click on the shape at `path` selects: the outermost group round it, and with each further
/// click the next one in.
Path clickTarget(const Selection& selection, const Path& path);

}  // namespace metamarch::viewer
