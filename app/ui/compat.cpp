#include "app/ui/compat.hpp"

#include <SDL_clipboard.h>
#include <imgui_internal.h>

#include <algorithm>
#include <array>

namespace metamarch::ui {
namespace {

struct KeyPair {
  SDL_Keycode sdl;
  ImGuiKey imgui;
};

#if IMGUI_VERSION_NUM >= 18700
constexpr ImGuiKey kKeypadEnter = ImGuiKey_KeypadEnter;
#else
constexpr ImGuiKey kKeypadEnter = ImGuiKey_KeyPadEnter;
#endif

constexpr auto kKeys = std::to_array<KeyPair>({
    {SDLK_TAB, ImGuiKey_Tab},
    {SDLK_LEFT, ImGuiKey_LeftArrow},
    {SDLK_RIGHT, ImGuiKey_RightArrow},
    {SDLK_UP, ImGuiKey_UpArrow},
    {SDLK_DOWN, ImGuiKey_DownArrow},
    {SDLK_PAGEUP, ImGuiKey_PageUp},
    {SDLK_PAGEDOWN, ImGuiKey_PageDown},
    {SDLK_HOME, ImGuiKey_Home},
    {SDLK_END, ImGuiKey_End},
    {SDLK_INSERT, ImGuiKey_Insert},
    {SDLK_DELETE, ImGuiKey_Delete},
    {SDLK_BACKSPACE, ImGuiKey_Backspace},
    {SDLK_RETURN, ImGuiKey_Enter},
    {SDLK_KP_ENTER, kKeypadEnter},
    {SDLK_ESCAPE, ImGuiKey_Escape},
    {SDLK_a, ImGuiKey_A},
    {SDLK_c, ImGuiKey_C},
    {SDLK_v, ImGuiKey_V},
    {SDLK_x, ImGuiKey_X},
    {SDLK_y, ImGuiKey_Y},
    {SDLK_z, ImGuiKey_Z},
});

const KeyPair* findKey(SDL_Keycode key) {
  const auto* found = std::ranges::find(kKeys, key, &KeyPair::sdl);
  return found == kKeys.end() ? nullptr : found;
}

/// ImGui borrows the text until it next asks for it, so the context holds it; see ~Input.
const char* clipboardText() {
  void*& held = ImGui::GetIO().BackendPlatformUserData;
  SDL_free(held);
  held = SDL_GetClipboardText();
  return static_cast<const char*>(held);
}

}  // namespace

void configureInput() {
  [[maybe_unused]] ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 18700
  io.ConfigInputTrickleEventQueue = false;  // Input::poll spreads events over frames itself.
#else
  for (const KeyPair& key : kKeys) io.KeyMap[key.imgui] = key.imgui;
#endif
#if IMGUI_VERSION_NUM >= 19110
  ImGuiPlatformIO& platform = ImGui::GetPlatformIO();
  platform.Platform_GetClipboardTextFn = [](ImGuiContext*) { return clipboardText(); };
  platform.Platform_SetClipboardTextFn = [](ImGuiContext*, const char* text) {
    SDL_SetClipboardText(text);
  };
#else
  io.GetClipboardTextFn = [](void*) { return clipboardText(); };
  io.SetClipboardTextFn = [](void*, const char* text) { SDL_SetClipboardText(text); };
#endif
}

bool isEditingKey(SDL_Keycode key) {
  return findKey(key) != nullptr;
}

#if IMGUI_VERSION_NUM >= 18700

void feedKey(SDL_Keycode key, bool down) {
  if (const KeyPair* pair = findKey(key)) ImGui::GetIO().AddKeyEvent(pair->imgui, down);
}

void feedModifiers(SDL_Keymod modifiers) {
  ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 18900
  constexpr std::array kModifiers{ImGuiMod_Ctrl, ImGuiMod_Shift, ImGuiMod_Alt};
#else
  constexpr std::array kModifiers{ImGuiKey_ModCtrl, ImGuiKey_ModShift, ImGuiKey_ModAlt};
#endif
  io.AddKeyEvent(kModifiers[0], (modifiers & KMOD_CTRL) != 0);
  io.AddKeyEvent(kModifiers[1], (modifiers & KMOD_SHIFT) != 0);
  io.AddKeyEvent(kModifiers[2], (modifiers & KMOD_ALT) != 0);
}

void feedMousePosition(ImVec2 position) {
  ImGui::GetIO().AddMousePosEvent(position.x, position.y);
}

void feedMouseButton(int button, bool down) {
  ImGui::GetIO().AddMouseButtonEvent(button, down);
}

void feedWheel(float x, float y) {
  ImGui::GetIO().AddMouseWheelEvent(x, y);
}

#else

void feedKey(SDL_Keycode key, bool down) {
  if (const KeyPair* pair = findKey(key)) ImGui::GetIO().KeysDown[pair->imgui] = down;
}

void feedModifiers(SDL_Keymod modifiers) {
  ImGuiIO& io = ImGui::GetIO();
  io.KeyCtrl = (modifiers & KMOD_CTRL) != 0;
  io.KeyShift = (modifiers & KMOD_SHIFT) != 0;
  io.KeyAlt = (modifiers & KMOD_ALT) != 0;
}

void feedMousePosition(ImVec2 position) {
  ImGui::GetIO().MousePos = position;
}

void feedMouseButton(int button, bool down) {
  ImGui::GetIO().MouseDown[button] = down;
}

void feedWheel(float x, float y) {
  ImGui::GetIO().MouseWheelH += x;
  ImGui::GetIO().MouseWheel += y;
}

#endif

bool beginPaddedChild(const char* id, ImVec2 size, ImGuiWindowFlags flags) {
#if IMGUI_VERSION_NUM >= 19000
  return ImGui::BeginChild(id, size, ImGuiChildFlags_AlwaysUseWindowPadding, flags);
#else
  return ImGui::BeginChild(id, size, false, flags | ImGuiWindowFlags_AlwaysUseWindowPadding);
#endif
}

float hoveredSeconds() {
  const ImGuiContext& context = *ImGui::GetCurrentContext();
  return context.HoveredId != 0 ? context.HoveredIdTimer : FLT_MAX;
}

void setDimmed(bool dimmed) {
  ImGui::GetCurrentContext()->DimBgRatio = dimmed ? 1 : 0;
}

void closePopups() {
  if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) ImGui::ClosePopupToLevel(0, true);
}

bool isTypingInto(ImGuiID id) {
  return ImGui::TempInputIsActive(id);
}

bool textWasEdited() {
  return GImGui->InputTextState.Edited;
}

bool escapePressed() {
  return ImGui::IsKeyPressed(ImGuiKey_Escape);  // Before 1.87, configureInput maps it to itself.
}

void wantTextInput() {
  GImGui->WantTextInputNextFrame = 1;
}

void pushFont(ImFont* font) {
#if IMGUI_VERSION_NUM >= 19200
  ImGui::PushFont(font, font->LegacySize);
#else
  ImGui::PushFont(font);
#endif
}

}  // namespace metamarch::ui
