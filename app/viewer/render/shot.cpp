#include "app/viewer/render/shot.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/color_space.hpp>

namespace metamarch::viewer {
namespace {

glm::dmat4 affine(const glm::dmat3& linear, const glm::dvec3& translation) {
  glm::dmat4 matrix(linear);
  matrix[3] = {translation, 1};
  return matrix;
}

glm::dmat3 keyFrame() {
  const glm::dvec3 z = glm::normalize(glm::dvec3(-0.52, 0.68, 0.56));
  const glm::dvec3 x = glm::normalize(glm::dvec3(z.z, 0, -z.x));
  return glm::transpose(glm::dmat3(x, glm::cross(z, x), z));
}

/// Pixels, by Roberts's R2 sequence, which covers a square evenly after any number of points.
glm::dvec2 jitter(int pass) {
  return 1.2 *
         (glm::fract(0.5 + glm::dvec2(0.7548776662, 0.5698402910) * static_cast<double>(pass)) -
          0.5);
}

/// Lines fade as cells shrink towards a pixel, where they would paint the whole surface black.
float wireOpacity(const Shot& shot, const Grid& grid) {
  const double cell = std::hypot(grid.transform[0][0], grid.transform[1][0], grid.transform[2][0]);
  const double pixel = Projection(shot.camera, {}, shot.size).pixelSize(toGlm(shot.camera.target));
  return std::clamp(0.12 * cell / pixel, 0.25, 0.8);
}

/// The members of FrameUniforms that say how the camera sees.
struct Lens {
  glm::dmat3 origins;
  glm::dmat3 rays;
  glm::dmat4 to_clip;
  double near;
};

Lens lensOf(const Shot& shot, const glm::dmat4& to_studio, int pass) {
  const Camera& camera = shot.camera;
  const glm::dmat3 axes = glm::transpose(camera.heading()) * camera.axes();
  const double distance = camera.distance * glm::length(glm::dvec3(to_studio[0]));
  const glm::dvec2 size(shot.size);
  const glm::dvec2 half_view = kHalfView * size / std::min(size.x, size.y);
  const glm::dvec2 shift = 2.0 * jitter(pass) / size * half_view;
  const glm::dmat3 fan =
      axes * glm::dmat3(half_view.x, 0, 0, 0, half_view.y, 0, shift.x, shift.y, -1);
  const glm::dvec3 none(0);
  if (!camera.orthographic) {
    // The inverse of the rays gives clip x, y and w. Clip z puts the far plane at infinity.
    const glm::dvec3 eye = transformed(to_studio, camera.eye());
    const double near = 0.02 * distance;
    const glm::dmat4 depth(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, -2 * near, 0);
    return {{none, none, eye}, fan, depth * glm::inverse(affine(fan, eye)), near};
  }
  // The rays start on a plane in front of the subject, however near the camera has come.
  constexpr double kStart = 4;
  constexpr double kDepths = 16;  // As kOrthographicDepth in shaders/frame.glsl.
  const glm::dvec3 back = axes[2];
  const glm::dvec3 middle = transformed(to_studio, camera.eye()) + fan[2] * distance;
  const glm::dmat3 origins(fan[0] * distance, fan[1] * distance,
                           middle + back * (kStart - glm::dot(middle, back)));
  const glm::dvec3 half_depth = -back * (kDepths / 2);
  return {origins,
          {none, none, -back},
          glm::inverse(affine({origins[0], origins[1], half_depth}, origins[2] + half_depth)),
          0};
}

}  // namespace

glm::dmat4 studioFromWorld(const Shot& shot) {
  const glm::dmat3 linear = glm::transpose(shot.camera.heading()) / (1.05 * radiusOf(shot.subject));
  return affine(linear, -(linear * centreOf(shot.subject)));
}

FrameUniforms frameUniforms(const Shot& shot, const MeshInfo& mesh, int pass) {
  // Large coordinates cancel here, in double precision, before anything is rounded to float.
  const glm::dmat4 to_studio = studioFromWorld(shot);
  const double scale = glm::length(glm::dvec3(to_studio[0]));
  const Lens lens = lensOf(shot, to_studio, pass);
  const glm::dvec4 section = shot.section * glm::inverse(to_studio);
  const bool cut = glm::dvec3(section) != glm::dvec3(0);
  const Color backdrop = shot.look.backdrop;
  return {
      .model = to_studio * affine(glm::dmat3(1), toGlm(mesh.origin)),
      .camera = lens.to_clip,
      .origins = glm::dmat4(lens.origins),
      .rays = glm::dmat4(lens.rays),
      .key_frame = glm::dmat4(keyFrame()),
      .backdrop = {glm::convertSRGBToLinear(glm::vec3(backdrop.r, backdrop.g, backdrop.b) / 255.0F),
                   !shot.transparent},
      .section = cut ? section * scale : section,
      .near = static_cast<float>(lens.near),
      .floor = static_cast<float>(transformed(to_studio, toGlm(shot.subject.min)).y),
      .ground = static_cast<float>(shot.look.ground),
      .seed = static_cast<float>(glm::fract(0.618034 * pass)),
      .wire = wireOpacity(shot, mesh.grid),
      .crease = static_cast<float>(shot.creased ? mesh.grid.transform[0][0] * scale : 0)};
}

}  // namespace metamarch::viewer
