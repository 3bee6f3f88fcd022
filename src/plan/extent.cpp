#include "plan/extent.hpp"

#include <algorithm>
#include <cmath>

#include "plan/curve.hpp"

namespace metamarch {
namespace {

Box about(const Vec3& centre, const Vec3& half) {
  return {difference(centre, half), sum(centre, half)};
}

Box mapped(const Box& box, const Similarity& map) {
  if (isEmpty(box)) return kNoBox;
  Box result{map.position, map.position};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      const double factor = map.turn[i][j] * map.scale;
      result.min[i] += std::min(factor * box.min[j], factor * box.max[j]);
      result.max[i] += std::max(factor * box.min[j], factor * box.max[j]);
    }
  }
  return result;
}

/// `around(pose)` holds the element in that pose, but as if it stood at zero.
template <class Around>
Box swept(const Element& element, const Around& around) {
  const Vec3 swing = absolute(element.motion.amplitude);
  const auto at = [&](double time) {
    const Pose pose = keyedPose(element, time);
    const Box own = around(pose);
    return Box{sum(pose.position, difference(own.min, swing)),
               sum(pose.position, sum(own.max, swing))};
  };
  const std::vector<Keyframe>& keys = element.keys;
  Box box = at(-kFar);
  // Half a turn in so many steps, however it is eased, strays under 2% from where it was seen.
  constexpr int kSteps = 16;
  for (std::size_t i = 1; i < keys.size(); ++i) {
    for (int step = 0; step <= kSteps; ++step) {
      const double time = std::lerp(keys[i - 1].time, keys[i].time, 1.0 * step / kSteps);
      box = united(box, at(step == kSteps ? std::nextafter(time, -kFar) : time));
    }
  }
  if (keys.size() > 1 && !isEmpty(box)) {
    box = united(box, at(kFar));
    const auto turns = [](const Keyframe& key) { return key.rotation.has_value(); };
    if (std::ranges::count_if(keys, turns) > 1) {
      box = grown(box, 0.02 * std::ranges::max(difference(box.max, box.min)));
    }
  }
  if (copiesOf(element) == 1) return box;
  Box all = kNoBox;
  forEachCopy(element, [&](const Similarity& copy) { all = united(all, mapped(box, copy)); });
  return all;
}

Box turnedAndScaled(const Box& box, const Pose& pose) {
  return mapped(box, {matrixOf(pose.rotation), pose.scale[0]});
}

Vec3 halfSizesIn(const Quaternion& turn, const Vec3& scale, const Vec3& extent, double distance) {
  const Matrix rotation = matrixOf(turn);
  Vec3 half{};
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 row{};
    for (int i = 0; i < 3; ++i) row[i] = std::abs(rotation[axis][i] * scale[i]);
    half[axis] = dot(row, extent) + distance * length(row);
  }
  return half;
}

/// How far a plain solid reaches in a direction of its own frame.
double reachOf(const Element& solid, const Vec3& way) {
  const Vec3 half{way[0] * solid.size[0] / 2, way[1] * solid.size[1] / 2,
                  way[2] * solid.size[2] / 2};
  const double flat = std::hypot(way[0], way[2]);
  const double up = way[1] * solid.height / 2;
  switch (solid.shape) {
    case ShapeKind::kEllipsoid:
      return length(half);
    case ShapeKind::kBox:
      return std::abs(half[0]) + std::abs(half[1]) + std::abs(half[2]);
    case ShapeKind::kCylinder:
      return flat * solid.radius + std::abs(up);
    case ShapeKind::kCone:
      return std::max(flat * solid.radius - up, flat * solid.top_radius + up);
    case ShapeKind::kTorus:
      return flat * solid.radius + solid.tube;
    default:
      return solid.radius;
  }
}

Box extentOfCurve(const Element& curve) {
  Box box = kNoBox;
  for (const CurvePiece& piece : piecesOf(curve.points)) {
    for (const auto& [position, r] : piece) box = united(box, about(position, {r, r, r}));
  }
  return box;
}

Box extentOfSolid(const Element& solid) {
  if (solid.shape == ShapeKind::kGroup || solid.shape == ShapeKind::kCurve) {
    const Box own =
        solid.shape == ShapeKind::kGroup ? extentOfSolids(solid.elements) : extentOfCurve(solid);
    return swept(solid, [&](const Pose& pose) { return turnedAndScaled(own, pose); });
  }
  return swept(solid, [&](const Pose& pose) {
    const Matrix rotation = matrixOf(pose.rotation);
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
      box.min[axis] = -pose.scale[0] * reachOf(solid, scaled(rotation[axis], -1));
      box.max[axis] = pose.scale[0] * reachOf(solid, rotation[axis]);
    }
    return box;
  });
}

}  // namespace

bool isEmpty(const Box& box) {
  return !(box.min[0] <= box.max[0] && box.min[1] <= box.max[1] && box.min[2] <= box.max[2]);
}

Box united(const Box& a, const Box& b) {
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    box.min[axis] = std::min(a.min[axis], b.min[axis]);
    box.max[axis] = std::max(a.max[axis], b.max[axis]);
  }
  return box;
}

Box grown(const Box& box, double by) {
  return {difference(box.min, {by, by, by}), sum(box.max, {by, by, by})};
}

Vec3 halfSizesAt(const Element& metaball, double distance) {
  return halfSizesIn(metaball.rotation, metaball.scale, metaball.extent, distance);
}

bool buildsSurface(const Element& metaball, double level) {
  return level == 0 || metaball.strength * level > 0;
}

Box extentOfMetaballs(std::span<const Element> elements, double level,
                      std::optional<double> reach) {
  Box box = kNoBox;
  for (const Element& element : elements) {
    if (element.shape == ShapeKind::kGroup) {
      const Box own = extentOfMetaballs(element.elements, level, reach);
      box = united(box, swept(element, [&](const Pose& at) { return turnedAndScaled(own, at); }));
    } else if (buildsSurface(element, level)) {
      box = united(box, swept(element, [&](const Pose& at) {
                     return about({}, halfSizesIn(at.rotation, at.scale, element.extent,
                                                  reach.value_or(element.radius)));
                   }));
    }
  }
  return box;
}

Box extentOfSolids(std::span<const Element> elements) {
  Box box = kNoBox;
  double swell = 0;  // How far blends may have lowered the field.
  for (const Element& element : elements) {
    if (element.hidden) continue;
    if (element.op == Operation::kAdd) {
      const double rest = element.blend - swell;
      if (rest > 0 && box != kNoBox) swell += rest * (rest / element.blend) / 4;
      box = united(box, extentOfSolid(element));
    } else if (element.op == Operation::kIntersect) {
      const Box other = extentOfSolid(element);
      for (int axis = 0; axis < 3; ++axis) {
        box.min[axis] = std::max(box.min[axis], other.min[axis]);
        box.max[axis] = std::min(box.max[axis], other.max[axis]);
      }
    }
  }
  return grown(box, swell);
}

}  // namespace metamarch
