// Owners for OpenGL objects. Each needs its context to be current for as long as it lives.
#pragma once

#include <GL/glew.h>

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>

namespace metamarch::gl {

enum class Kind { kBuffer, kTexture, kVertexArray, kFramebuffer, kProgram };

GLuint create(Kind kind);
void destroy(Kind kind, GLuint id);

template <Kind kKind>
class Object {
 public:
  Object() : id_(create(kKind)) {}
  Object(Object&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Object() { destroy(kKind, id_); }

  operator GLuint() const { return id_; }

 private:
  GLuint id_;
};

using Buffer = Object<Kind::kBuffer>;
using Texture = Object<Kind::kTexture>;
using VertexArray = Object<Kind::kVertexArray>;
using Framebuffer = Object<Kind::kFramebuffer>;
using Program = Object<Kind::kProgram>;

/// Builds a program from files in shaders/, whose stages are told by their extensions. A line
/// `#include "name"` pastes another of them, and `defines` goes before each. Throws Error.
Program buildProgram(std::initializer_list<std::string_view> files, std::string_view defines = {});

/// An offset into a buffer, as the pointer that OpenGL takes it for.
inline const void* offset(std::uintptr_t bytes) {
  return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr)
}

/// Sets how the bound 2D texture is filtered, and clamps it at its edges.
void setFilter(GLenum filter);

/// Throws Error if OpenGL has run out of memory since the last call, while making room for `what`.
void checkMemory(std::string_view what);

}  // namespace metamarch::gl
