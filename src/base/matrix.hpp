// The little double-precision linear algebra that setting up a job needs.
#pragma once

#include <array>
#include <cmath>

#include "core/elements.hpp"
#include "metamarch/source.hpp"

namespace metamarch {

/// Three rows.
using Matrix = std::array<Vec3, 3>;

inline double dot(const Vec3& a, const Vec3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline double length(const Vec3& a) {
  return std::sqrt(dot(a, a));
}
inline Vec3 scaled(const Vec3& a, double factor) {
  return {a[0] * factor, a[1] * factor, a[2] * factor};
}
inline Vec3 sum(const Vec3& a, const Vec3& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
inline Vec3 difference(const Vec3& a, const Vec3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
inline Vec3 absolute(const Vec3& a) {
  return {std::abs(a[0]), std::abs(a[1]), std::abs(a[2])};
}
inline Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
inline double determinant(const Matrix& m) {
  return dot(m[0], cross(m[1], m[2]));
}

/// The inverse transpose, times the determinant.
inline Matrix cofactors(const Matrix& m) {
  return {cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])};
}

inline Matrix transposed(const Matrix& m) {
  return {{{m[0][0], m[1][0], m[2][0]}, {m[0][1], m[1][1], m[2][1]}, {m[0][2], m[1][2], m[2][2]}}};
}

inline Vec3 product(const Matrix& m, const Vec3& a) {
  return {dot(m[0], a), dot(m[1], a), dot(m[2], a)};
}
inline Matrix product(const Matrix& a, const Matrix& b) {
  const Matrix columns = transposed(b);
  return {product(columns, a[0]), product(columns, a[1]), product(columns, a[2])};
}

inline Matrix linearPart(const Affine& a) {
  return {{{a[0][0], a[0][1], a[0][2]}, {a[1][0], a[1][1], a[1][2]}, {a[2][0], a[2][1], a[2][2]}}};
}

inline Vec3 mapPoint(const Affine& a, const Vec3& point) {
  const Matrix m = linearPart(a);
  return {dot(m[0], point) + a[0][3], dot(m[1], point) + a[1][3], dot(m[2], point) + a[2][3]};
}

inline Float3 toFloat(const Vec3& a) {
  return {static_cast<float>(a[0]), static_cast<float>(a[1]), static_cast<float>(a[2])};
}

}  // namespace metamarch
