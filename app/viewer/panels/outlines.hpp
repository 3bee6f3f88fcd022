// Lines over the picture, for what has no surface of its own to show.
#pragma once

#include <optional>

#include "app/viewer/model/document.hpp"

namespace metamarch::viewer {

/// Outlines the selected element and its mirror images.
void drawSelection(Document& document, const Projection& projection);

/// Marks each element that carves with a dashed outline and a badge at its centre.
void drawCarvers(const Document& document, const Projection& projection);

/// The carving element whose badge is under the mouse.
std::optional<int> carverAt(const Document& document, const Projection& projection,
                            glm::dvec2 mouse);

/// The data's clipping box, or a scene's bounds once the selected element reaches them.
void drawLimits(Document& document, const Projection& projection);

}  // namespace metamarch::viewer
