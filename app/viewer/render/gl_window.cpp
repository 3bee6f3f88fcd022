#include "app/viewer/render/gl_window.hpp"

#include <GL/glew.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <string_view>

#include "metamarch/error.hpp"

namespace metamarch::viewer {
namespace {

constexpr glm::ivec2 kUsualSize{1440, 900};

bool driverIs(std::string_view name) {
  return SDL_GetCurrentVideoDriver() == name;
}

bool hasScreen() {
  return !driverIs("offscreen") && !driverIs("dummy");
}

/// Asked first, since Wayland's library complains on standard error when it is tried in vain.
bool namesDisplay() {
  return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"},
                             [](const char* variable) { return SDL_getenv(variable) != nullptr; });
}

float numberIn(const char* text) {
  return text != nullptr ? SDL_atof(text) : 0;
}

/// The Xft.dpi resource, by which X11 desktops announce their scale, or 0. SDL does not read it.
float announcedDpi() {
  const std::unique_ptr<void, decltype(&SDL_UnloadObject)> x11(SDL_LoadObject("libX11.so.6"),
                                                               SDL_UnloadObject);
  if (!x11 || !driverIs("x11")) return 0;
  const auto open =
      reinterpret_cast<void* (*)(const char*)>(SDL_LoadFunction(x11.get(), "XOpenDisplay"));
  const auto close = reinterpret_cast<int (*)(void*)>(SDL_LoadFunction(x11.get(), "XCloseDisplay"));
  const auto resource = reinterpret_cast<char* (*)(void*, const char*, const char*)>(
      SDL_LoadFunction(x11.get(), "XGetDefault"));
  const std::unique_ptr<void, int (*)(void*)> display(open(nullptr), close);
  return display ? numberIn(resource(display.get(), "Xft", "dpi")) : 0;
}

/// For a desktop that measures windows in pixels. Wayland scales them itself.
float findDesktopScale() {
  if (const float scale = numberIn(SDL_getenv("METAMARCH_SCALE")); scale > 0) return scale;
  if (driverIs("wayland")) return 1;
  for (const char* variable : {"GDK_SCALE", "QT_SCALE_FACTOR"}) {
    if (const float scale = numberIn(SDL_getenv(variable)); scale > 0) return scale;
  }
  if (const float dpi = announcedDpi(); dpi > 0) return dpi / 96;
  float dpi = 0;
  const bool known = hasScreen() && SDL_GetDisplayDPI(0, nullptr, &dpi, nullptr) == 0;
  return known ? std::max(dpi / 96 - 0.1F, 1.0F) : 1;
}

glm::ivec2 withinDisplay(glm::ivec2 wanted) {
  SDL_Rect usable;
  if (!hasScreen() || SDL_GetDisplayUsableBounds(0, &usable) != 0) return wanted;
  return glm::min(wanted, {usable.w, usable.h});
}

void setHints() {
  // A signal then ends the process as it does any other, and the autosave keeps the work.
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
}

void askForContext() {
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  for (SDL_GLattr channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE})
    SDL_GL_SetAttribute(channel, 8);
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
}

}  // namespace

GlWindow::GlWindow(Mode mode, std::optional<glm::ivec2> size) {
  setHints();
  const bool offscreen_first = mode == Mode::kOffScreen || !namesDisplay();
  std::string failure = tryDriver(offscreen_first ? "offscreen" : nullptr, mode, size);
  if (!failure.empty() && mode != Mode::kOnScreen) {
    if (tryDriver(offscreen_first ? nullptr : "offscreen", mode, size).empty()) failure.clear();
  }
  if (!failure.empty()) {
    throw Error(
        Error::Kind::kDevice,
        mode == Mode::kOnScreen
            ? "cannot open a window: " + failure +
                  ". `metamarch render` and `metamarch export` need none"
            : "cannot start OpenGL 3.3: " + failure +
                  ". Without a GPU it needs Mesa (libegl1, libegl-mesa0 and libgl1-mesa-dri)");
  }
  renderer_ = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  asked_size_ = size;
}

std::string GlWindow::tryDriver(const char* driver, Mode mode, std::optional<glm::ivec2> size) {
  context_.reset();
  window_.reset();
  if (SDL_VideoInit(driver) != 0) return SDL_GetError();
  if (mode == Mode::kOnScreen && !hasScreen() && SDL_getenv("SDL_VIDEODRIVER") == nullptr)
    return "there is no display";
  askForContext();
  desktop_scale_ = std::clamp(findDesktopScale(), 0.75F, 4.0F);
  const glm::ivec2 sides = size ? *size : withinDisplay(glm::vec2(kUsualSize) * desktop_scale_);
  const Uint32 flags = mode == Mode::kOffScreen ? SDL_WINDOW_HIDDEN
                                                : SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;
  window_.reset(SDL_CreateWindow("metamarch", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                 sides.x, sides.y, SDL_WINDOW_OPENGL | flags));
  if (window_) context_.reset(SDL_GL_CreateContext(handle()));
  if (!context_) return SDL_GetError();
  // Under EGL, GLEW reports that there is no GLX display after it has loaded everything.
  glewExperimental = GL_TRUE;
  glewInit();
  glGetError();
  return GLEW_VERSION_3_3 ? "" : "the driver lacks OpenGL 3.3";
}

bool GlWindow::isSoftware() const {
  return std::ranges::any_of(
      std::array{"llvmpipe", "softpipe", "SwiftShader", "SWR"},
      [&](const char* name) { return renderer_.find(name) != std::string::npos; });
}

float GlWindow::displayScale() const {
  int points = 1;
  int pixels = 1;
  SDL_GetWindowSize(handle(), &points, nullptr);
  SDL_GL_GetDrawableSize(handle(), &pixels, nullptr);
  const float scale = desktop_scale_ * pixels / std::max(points, 1);
  return std::clamp(std::round(scale * 4) / 4, 0.75F, 4.0F);
}

void GlWindow::setLeastSize(float scale) const {
  int points = 1;
  int pixels = 1;
  SDL_GetWindowSize(handle(), &points, nullptr);
  SDL_GL_GetDrawableSize(handle(), &pixels, nullptr);
  const glm::ivec2 wanted(glm::vec2(kLeastSize) * (scale * points / std::max(pixels, 1)));
  const glm::ivec2 least = glm::min(withinDisplay(wanted), asked_size_.value_or(wanted));
  SDL_SetWindowMinimumSize(handle(), least.x, least.y);
}

double GlWindow::refreshMs() const {
  SDL_DisplayMode mode{};
  SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(handle()), &mode);
  return 1000.0 / std::max(mode.refresh_rate, 60);
}

}  // namespace metamarch::viewer
