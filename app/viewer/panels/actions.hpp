// Everything that has a menu item or a key, in one table, from which the menus, the keys, the
// tooltips and the list of shortcuts are all made.
#pragma once

#include <span>
#include <string>

#include "app/ui/input.hpp"
#include "app/viewer/model/shapes.hpp"
#include "app/viewer/studio.hpp"

namespace metamarch::viewer {

struct Action {
  const char* menu;
  const char* label;
  ui::KeyPress key;
  void (*run)(Studio&);
  bool (*enabled)(Studio&) = [](Studio&) { return true; };
  bool starts_group = false;  ///< Has a rule above it in its menu.
  bool (*ticked)(Studio&) = [](Studio&) { return false; };
};

std::span<const Action> actions();

/// Adds an element on top, and draws the camera back if it would be out of sight.
void addElement(Studio& studio, Shape shape);

/// Turns the camera to stand on this side, with no perspective until it next orbits.
void lookFrom(Studio& studio, const glm::dvec3& side);

/// Like "Ctrl+Shift+S".
std::string shortcutOf(const Action& action);

/// Runs the action that has this key, if it is enabled. While `typing`, only File's and Help's do.
void pressKey(Studio& studio, ui::KeyPress key, bool typing);

/// A button for the action with this label, which gives its shortcut in its tooltip.
void actionButton(Studio& studio, const char* label, const char* icon, bool on = false);

}  // namespace metamarch::viewer
