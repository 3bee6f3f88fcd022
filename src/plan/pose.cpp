#include "plan/pose.hpp"

#include <algorithm>
#include <numeric>

#include "core/color.hpp"
#include "core/scalar.hpp"

namespace metamarch {
namespace {

double eased(Ease ease, double share) {
  switch (ease) {
    case Ease::kSmooth:
      return share * share * (3 - 2 * share);
    case Ease::kIn:
      return share * share;
    case Ease::kOut:
      return share * (2 - share);
    default:
      return share;
  }
}

Quaternion unitOf(const Quaternion& q) {
  const double norm = std::hypot(std::hypot(q[0], q[1]), std::hypot(q[2], q[3]));
  return {q[0] / norm, q[1] / norm, q[2] / norm, q[3] / norm};
}

Vec3 between(const Vec3& from, const Vec3& to, double share) {
  return {std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share),
          std::lerp(from[2], to[2], share)};
}

/// At an even pace, and the shorter way round.
Quaternion between(const Quaternion& start, const Quaternion& end, double share) {
  Quaternion from = unitOf(start);
  const Quaternion to = unitOf(end);
  const double cosine = std::inner_product(from.begin(), from.end(), to.begin(), 0.0);
  const double angle = std::acos(std::min(std::abs(cosine), 1.0));
  if (angle == 0) return from;
  const double weight = std::copysign(std::sin(share * angle), cosine);
  for (int i = 0; i < 4; ++i) from[i] = from[i] * std::sin((1 - share) * angle) + to[i] * weight;
  return unitOf(from);
}

/// In linear light.
Color between(Color from, Color to, double share) {
  const auto channel = [share](std::uint8_t a, std::uint8_t b) {
    return static_cast<std::uint8_t>(scalar::srgbChannel(
        std::lerp(linearChannel(a), linearChannel(b), static_cast<float>(share))));
  };
  return {channel(from.r, to.r), channel(from.g, to.g), channel(from.b, to.b)};
}

/// Sets `target` if any key has the property.
template <class Value, class Target>
void follow(std::span<const Keyframe> keys, std::optional<Value> Keyframe::*property, double time,
            Target& target) {
  const auto has = [property](const Keyframe& key) { return (key.*property).has_value(); };
  const auto later = std::ranges::upper_bound(keys, time, {}, &Keyframe::time);
  const auto next = std::find_if(later, keys.end(), has);
  const auto last = std::find_if(std::make_reverse_iterator(later), keys.rend(), has);
  if (last != keys.rend() && next != keys.end()) {
    const double share = (time - last->time) / (next->time - last->time);
    target = between(*(*last.*property), *(*next.*property), eased(last->ease, share));
  } else if (last != keys.rend()) {
    target = *(*last.*property);
  } else if (next != keys.end()) {
    target = *(*next.*property);
  }
}

Vec3 swung(Vec3 position, const Motion& motion, double time) {
  for (int axis = 0; axis < 3; ++axis) {
    if (motion.amplitude[axis] == 0) continue;
    const double angle = 2 * std::numbers::pi * motion.frequency[axis] * time + motion.phase[axis];
    if (std::isfinite(angle)) position[axis] += motion.amplitude[axis] * std::sin(angle);
  }
  return position;
}

}  // namespace

Pose keyedPose(const Element& element, double time) {
  Pose pose{element.position, element.rotation, element.scale, element.color};
  if (element.keys.empty()) return pose;
  follow(element.keys, &Keyframe::position, time, pose.position);
  follow(element.keys, &Keyframe::rotation, time, pose.rotation);
  follow(element.keys, &Keyframe::scale, time, pose.scale);
  follow(element.keys, &Keyframe::color, time, pose.color);
  return pose;
}

Pose poseAt(const Element& element, double time) {
  Pose pose = keyedPose(element, time);
  pose.position = swung(pose.position, element.motion, time);
  return pose;
}

Vec3 positionAt(const Element& element, double time) {
  Vec3 position = element.position;
  follow(element.keys, &Keyframe::position, time, position);
  return swung(position, element.motion, time);
}

bool moves(const Element& element) {
  const auto swings = [&motion = element.motion](int axis) {
    return motion.amplitude[axis] != 0 && motion.frequency[axis] != 0;
  };
  return !element.hidden &&
         (swings(0) || swings(1) || swings(2) || element.keys.size() > 1 ||
          std::ranges::any_of(element.elements, [](const Element& own) { return moves(own); }));
}

bool moves(const Scene& scene) {
  return std::ranges::any_of(scene.elements, [](const Element& own) { return moves(own); });
}

double loopedTime(const Scene& scene, double time) {
  if (!scene.duration) return time;
  const double rest = std::fmod(time, *scene.duration);
  return rest < 0 ? rest + *scene.duration : rest;
}

Matrix matrixOf(const Quaternion& rotation) {
  const auto [x, y, z, w] = unitOf(rotation);
  return {{{1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)},
           {2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)},
           {2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)}}};
}

/// Each row below is the quaternion times one of its own parts. The largest is the best
/// conditioned.
Quaternion quaternionOf(const Matrix& rotation) {
  const auto& [a, b, c] = rotation;
  const std::array<Quaternion, 4> rows{
      {{1 + a[0] - b[1] - c[2], a[1] + b[0], a[2] + c[0], c[1] - b[2]},
       {a[1] + b[0], 1 - a[0] + b[1] - c[2], b[2] + c[1], a[2] - c[0]},
       {a[2] + c[0], b[2] + c[1], 1 - a[0] - b[1] + c[2], b[0] - a[1]},
       {c[1] - b[2], a[2] - c[0], b[0] - a[1], 1 + a[0] + b[1] + c[2]}}};
  int best = 0;
  for (int i = 1; i < 4; ++i) best = rows[i][i] > rows[best][best] ? i : best;
  return unitOf(rows[best]);
}

int copiesOf(const Element& element) {
  return element.hidden ? 0 : element.repeat.count << std::ranges::count(element.mirror, true);
}

}  // namespace metamarch
