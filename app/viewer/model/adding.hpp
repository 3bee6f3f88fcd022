// Adding a shape to a document, sized and placed to suit what is there. It becomes the selection.
#pragma once

#include "app/viewer/model/document.hpp"
#include "app/viewer/model/picking.hpp"
#include "app/viewer/model/shapes.hpp"

namespace metamarch::viewer {

/// Stacks a somewhat smaller element, of the same colour, on the selection or else on the scene.
void addOnTop(Document& document, Shape shape);

/// Sets a small, crisp element into the surface: a detail such as an eye, a hollow or a spot.
void addAt(Document& document, Shape shape, const Hit& hit, Operation op);

}  // namespace metamarch::viewer
