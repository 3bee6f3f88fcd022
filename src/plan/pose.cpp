#include "plan/pose.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace metamarch {

Vec3 positionAt(const Element& element, double time) {
  Vec3 position = element.position;
  const Motion& motion = element.motion;
  for (int axis = 0; axis < 3; ++axis) {
    if (motion.amplitude[axis] == 0) continue;
    const double angle = 2 * std::numbers::pi * motion.frequency[axis] * time + motion.phase[axis];
    if (std::isfinite(angle)) position[axis] += motion.amplitude[axis] * std::sin(angle);
  }
  return position;
}

bool moves(const Scene& scene) {
  return std::ranges::any_of(scene.elements, [](const Element& element) {
    const auto swings = [&motion = element.motion](int axis) {
      return motion.amplitude[axis] != 0 && motion.frequency[axis] != 0;
    };
    return !element.hidden && (swings(0) || swings(1) || swings(2));
  });
}

Matrix rotationOf(const Element& element) {
  const auto& q = element.rotation;
  const double norm = std::hypot(std::hypot(q[0], q[1]), std::hypot(q[2], q[3]));
  const double x = q[0] / norm;
  const double y = q[1] / norm;
  const double z = q[2] / norm;
  const double w = q[3] / norm;
  return {{{1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)},
           {2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)},
           {2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)}}};
}

Vec3 halfSizesAt(const Element& element, double distance) {
  const Matrix rotation = rotationOf(element);
  Vec3 half{};
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 row{};
    for (int i = 0; i < 3; ++i) row[i] = std::abs(rotation[axis][i] * element.scale[i]);
    half[axis] = dot(row, element.extent) + distance * length(row);
  }
  return half;
}

}  // namespace metamarch
