// The arrows and rings that move, rotate and scale the selection as a whole.
#pragma once

#include <optional>
#include <vector>

#include "app/viewer/studio.hpp"

namespace metamarch::viewer {

/// Made anew for each frame, or kept from the start of a drag to its end.
class Gizmo {
 public:
  /// Handles 0, 1 and 2 belong to the world's axes. This one acts in the plane of the screen.
  static constexpr int kFreeHandle = 3;

  Gizmo(const glm::dvec3& centre, Tool tool, const Projection& projection);

  std::optional<int> handleAt(glm::dvec2 mouse) const;
  void draw(std::optional<int> highlighted) const;

  struct Change {
    glm::dmat4 map{1};    ///< In the world.
    std::string words{};  ///< Such as "15°".
  };

  /// What dragging a handle from one pixel to another does. A move snaps the centre to multiples of
  /// `grid`, unless that is 0. When a mirror image or a repeat is dragged, it is that which follows
  /// the mouse, and `to_original` turns its movement into the original's.
  Change dragged(int handle, glm::dvec2 from, glm::dvec2 to, double grid,
                 const glm::dmat3& to_original = glm::dmat3(1)) const;

 private:
  /// The handle as a line on the screen, which is empty if it cannot be seen.
  std::vector<glm::dvec2> path(int handle) const;
  std::vector<glm::dvec2> ring(int handle) const;
  glm::dvec3 axis(int handle) const;

  glm::dvec3 movement(int handle, glm::dvec2 from, glm::dvec2 to) const;
  double angle(int handle, glm::dvec2 from, glm::dvec2 to) const;

  Tool tool_;
  Projection projection_;
  glm::dvec3 centre_;
  std::optional<glm::dvec2> on_screen_;
  double pixel_;  ///< Its world length at the centre.
};

}  // namespace metamarch::viewer
