#include "app/viewer/model/placing.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include "app/viewer/model/keys.hpp"

namespace metamarch::viewer {
namespace {

constexpr double kNoise = 1e-9;

/// A similarity that does not mirror, taken apart.
struct MapParts {
  explicit MapParts(const glm::dmat4& whole)
      : map(whole),
        factor(roundToDigits(glm::length(glm::dvec3(whole[0])), 12)),
        turn(glm::normalize(glm::quat_cast(glm::dmat3(whole) / factor))) {}

  double length(double value) const {
    return factor == 1 ? value : roundToDigits(value * factor, 12);
  }

  Vec3 lengths(const Vec3& values) const {
    return {length(values[0]), length(values[1]), length(values[2])};
  }

  /// `w` is 1 for a point and 0 for an offset. What the map leaves alone keeps all its digits.
  Vec3 vector(const Vec3& value, double w) const {
    const glm::dvec3 from = toGlm(value);
    const glm::dvec3 to(map * glm::dvec4(from, w));
    const double noise = kNoise * (glm::length(from) + glm::length(to));
    return toVec3(glm::mix(tidy(to, noise), from,
                           glm::lessThanEqual(glm::abs(to - from), glm::dvec3(noise))));
  }

  Quaternion rotation(const Quaternion& value) const {
    return std::abs(turn.w) > 1 - 1e-14 ? value : toQuaternion(turn * toGlm(value));
  }

