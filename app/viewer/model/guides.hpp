// Aids to modelling: a picture to trace, a section and a grid. None changes the mesh.
#pragma once

#include <filesystem>

#include "app/viewer/model/camera.hpp"

namespace metamarch::viewer {

/// A picture that stands in the world.
struct Reference {
  std::filesystem::path file;
  Vec3 centre{};
  double height = 1;
  double yaw = 0;  ///< With `pitch`, the way it faces: as for a camera that sees it straight on.
  double pitch = 0;
  double turn = 0;  ///< Degrees anticlockwise.
  double opacity = 0.6;
  bool operator==(const Reference&) const = default;
};

/// Leaves out of the view all that is on the camera's side of a plane.
struct Section {
  int axis = 2;
  double at = 0;
};

/// Through the origin if that is well within the box, or else through its middle.
Section sectionAcross(const Box& box, int axis);

/// The grid's plane goes through the origin.
struct GridGuide {
  double step = 1;  ///< Between its lines: 1, 2 or 5 times a power of ten.
  int normal = 1;   ///< An axis.
  bool operator==(const GridGuide&) const = default;
};

/// The ground, or the plane that an orthographic camera faces. Its lines are at least
/// `least_pixels` apart, in a picture of this size.
GridGuide gridFor(const Camera& camera, glm::dvec2 size, double least_pixels);

}  // namespace metamarch::viewer
