// A camera that orbits a point.
#pragma once

#include <optional>

#include "app/viewer/model/maths.hpp"

namespace metamarch::viewer {

/// The tangent of half the angle of view, across the picture's shorter side.
inline constexpr double kHalfView = 0.27;

struct Camera {
  Vec3 target{};
  double distance = 5;
  double yaw = 25;    ///< Degrees about the up axis. At 0 the camera stands on the side of +z.
  double pitch = 16;  ///< Degrees above the horizon.
  bool z_up = false;  ///< Stands the subject on its xy plane, as scans and printers do.
  /// With no perspective. Everything is then as large as it would be at the target's distance.
  bool orthographic = false;
  bool operator==(const Camera&) const = default;

  /// Columns: right, up and back in world coordinates, were the camera level.
  glm::dmat3 heading() const;
  /// The same, turned to the nearest axes of the world.
  glm::dmat3 squareHeading() const;
  /// Columns: right, up and back in world coordinates.
  glm::dmat3 axes() const;
  glm::dvec3 eye() const;

  void orbit(double yaw_degrees, double pitch_degrees);
  /// Looks at the box from the same direction, so that it fills a picture of this size.
  void frame(const Box& box, glm::dvec2 size);
};

/// A camera's picture, as a rectangle of pixels with y down.
class Projection {
 public:
  Projection(const Camera& camera, glm::dvec2 corner, glm::dvec2 size);

  /// Nothing for a point behind the camera.
  std::optional<glm::dvec2> toScreen(const glm::dvec3& point) const;
  Ray rayThrough(glm::dvec2 pixel) const;
  /// The unit vector along which a point is seen.
  glm::dvec3 sightTo(const glm::dvec3& point) const;
  /// How far along a line its point nearest to a pixel's ray lies.
  double along(const Ray& line, glm::dvec2 pixel) const;
  /// The world length of one pixel at a point's depth.
  double pixelSize(const glm::dvec3& point) const;
  const glm::dmat3& axes() const { return axes_; }

 private:
  glm::dmat3 axes_;
  glm::dvec3 eye_;
  glm::dvec2 centre_;
  double focal_length_;                ///< Pixels.
  std::optional<double> fixed_depth_;  ///< Where there is no perspective.
};

}  // namespace metamarch::viewer
