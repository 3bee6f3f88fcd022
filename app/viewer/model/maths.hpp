// Bridges between the library's plain arrays and GLM.
#pragma once

#include <cmath>
#include <glm/glm.hpp>

#include "base/text.hpp"
#include "metamarch/mesher.hpp"

namespace metamarch::viewer {

inline glm::dvec3 toGlm(const Vec3& v) {
  return {v[0], v[1], v[2]};
}

inline Vec3 toVec3(const glm::dvec3& v) {
  return {v.x, v.y, v.z};
}

inline glm::dvec3 centreOf(const Box& box) {
  return (toGlm(box.min) + toGlm(box.max)) / 2.0;
}

inline double radiusOf(const Box& box) {
  return glm::distance(toGlm(box.min), toGlm(box.max)) / 2;
}

/// Bits 0, 1 and 2 of `index` choose the upper side in x, y and z.
inline glm::dvec3 cornerOf(const Box& box, int index) {
  return glm::mix(toGlm(box.min), toGlm(box.max), glm::bvec3(index & 1, index & 2, index & 4));
}

inline bool contains(const Box& box, const glm::dvec3& point) {
  return glm::clamp(point, toGlm(box.min), toGlm(box.max)) == point;
}

/// Holds nothing, until points are included in it.
inline constexpr Box kNoBox{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};

inline void include(Box& box, const Box& other) {
  box = {toVec3(glm::min(toGlm(box.min), toGlm(other.min))),
         toVec3(glm::max(toGlm(box.max), toGlm(other.max)))};
}

inline void include(Box& box, const glm::dvec3& point) {
  include(box, Box{toVec3(point), toVec3(point)});
}

using metamarch::tidy;

inline glm::dvec3 tidy(const glm::dvec3& v, double step) {
  return {tidy(v.x, step), tidy(v.y, step), tidy(v.z, step)};
}

/// The nearest multiple of `step`.
inline double snapped(double value, double step) {
  return roundToDigits(std::round(value / step) * step, 12) + 0.0;
}

/// Where a matrix takes a point.
inline glm::dvec3 transformed(const glm::dmat4& matrix, const glm::dvec3& p) {
  return matrix * glm::dvec4(p, 1);
}

inline glm::dvec3 transformed(const Affine& affine, const glm::dvec3& p) {
  const auto row = [&](int i) {
    return affine[i][0] * p.x + affine[i][1] * p.y + affine[i][2] * p.z + affine[i][3];
  };
  return {row(0), row(1), row(2)};
}

/// The point that lies these shares of the way across a grid.
inline glm::dvec3 pointIn(const Grid& grid, const glm::dvec3& shares) {
  return transformed(grid.transform,
                     shares * (glm::dvec3(grid.dims[0], grid.dims[1], grid.dims[2]) - 1.0));
}

inline constexpr Box kUnitBox{{0, 0, 0}, {1, 1, 1}};

/// What the boxes have in common, which may be nothing.
inline Box overlapOf(const Box& a, const Box& b) {
  return {toVec3(glm::max(toGlm(a.min), toGlm(b.min))),
          toVec3(glm::min(toGlm(a.max), toGlm(b.max)))};
}

inline bool hasVolume(const Box& box) {
  return glm::all(glm::lessThan(toGlm(box.min), toGlm(box.max)));
}

struct Ray {
  glm::dvec3 origin;
  glm::dvec3 direction;  ///< Of unit length.

  glm::dvec3 at(double distance) const { return origin + direction * distance; }
};

}  // namespace metamarch::viewer
