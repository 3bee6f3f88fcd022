// Where an element and its copies are at a time.
#pragma once

#include <cmath>
#include <numbers>

#include "base/matrix.hpp"
#include "metamarch/source.hpp"

namespace metamarch {

/// What time can change in an element.
struct Pose {
  Vec3 position;
  Quaternion rotation;
  Vec3 scale;
  std::optional<Color> color;
};

/// By its keys alone, and with its motion too.
Pose keyedPose(const Element& element, double time);
Pose poseAt(const Element& element, double time);

/// Whether time changes the element or any of its members.
bool moves(const Element& element);

/// The time within the scene's loop.
double loopedTime(const Scene& scene, double time);

Matrix matrixOf(const Quaternion& rotation);

/// The matrix must be a rotation, and not a mirror.
Quaternion quaternionOf(const Matrix& rotation);

/// A map that keeps shapes: a point p goes to position + scale * turn * p.
struct Similarity {
  Matrix turn{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  ///< Orthonormal. It may mirror.
  double scale = 1;
  Vec3 position{};

  /// From the frame of a solid or a group to its parent's.
  static Similarity of(const Pose& pose) {
    return {matrixOf(pose.rotation), pose.scale[0], pose.position};
  }

  Vec3 operator()(const Vec3& point) const {
    return sum(position, scaled(product(turn, point), scale));
  }

  /// First `inner`, and then this.
  Similarity operator*(const Similarity& inner) const {
    return {product(turn, inner.turn), scale * inner.scale, (*this)(inner.position)};
  }
};

/// Calls `visitor` with the signs of its parent's axes for the element and each of its mirror
/// images. A hidden element has none.
template <class Visitor>
void forEachImage(const Element& element, Visitor&& visitor) {
  if (element.hidden) return;
  const int mirrors =
      (element.mirror[0] ? 1 : 0) | (element.mirror[1] ? 2 : 0) | (element.mirror[2] ? 4 : 0);
  for (int image = 0; image <= mirrors; ++image) {
    if ((image & ~mirrors) != 0) continue;
    visitor(Vec3{(image & 1) != 0 ? -1.0 : 1.0, (image & 2) != 0 ? -1.0 : 1.0,
                 (image & 4) != 0 ? -1.0 : 1.0});
  }
}

/// Calls `visitor` with what takes the element to each of its repeats and their mirror images, in
/// its parent's frame.
template <class Visitor>
void forEachCopy(const Element& element, Visitor&& visitor) {
  const Repeat& repeat = element.repeat;
  forEachImage(element, [&](const Vec3& signs) {
    const Similarity mirror{{{{signs[0], 0, 0}, {0, signs[1], 0}, {0, 0, signs[2]}}}};
    visitor(mirror);
    for (int i = 1; i < repeat.count; ++i) {
      const double half = std::fmod(repeat.turn, 360) * i * std::numbers::pi / 360;
      visitor(mirror * Similarity{matrixOf({0, std::sin(half), 0, std::cos(half)}), 1,
                                  scaled(repeat.offset, i)});
    }
  });
}

/// The element and its copies.
int copiesOf(const Element& element);

}  // namespace metamarch
