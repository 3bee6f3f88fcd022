// Changing a scene's tree. Each function acts on the selection, leaves things where they are in the
// world, and selects what the user would edit next. One that cannot throws Error and changes
// nothing.
#pragma once

#include "app/viewer/model/document.hpp"

namespace metamarch::viewer {

void selectAll(Document& document);

/// Puts elements, which are in the frame of their new list, before the one at `place`.
void insertAt(Document& document, const Path& place, std::vector<Element> elements);
/// Moves the selection to before the element at `place`, whose index may be the end of its list.
void moveSelection(Document& document, const Path& place);

/// Puts a copy of the selection beside it.
void duplicateSelection(Document& document);
void deleteSelection(Document& document);

void groupSelection(Document& document);
/// Replaces each selected group with its members. Returns whether any of those cuts or paints, and
/// so now reaches solids that it did not.
bool ungroupSelection(Document& document);

void setEffectOfSelection(Document& document, Operation op);

/// The text of a scene that has just the selection.
std::string copySelection(const Document& document);
/// Adds the elements of a scene's text, in this one's units.
void paste(Document& document, const std::string& text);

}  // namespace metamarch::viewer
