#include "app/ui/input.hpp"

#include <array>
#include <cfloat>

#include "app/ui/compat.hpp"

namespace metamarch::ui {
namespace {

SDL_SystemCursor systemCursor(ImGuiMouseCursor cursor) {
  switch (cursor) {
    case ImGuiMouseCursor_TextInput:
      return SDL_SYSTEM_CURSOR_IBEAM;
    case ImGuiMouseCursor_ResizeAll:
      return SDL_SYSTEM_CURSOR_SIZEALL;
    case ImGuiMouseCursor_ResizeNS:
      return SDL_SYSTEM_CURSOR_SIZENS;
    case ImGuiMouseCursor_ResizeEW:
      return SDL_SYSTEM_CURSOR_SIZEWE;
    case ImGuiMouseCursor_Hand:
      return SDL_SYSTEM_CURSOR_HAND;
    default:
      return SDL_SYSTEM_CURSOR_ARROW;
  }
}

bool isModifier(SDL_Keycode key) {
  return key >= SDLK_LCTRL && key <= SDLK_RGUI;
}

}  // namespace

Input::Input(SDL_Window* window) : window_(window) {
  configureInput();
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_HasMouseCursors;
}

Input::~Input() {
  for (SDL_Cursor* cursor : cursors_) SDL_FreeCursor(cursor);
  SDL_free(ImGui::GetIO().BackendPlatformUserData);
  ImGui::GetIO().BackendPlatformUserData = nullptr;
}

Events Input::poll() {
  Events events;
  bool moved = false;
  SDL_PumpEvents();
  SDL_Event event;
  while (SDL_PeepEvents(&event, 1, SDL_PEEKEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) == 1) {
    // A frame passes between moving and pressing or releasing, for hovering and dragging to see.
    if (moved && (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP)) break;
    SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT);
    moved |= event.type == SDL_MOUSEMOTION;
    if (feed(event, events)) break;
  }
  int points = 0;
  int width = 0;
  int height = 0;
  SDL_GetWindowSize(window_, &points, nullptr);
  SDL_GL_GetDrawableSize(window_, &width, &height);
  pixels_per_point_ = points > 0 ? static_cast<float>(width) / points : 1;
  ImGui::GetIO().DisplaySize = ImVec2(width, height);
  showCursor();
  return events;
}

bool Input::feed(const SDL_Event& event, Events& events) {
  switch (event.type) {
    case SDL_MOUSEMOTION:
      feedMousePosition({event.motion.x * pixels_per_point_, event.motion.y * pixels_per_point_});
      break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: {
      if (event.button.button > SDL_BUTTON_RIGHT) break;
      constexpr std::array kButtons{ImGuiMouseButton_Left, ImGuiMouseButton_Middle,
                                    ImGuiMouseButton_Right};
      const bool down = event.type == SDL_MOUSEBUTTONDOWN;
      feedMousePosition({event.button.x * pixels_per_point_, event.button.y * pixels_per_point_});
      feedMouseButton(kButtons[event.button.button - SDL_BUTTON_LEFT], down);
      releases_ += !down;
      return events.any = true;
    }
    case SDL_MOUSEWHEEL:
      feedWheel(-event.wheel.x, event.wheel.y);
      break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      events.any = true;
      return feedKeyboard(event.key, events);
    case SDL_TEXTINPUT:
      ImGui::GetIO().AddInputCharactersUTF8(event.text.text);
      break;
    case SDL_DROPFILE:
      events.dropped_files.emplace_back(event.drop.file);
      [[fallthrough]];
    case SDL_DROPTEXT:
      SDL_free(event.drop.file);
      break;
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_LEAVE && !ImGui::IsAnyMouseDown()) {
        feedMousePosition({-FLT_MAX, -FLT_MAX});
      }
      break;
    case SDL_QUIT:
      events.quit = true;
      break;
    default:
      return false;
  }
  events.any = true;
  return false;
}

bool Input::feedKeyboard(const SDL_KeyboardEvent& event, Events& events) {
  const SDL_Keycode key = event.keysym.sym;
  const bool down = event.type == SDL_KEYDOWN;
  const bool control = (event.keysym.mod & KMOD_CTRL) != 0;
  feedModifiers(static_cast<SDL_Keymod>(event.keysym.mod));
  if (isModifier(key)) return false;
  releases_ += !down;
  if (down) events.keys.push_back({key, control, (event.keysym.mod & KMOD_SHIFT) != 0});
  const bool letter = key >= SDLK_a && key <= SDLK_z;
  if (!letter || control || !down) feedKey(key, down);
  // Typed text arrives by its own events, so any amount of it fits in one frame.
  if (event.repeat != 0) return false;
  return control || (isEditingKey(key) && !letter) || (down && !ImGui::GetIO().WantTextInput);
}

void Input::showCursor() {
  const ImGuiMouseCursor wanted = ImGui::GetMouseCursor();
  if (wanted == cursor_ || wanted < 0) return;
  cursor_ = wanted;
  if (cursors_[wanted] == nullptr) cursors_[wanted] = SDL_CreateSystemCursor(systemCursor(wanted));
  SDL_SetCursor(cursors_[wanted]);
}

}  // namespace metamarch::ui
