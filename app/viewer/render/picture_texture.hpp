// A PNG or a JPEG as an OpenGL texture, with its first row at v = 0.
#pragma once

#include <filesystem>
#include <glm/vec2.hpp>
#include <string_view>

#include "app/ui/gl.hpp"

namespace metamarch::viewer {

/// Whether a file's name is that of a picture which could be read.
bool isPictureName(const std::filesystem::path& path);

class PictureTexture {
 public:
  /// Each throws Error, and leaves the texture empty.
  void load(const std::filesystem::path& path);
  void decode(std::string_view bytes);

  GLuint texture() const { return texture_; }
  glm::ivec2 size() const { return size_; }  ///< Zero while it is empty.

 private:
  gl::Texture texture_;
  glm::ivec2 size_{0};
};

}  // namespace metamarch::viewer
