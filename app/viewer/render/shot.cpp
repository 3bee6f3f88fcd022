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

}  // namespace

FrameUniforms frameUniforms(const Shot& shot, const MeshInfo& mesh, int pass) {
  // Large coordinates cancel here, in double precision, before anything is rounded to float.
  const double scale = 1 / (1.05 * radiusOf(shot.subject));
  const glm::dmat3 turn = glm::transpose(shot.camera.heading());
  const auto to_studio = [&](const glm::dvec3& p) {
    return turn * (p - centreOf(shot.subject)) * scale;
  };
  const glm::dvec3 eye = to_studio(shot.camera.eye());
  const glm::dmat3 axes = turn * shot.camera.axes();

  const glm::dvec2 size(shot.size);
  const glm::dvec2 half_view = kHalfView * size / std::min(size.x, size.y);
  const glm::dvec2 shift = 2.0 * jitter(pass) / size;
  const glm::dmat3 rays = axes * glm::dmat3(half_view.x, 0, 0, 0, half_view.y, 0,
                                            shift.x * half_view.x, shift.y * half_view.y, -1);
  // The inverse of the rays gives clip x, y and w. Clip z puts the far plane at infinity.
  const double near = 0.02 * shot.camera.distance * scale;
  const glm::dmat4 depth(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, -2 * near, 0);
  const glm::dmat3 unproject = glm::inverse(rays);

  const Color backdrop = shot.look.backdrop;
  return {
      .model = affine(turn * scale, to_studio(toGlm(mesh.origin))),
      .camera = depth * affine(unproject, -(unproject * eye)),
      .rays = glm::dmat4(rays),
      .key_frame = glm::dmat4(keyFrame()),
      .backdrop = {glm::convertSRGBToLinear(glm::vec3(backdrop.r, backdrop.g, backdrop.b) / 255.0F),
                   !shot.transparent},
      .eye = eye,
      .near = static_cast<float>(near),
      .floor = static_cast<float>(to_studio(toGlm(shot.subject.min)).y),
      .ground = static_cast<float>(shot.look.ground),
      .seed = static_cast<float>(glm::fract(0.618034 * pass)),
      .wire = wireOpacity(shot, mesh.grid)};
}

}  // namespace metamarch::viewer
