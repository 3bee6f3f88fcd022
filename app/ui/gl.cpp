#include "app/ui/gl.hpp"

#include <array>
#include <string>

#include "base/embedded.hpp"
#include "metamarch/error.hpp"

namespace metamarch {

std::span<const EmbeddedFile> embeddedShaders();

namespace gl {
namespace {

std::string withIncludes(std::string_view name) {
  constexpr std::string_view kDirective = "#include \"";
  std::string text(embeddedBytes(embeddedShaders(), name));
  for (std::size_t at = 0; (at = text.find(kDirective, at)) != std::string::npos;) {
    const std::size_t first = at + kDirective.size();
    const std::size_t last = text.find('"', first);
    text.replace(at, last + 1 - at, withIncludes(text.substr(first, last - first)));
  }
  return text;
}

void attachShader(GLuint program, std::string_view name, std::string_view defines) {
  const GLuint shader =
      glCreateShader(name.ends_with(".vert") ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
  const std::string text = "#version 330 core\n" + std::string(defines) + "\n" + withIncludes(name);
  const char* source = text.c_str();
  glShaderSource(shader, 1, &source, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);  // It lives on until the program goes.
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled == GL_TRUE) return;
  std::array<char, 2048> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  throw Error(Error::Kind::kDevice,
              "OpenGL cannot compile " + std::string(name) + ": " + log.data());
}

}  // namespace

GLuint create(Kind kind) {
  GLuint id = 0;
  switch (kind) {
    case Kind::kBuffer:
      glGenBuffers(1, &id);
      break;
    case Kind::kTexture:
      glGenTextures(1, &id);
      break;
    case Kind::kVertexArray:
      glGenVertexArrays(1, &id);
      break;
    case Kind::kFramebuffer:
      glGenFramebuffers(1, &id);
      break;
    case Kind::kProgram:
      id = glCreateProgram();
      break;
  }
  return id;
}

void destroy(Kind kind, GLuint id) {
  switch (kind) {
    case Kind::kBuffer:
      return glDeleteBuffers(1, &id);
    case Kind::kTexture:
      return glDeleteTextures(1, &id);
    case Kind::kVertexArray:
      return glDeleteVertexArrays(1, &id);
    case Kind::kFramebuffer:
      return glDeleteFramebuffers(1, &id);
    case Kind::kProgram:
      return glDeleteProgram(id);
  }
}

Program buildProgram(std::initializer_list<std::string_view> files, std::string_view defines) {
  Program program;
  for (std::string_view name : files) attachShader(program, name, defines);
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return program;
  std::array<char, 2048> log{};
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  throw Error(Error::Kind::kDevice, std::string("OpenGL cannot link a program: ") + log.data());
}

void setFilter(GLenum filter) {
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void checkMemory(std::string_view what) {
  if (glGetError() != GL_OUT_OF_MEMORY) return;
  throw Error(Error::Kind::kTooLarge,
              "OpenGL has no memory left for " + std::string(what) + "; try a smaller size");
}

}  // namespace gl
}  // namespace metamarch
