// A picture in host memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <glm/vec2.hpp>
#include <vector>

namespace metamarch::viewer {

/// Rows from the top, of RGB or of RGBA with straight alpha.
struct Image {
  glm::ivec2 size{};
  int channels = 3;
  std::vector<std::uint8_t> bytes;
};

/// Reads an OpenGL framebuffer whose alpha is premultiplied.
Image readPixels(unsigned framebuffer, glm::ivec2 size, bool with_alpha);

/// Throws Error.
void writePng(const std::filesystem::path& path, const Image& image);

}  // namespace metamarch::viewer
