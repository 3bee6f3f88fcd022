// All that can be dragged on the selection: the gizmo, a shape's own sizes, and a curve's points.
#pragma once

#include <functional>

#include "app/viewer/model/picking.hpp"
#include "app/viewer/panels/gizmo.hpp"

namespace metamarch::viewer {

/// Edits the document for where the mouse is now, as if the drag had gone straight there. `grid` is
/// the step to snap to, or 0. It returns the amount, in words.
using Drag = std::function<std::string(Document&, glm::dvec2 mouse, double grid)>;

/// Made anew for each frame.
class Handles {
 public:
  Handles(const Document& document, Tool tool, const Projection& projection);

  /// Highlights the one at this pixel.
  void draw(std::optional<glm::dvec2> mouse) const;

  /// Empty if there is no handle at this pixel.
  Drag grab(Document& document, glm::dvec2 mouse) const;
  /// Moves the selection with the mouse, by a point of its surface.
  Drag grabBody(const Document& document, glm::dvec2 mouse, const Hit& hit) const;

 private:
  /// A handle that is a single point on the screen.
  struct Dot {
    enum class Kind { kSize, kRounding, kPoint, kChosenPoint, kNewPoint };
    Kind kind;
    std::string name;
    glm::dvec2 pixel;
    std::function<Drag(Document&, glm::dvec2 mouse)> grab;
  };

  void addSizes(const Scene& scene, const Element& shape, const glm::dmat4& frame);
  void addPoints(const Element& curve, const glm::dmat4& frame, int chosen);
  const Dot* dotAt(glm::dvec2 mouse) const;

  Projection projection_;
  std::optional<Gizmo> gizmo_;
  std::vector<Dot> dots_;
};

}  // namespace metamarch::viewer
