// Everything but the mesh that decides a picture, and the form in which the shaders get it.
#pragma once

#include "app/viewer/model/look.hpp"
#include "metamarch/mesher.hpp"

namespace metamarch::viewer {

struct Shot {
  Camera camera;
  Look look;
  Box subject{{-1, -1, -1}, {1, 1, 1}};  ///< The lights aim at it and the ground lies under it.
  glm::ivec2 size{1};
  Quality quality = Quality::kGood;
  bool transparent = false;
  bool closed = true;              ///< Whether the mesh is, so that its back faces can be skipped.
  bool creased = false;            ///< Whether it has sharp edges, which smooth shading would blur.
  glm::dvec4 section{0, 0, 0, 1};  ///< Document::sectionPlane.
  std::optional<GridGuide> grid{};
  std::optional<Reference> reference{};
  bool operator==(const Shot&) const = default;
};

/// The block Frame of shaders/frame.glsl, which describes the members.
struct FrameUniforms {
  glm::mat4 model;
  glm::mat4 camera;
  glm::mat4 origins;
  glm::mat4 rays;
  glm::mat4 key_frame;
  glm::vec4 backdrop;
  glm::vec4 section;
  float near;
  float floor;
  float ground;
  float seed;
  float wire;
  float crease;
  glm::vec2 padding{};
};

/// To the space that shaders/frame.glsl describes.
glm::dmat4 studioFromWorld(const Shot& shot);

/// Each pass after the first shifts the picture by a different fraction of a pixel.
FrameUniforms frameUniforms(const Shot& shot, const MeshInfo& mesh, int pass);

}  // namespace metamarch::viewer
