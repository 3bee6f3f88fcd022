// An SDL window with an OpenGL 3.3 core context.
#pragma once

#include <SDL.h>

#include <glm/vec2.hpp>
#include <memory>
#include <optional>
#include <string>

namespace metamarch::viewer {

/// What the interface needs, in pixels at a scale of 100%.
inline constexpr glm::ivec2 kLeastSize{840, 480};

class GlWindow {
 public:
  enum class Mode {
    kOnScreen,   ///< Fails without a display, unless SDL_VIDEODRIVER asks for none.
    kAnywhere,   ///< On the screen if there is one.
    kOffScreen,  ///< Never seen, and needs no display.
  };

  /// Makes the context current. Without a size, it takes one that suits the display. Throws Error.
  GlWindow(Mode mode, std::optional<glm::ivec2> size);

  SDL_Window* handle() const { return window_.get(); }
  /// The graphics hardware's name.
  const std::string& renderer() const { return renderer_; }
  bool isSoftware() const;
  /// How much larger than at 96 dots per inch the desktop draws things, to the nearest quarter.
  float displayScale() const;
  double refreshMs() const;
  /// Keeps the window large enough for an interface of this scale, as far as the display and the
  /// size that it was asked to have allow.
  void setLeastSize(float scale) const;

 private:
  struct Video {
    Video() = default;
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;
    ~Video() { SDL_VideoQuit(); }
  };

  /// Returns why it failed, or nothing.
  std::string tryDriver(const char* driver, Mode mode, std::optional<glm::ivec2> size);

  Video video_;
  std::unique_ptr<SDL_Window, decltype(&SDL_DestroyWindow)> window_{nullptr, SDL_DestroyWindow};
  std::unique_ptr<void, decltype(&SDL_GL_DeleteContext)> context_{nullptr, SDL_GL_DeleteContext};
  std::string renderer_;
  float desktop_scale_ = 1;
  std::optional<glm::ivec2> asked_size_;
};

}  // namespace metamarch::viewer
