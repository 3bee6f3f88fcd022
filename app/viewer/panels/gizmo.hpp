// The handles that move, rotate and resize the selected element in the view.
#pragma once

#include <imgui.h>

#include <optional>
#include <vector>

#include "app/viewer/studio.hpp"

namespace metamarch::viewer {

inline ImVec2 toImGui(const glm::dvec2& pixel) {
  return {static_cast<float>(pixel.x), static_cast<float>(pixel.y)};
}

/// Made anew for each frame, or kept from the start of a drag to its end.
class Gizmo {
 public:
  /// Handles 0, 1 and 2 belong to the axes. This one acts in the plane of the screen.
  static constexpr int kFreeHandle = 3;

  Gizmo(const Scene& scene, const Element& element, double time, Tool tool,
        const Projection& projection);

  std::optional<int> handleAt(glm::dvec2 mouse) const;
  void draw(std::optional<int> highlighted) const;

  /// The element as it becomes when a handle is dragged from one pixel to another. When it
  /// is moved by one of its mirror images, it is that `image` which follows the mouse.
  Element dragged(int handle, glm::dvec2 from, glm::dvec2 to, bool snap,
                  const glm::dvec3& image) const;

 private:
  /// The handle as a line on the screen, which is empty if it cannot be seen.
  std::vector<glm::dvec2> path(int handle) const;
  std::vector<glm::dvec2> ring(int handle) const;
  glm::dvec3 axis(int handle) const;
  /// How far along an axis from the centre the point nearest the mouse's ray lies.
  double along(int handle, glm::dvec2 mouse) const;

  glm::dvec3 movement(int handle, glm::dvec2 from, glm::dvec2 to) const;
  double angle(int handle, glm::dvec2 from, glm::dvec2 to) const;
  Element resized(int handle, glm::dvec2 from, glm::dvec2 to) const;

  Element element_;
  double surface_radius_;
  Tool tool_;
  Projection projection_;
  glm::dvec3 centre_;
  std::optional<glm::dvec2> on_screen_;
  double pixel_;  ///< Its world length at the centre.
};

}  // namespace metamarch::viewer
