// A framebuffer with its textures.
#pragma once

#include <glm/vec2.hpp>
#include <initializer_list>
#include <vector>

#include "app/ui/gl.hpp"

namespace metamarch::viewer {

class Target {
 public:
  /// One texture for each format, with GL_DEPTH_COMPONENT24 for a depth buffer.
  Target(std::initializer_list<GLenum> formats, GLenum filter);

  /// Binds it for drawing, at this size. Its contents are lost if the size is new. Throws Error if
  /// there is no memory.
  void bind(glm::ivec2 size);

  /// Copies these buffers from a target of the same size. This one must be bound.
  void copyFrom(const Target& other, GLbitfield buffers) const;

  GLuint texture(int index = 0) const { return textures_[index]; }
  GLuint framebuffer() const { return framebuffer_; }
  glm::ivec2 size() const { return size_; }

 private:
  void allocate(glm::ivec2 size);

  gl::Framebuffer framebuffer_;
  std::vector<GLenum> formats_;
  std::vector<gl::Texture> textures_;
  GLenum filter_;
  glm::ivec2 size_{0};
};

}  // namespace metamarch::viewer
