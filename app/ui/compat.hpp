// Everything that differs between the versions of Dear ImGui in use, from 1.86 on.
#pragma once

#include <SDL_keycode.h>
#include <imgui.h>

namespace metamarch::ui {

/// Sets up a new context to take its input through the functions below.
void configureInput();

/// Whether ImGui itself acts on this key, in text fields and menus.
bool isEditingKey(SDL_Keycode key);
void feedKey(SDL_Keycode key, bool down);
void feedModifiers(SDL_Keymod modifiers);
void feedMousePosition(ImVec2 position);
void feedMouseButton(int button, bool down);
void feedWheel(float x, float y);

/// A child window without a border that keeps the style's window padding. End it with EndChild.
bool beginPaddedChild(const char* id, ImVec2 size, ImGuiWindowFlags flags = 0);

/// How long the mouse has been over the widget that it is over now, or a long time if that is plain
/// text.
float hoveredSeconds();

/// Dims the window behind a modal popup at once. A fade would stall when frames stop.
void setDimmed(bool dimmed);

/// Closes every menu and popup.
void closePopups();

/// While a number is being typed, makes a comma a point. ImGui would drop it, and take 80,5 for
/// 805. Call it after NewFrame.
void takeCommasForPoints();

/// Makes a font current, at the size it was loaded with. End it with PopFont.
void pushFont(ImFont* font);

}  // namespace metamarch::ui
