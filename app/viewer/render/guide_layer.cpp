#include "app/viewer/render/guide_layer.hpp"

#include <array>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <utility>

namespace metamarch::viewer {
namespace {

constexpr std::array<glm::vec3, 3> kAxisColors{
    {{1, 0.36, 0.42}, {0.44, 0.86, 0.44}, {0.36, 0.62, 1}}};

void setMatrix(GLuint program, const char* name, const glm::mat4& matrix) {
  glUniformMatrix4fv(glGetUniformLocation(program, name), 1, GL_FALSE, glm::value_ptr(matrix));
}

void setGrid(GLuint program, const Shot& shot, const GridGuide& grid) {
  const int across = (grid.normal + 1) % 3;
  const int along = (grid.normal + 2) % 3;
  const glm::dmat3 unit(1);
  const glm::dmat4 to_steps(
      glm::transpose(glm::dmat3(unit[across], unit[along], unit[grid.normal])) / grid.step);
  setMatrix(program, "u_grid", to_steps * glm::inverse(studioFromWorld(shot)));
  // One that faces the camera is graph paper, and fills the picture.
  const bool faced =
      shot.camera.orthographic && std::abs(shot.camera.axes()[2][grid.normal]) > 0.999;
  const glm::dvec3 middle = transformed(to_steps, toGlm(shot.camera.target));
  glUniform3f(glGetUniformLocation(program, "u_grid_middle"), middle.x, middle.y,
              (faced ? 100 : 0.55) * shot.camera.distance / grid.step);
  glUniform1f(glGetUniformLocation(program, "u_grid_through"), faced ? 0.6F : 0);
  const std::array colors{kAxisColors[across], kAxisColors[along]};
  glUniform3fv(glGetUniformLocation(program, "u_axis_colors"), 2, glm::value_ptr(colors[0]));
}

void setReference(GLuint program, const Shot& shot, const Reference& reference, glm::dvec2 pixels) {
  const Camera facing{.yaw = reference.yaw, .pitch = reference.pitch, .z_up = shot.camera.z_up};
  glm::dmat4 to_world =
      glm::translate(glm::dmat4(1), toGlm(reference.centre)) * glm::dmat4(facing.axes());
  to_world = glm::rotate(to_world, glm::radians(reference.turn), {0, 0, 1});
  to_world = glm::scale(to_world, reference.height * glm::dvec3(pixels.x / pixels.y, -1, 1));
  to_world = glm::translate(to_world, {-0.5, -0.5, 0});
  setMatrix(program, "u_reference", glm::inverse(studioFromWorld(shot) * to_world));
  glUniform1f(glGetUniformLocation(program, "u_opacity"), reference.opacity);
}

}  // namespace

void GuideLayer::load(const std::filesystem::path& file) {
  if (std::exchange(file_, file) != file && !file.empty()) picture_.load(file);
}

std::string GuideLayer::definesFor(const Shot& shot) const {
  return std::string(shot.grid ? "#define GRID\n" : "") +
         (shot.reference && picture_.size().x > 0 ? "#define REFERENCE\n" : "");
}

void GuideLayer::setUniforms(GLuint program, const Shot& shot) const {
  if (shot.grid) setGrid(program, shot, *shot.grid);
  if (shot.reference && picture_.size().x > 0)
    setReference(program, shot, *shot.reference, picture_.size());
}

}  // namespace metamarch::viewer
