// Lines over the picture, for what has no surface of its own to show.
#pragma once

#include "app/viewer/model/document.hpp"

namespace metamarch::viewer {

/// Outlines the selected shapes, with their copies.
void drawSelection(const Document& document, const Projection& projection);

/// Marks each element that cuts with an outline, and a badge at its centre.
void drawCutters(const Document& document, const Projection& projection);

/// The cutter whose badge is under the mouse, or {}.
Path cutterAt(const Document& document, const Projection& projection, glm::dvec2 mouse);

/// The data's clipping box, or a scene's bounds once the selection reaches them.
void drawLimits(const Document& document, const Projection& projection);

}  // namespace metamarch::viewer