  glm::dmat4 map;
  double factor;
  glm::dquat turn;
};

/// Makes an element its own mirror image in the plane x = 0. Every shape but a curve is symmetric,
/// so only its place changes.
void reflect(Element& element) {
  const auto flip = [](double& value) { value = 0 - value; };
  const auto flip_rotation = [&](Quaternion& rotation) {
    flip(rotation[1]);
    flip(rotation[2]);
  };
  flip(element.position[0]);
  flip_rotation(element.rotation);
  flip(element.motion.amplitude[0]);
  flip(element.repeat.offset[0]);
  flip(element.repeat.turn);
  for (Keyframe& key : element.keys) {
    if (key.position) flip((*key.position)[0]);
    if (key.rotation) flip_rotation(*key.rotation);
  }
  for (CurvePoint& point : element.points) flip(point.position[0]);
  std::ranges::for_each(element.elements, reflect);
}

/// A swing has a rate for each axis, so each goes to the axis that is nearest to where it is
/// turned.
Motion turnedMotion(const Motion& motion, const MapParts& parts) {
  Motion turned = motion;
  const glm::dmat3 back = glm::transpose(glm::mat3_cast(parts.turn));
  for (int to = 0; to < 3; ++to) {
    const Vec3 shares = toVec3(glm::abs(back[to]));
    const int from = std::ranges::max_element(shares) - shares.begin();
    turned.amplitude[to] = parts.length(motion.amplitude[from]) * glm::sign(back[to][from]) + 0.0;
    turned.frequency[to] = motion.frequency[from];
    turned.phase[to] = motion.phase[from];
  }
  return turned;
}

/// Whether the element's mirror planes and its axis of repeating are the same after the map.
bool keepsCopies(const Element& element, const glm::dmat4& map) {
  const double noise = 1e-6 * glm::length(glm::dvec3(map[0]));
  const auto keeps_axis = [&](int axis) {
    return std::hypot(map[axis][(axis + 1) % 3], map[axis][(axis + 2) % 3]) < noise;
  };
  const auto stays = [&](int axis) { return std::abs(map[3][axis]) < noise; };
  for (int axis = 0; axis < 3; ++axis) {
    if (element.mirror[axis] && !(keeps_axis(axis) && stays(axis))) return false;
  }
  return element.repeat.count == 1 || element.repeat.turn == 0 ||
         (keeps_axis(1) && map[1][1] > 0 && stays(0) && stays(2));
}

}  // namespace

Quaternion toQuaternion(const glm::dquat& rotation) {
  constexpr double kStep = 1e-9;
  return {tidy(rotation.x, kStep), tidy(rotation.y, kStep), tidy(rotation.z, kStep),
          tidy(rotation.w, kStep)};
}

void resize(Element& shape, double factor) {
  if (factor == 1) return;
  const auto scale = [factor](double& length) { length = roundToDigits(length * factor, 12); };
  for (double* length : {&shape.round, &shape.top_radius, &shape.shell}) scale(*length);
  std::ranges::for_each(shape.extent, scale);
  for (auto& [position, radius] : shape.points) {
    std::ranges::for_each(position, scale);
    scale(radius);
  }
  using enum ShapeKind;
  if (shape.shape == kBox || shape.shape == kEllipsoid) {
    std::ranges::for_each(shape.size, scale);
  } else if (shape.shape != kCurve) {
    scale(shape.radius);
  }
  if (shape.shape == kCylinder || shape.shape == kCone) scale(shape.height);
  if (shape.shape == kTorus) scale(shape.tube);
}

void shift(Element& element, const glm::dvec3& by) {
  const MapParts parts(glm::translate(glm::dmat4(1), by));
  element.position = parts.vector(element.position, 1);
  for (Keyframe& key : element.keys) {
    if (key.position) key.position = parts.vector(*key.position, 1);
  }
}

void transformPose(Element& element, double time, const glm::dmat4& map) {
  Pose pose = keyedPose(element, time);
  // It is the element as it has swung that goes where the map takes it.
  const glm::dvec3 swing = toGlm(positionAt(element, time)) - toGlm(pose.position);
  glm::dmat4 resting = map;
  resting[3] += glm::dvec4(glm::dmat3(map) * swing - swing, 0);
  const MapParts parts(resting);
  pose.position = parts.vector(pose.position, 1);
  pose.rotation = parts.rotation(pose.rotation);
  if (element.shape == ShapeKind::kGroup || !element.keys.empty()) {
    pose.scale = parts.lengths(pose.scale);
  } else {
    resize(element, parts.factor);
    element.blend = parts.length(element.blend);
    element.repeat.offset = parts.lengths(element.repeat.offset);
  }
  setPose(element, time, pose);
}

Element mapped(Element element, glm::dmat4 map) {
  if (glm::determinant(map) < 0) {
    reflect(element);
    map[0] = -map[0];
  }
  const MapParts parts(map);
  const bool group = element.shape == ShapeKind::kGroup;
  if (group) {
    element.scale = parts.lengths(element.scale);
  } else {
    resize(element, parts.factor);
  }
  element.position = parts.vector(element.position, 1);
  element.rotation = parts.rotation(element.rotation);
  element.blend = parts.length(element.blend);
  element.repeat.offset = parts.vector(element.repeat.offset, 0);
  element.motion = turnedMotion(element.motion, parts);
  for (Keyframe& key : element.keys) {
    if (key.position) key.position = parts.vector(*key.position, 1);
    if (key.rotation) key.rotation = parts.rotation(*key.rotation);
    if (key.scale && group) key.scale = parts.lengths(*key.scale);
  }
  return element;
}

Element carried(const Element& element, const glm::dmat4& map) {
  if (keepsCopies(element, map)) return mapped(element, map);
  Element group{.name = element.name,
                .shape = ShapeKind::kGroup,
                .op = element.op,
                .blend = element.blend,
                .elements = {element}};
  group.elements[0].op = Operation::kAdd;
  return mapped(group, map);
}

std::vector<Element> carriedLoose(const Element& element, const glm::dmat4& map) {
  if (keepsCopies(element, map)) return {mapped(element, map)};
  Element shown = element;
  shown.hidden = false;
  Element single = element;
  single.mirror = {};
  single.repeat = {};
  std::vector<Element> copies;
  forEachCopy(shown,
              [&](const Similarity& copy) { copies.push_back(mapped(single, map * toGlm(copy))); });
  return copies;
}

}  // namespace metamarch::viewer
