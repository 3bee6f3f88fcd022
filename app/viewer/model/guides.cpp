#include "app/viewer/model/guides.hpp"

#include <cmath>

namespace metamarch::viewer {

Section sectionAcross(const Box& box, int axis) {
  const double side = box.max[axis] - box.min[axis];
  const double middle = centreOf(box)[axis];
  return {axis, std::abs(middle) < side / 4 ? 0 : tidy(middle, side / 20)};
}

GridGuide gridFor(const Camera& camera, glm::dvec2 size, double least_pixels) {
  const double least = least_pixels * Projection(camera, {}, size).pixelSize(toGlm(camera.target));
  const double decade = std::pow(10.0, std::floor(std::log10(least)));
  const double times = least > 5 * decade ? 10 : least > 2 * decade ? 5 : least > decade ? 2 : 1;
  GridGuide grid{times * decade, camera.z_up ? 2 : 1};
  for (int axis = 0; camera.orthographic && axis < 3; ++axis) {
    if (std::abs(camera.axes()[2][axis]) > 0.999) grid.normal = axis;
  }
  return grid;
}

}  // namespace metamarch::viewer
