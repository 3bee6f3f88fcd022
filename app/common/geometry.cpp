#include "app/common/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace metamarch {

Vec3 centreAt(const Element& element, double time) {
  const Motion& motion = element.motion;
  Vec3 centre = element.position;
  for (int axis = 0; axis < 3; ++axis) {
    const double angle = 2 * std::numbers::pi * motion.frequency[axis] * time + motion.phase[axis];
    if (std::isfinite(angle)) centre[axis] += motion.amplitude[axis] * std::sin(angle);
  }
  return centre;
}

bool moves(const Scene& scene) {
  return std::ranges::any_of(scene.elements, [](const Element& element) {
    const auto swings = [&motion = element.motion](int axis) {
      return motion.amplitude[axis] != 0 && motion.frequency[axis] != 0;
    };
    return !element.hidden && (swings(0) || swings(1) || swings(2));
  });
}

std::array<Vec3, 8> cornersOf(const Grid& grid) {
  std::array<Vec3, 8> corners{};
  for (int corner = 0; corner < 8; ++corner) {
    for (int row = 0; row < 3; ++row) {
      double& sum = corners[corner][row] = grid.transform[row][3];
      for (int axis = 0; axis < 3; ++axis) {
        sum += grid.transform[row][axis] * (corner >> axis & 1) * (grid.dims[axis] - 1);
      }
    }
  }
  return corners;
}

}  // namespace metamarch
