// Draws Dear ImGui's output with OpenGL.
#pragma once

#include <imgui.h>

#include "app/ui/gl.hpp"

namespace metamarch::ui {

ImTextureID textureId(GLuint texture);

class Painter {
 public:
  Painter();

  /// Call it after the context's fonts change, and before the next frame.
  void uploadFonts();

  /// Draws over the bound framebuffer, which has the size of ImGui's display.
  void paint(const ImDrawData& data) const;

 private:
  gl::Program program_;
  gl::VertexArray layout_;
  gl::Buffer vertices_;
  gl::Buffer indices_;
  gl::Texture fonts_;
};

}  // namespace metamarch::ui
