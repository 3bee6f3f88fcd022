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

/// Whether this slider or dragged number has become a text box, by a click or by Tab.
bool isTypingInto(ImGuiID id);

/// Whether this frame's keys have changed the text in the text box that was drawn last.
bool textWasEdited();

bool escapePressed();

/// Says that a widget of our own is taking text, as ImGui's text boxes do.
void wantTextInput();

/// Makes a font current, at the size it was loaded with. End it with PopFont.
void pushFont(ImFont* font);

}  // namespace metamarch::ui
