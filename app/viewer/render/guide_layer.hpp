// Gives shaders/guides.frag what it needs to draw a shot's grid and reference picture.
#pragma once

#include "app/viewer/render/picture_texture.hpp"
#include "app/viewer/render/shot.hpp"

namespace metamarch::viewer {

class GuideLayer {
 public:
  /// Reads the reference picture, unless it is the last one. Throws Error, once for each file.
  void load(const std::filesystem::path& file);
  GLuint texture() const { return picture_.texture(); }

  /// What to build the program with, or nothing if there is nothing to draw.
  std::string definesFor(const Shot& shot) const;
  /// For that program, which must be current.
  void setUniforms(GLuint program, const Shot& shot) const;

 private:
  std::filesystem::path file_;
  PictureTexture picture_;
};

}  // namespace metamarch::viewer
