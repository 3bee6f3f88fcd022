// Hands SDL's events to Dear ImGui, in order, however slow the frames are.
#pragma once

#include <SDL.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

namespace metamarch::ui {

struct KeyPress {
  SDL_Keycode key = SDLK_UNKNOWN;
  bool control = false;
  bool shift = false;
  bool operator==(const KeyPress&) const = default;
};

/// What a frame's events hold for the program itself.
struct Events {
  bool any = false;
  bool quit = false;
  std::vector<KeyPress> keys;
  std::vector<std::string> dropped_files;

  /// Without a modifier.
  bool pressed(SDL_Keycode key) const { return std::ranges::count(keys, KeyPress{key}) > 0; }
};

class Input {
 public:
  explicit Input(SDL_Window* window);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  /// Takes the events for one frame, and sets ImGui's display size (in pixels) and mouse cursor.
  /// ImGui sees only the state at each frame, so it stops after an event that must be seen on its
  /// own: a click is then never lost, or moved to where the mouse went afterwards.
  Events poll();

  /// How many times a mouse button or a key, other than a modifier, has been released.
  int releases() const { return releases_; }

 private:
  /// Returns whether the frame must end here.
  bool feed(const SDL_Event& event, Events& events);
  bool feedKeyboard(const SDL_KeyboardEvent& event, Events& events);
  void showCursor();

  SDL_Window* window_;
  std::array<SDL_Cursor*, ImGuiMouseCursor_COUNT> cursors_{};
  ImGuiMouseCursor cursor_ = ImGuiMouseCursor_Arrow;
  float pixels_per_point_ = 1;  ///< Above 1 where the desktop scales windows, as Wayland does.
  int releases_ = 0;
};

}  // namespace metamarch::ui
