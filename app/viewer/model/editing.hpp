// Adding and removing a document's elements. Each function selects what the user would edit next.
#pragma once

#include "app/viewer/model/document.hpp"
#include "app/viewer/model/picking.hpp"
#include "app/viewer/model/shapes.hpp"

namespace metamarch::viewer {

/// Stacks a somewhat smaller element, of the same colour, on the selected one or else on the scene.
void addOnTop(Document& document, Shape shape);

/// Sets a small, crisp element into the surface: a detail such as an eye, or a hollow.
void addAt(Document& document, Shape shape, const Hit& hit, bool carve);

/// Puts a copy of the selected element beside it.
void duplicateSelection(Document& document);
void deleteSelection(Document& document);

/// The selected element's box at the current time, or else the whole subject's.
Box selectionBox(Document& document);

}  // namespace metamarch::viewer
