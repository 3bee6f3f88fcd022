// Distances from a point to a segment and to a triangle.
#pragma once

#include <algorithm>
#include <array>

#include "mesh/geometry.hpp"

namespace metamarch::simplify {

using Corners = std::array<Vec3, 3>;

inline Vec3 mix(const Vec3& a, const Vec3& b, double share) {
  return {a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1]), a[2] + share * (b[2] - a[2])};
}

inline Vec3 centroid(const Corners& corners) {
  return mix(mix(corners[0], corners[1], 0.5), corners[2], 1.0 / 3);
}

using metamarch::areaVector;
inline Vec3 areaVector(const Corners& corners) {
  return cross(difference(corners[1], corners[0]), difference(corners[2], corners[0]));
}

/// To the segment from zero to `end`.
inline double squaredDistanceToSegment(const Vec3& point, const Vec3& end) {
  const double along = dot(point, end);
  if (along <= 0) return dot(point, point);
  const Vec3 away = difference(point, scaled(end, std::min(along / dot(end, end), 1.0)));
  return dot(away, away);
}

/// Coordinates (u, v, height) in which a triangle has the corners (0, 0, 0), (1, 0, 0) and
/// (0, 1, 0). They are NaN if it has no area.
class TriangleFrame {
 public:
  TriangleFrame() = default;
  explicit TriangleFrame(const Corners& corners)
      : origin_(corners[0]),
        u_side_(difference(corners[1], origin_)),
        v_side_(difference(corners[2], origin_)) {
    const Vec3 area = cross(u_side_, v_side_);
    const double inverse = 1 / length(area);
    const Vec3 up = scaled(area, inverse);
    rows_ = {scaled(cross(v_side_, up), inverse), scaled(cross(up, u_side_), inverse), up};
  }

  const Vec3& normal() const { return rows_[2]; }

  Vec3 place(const Vec3& point) const {
    const Vec3 offset = difference(point, origin_);
    return {dot(rows_[0], offset), dot(rows_[1], offset), dot(rows_[2], offset)};
  }

  /// Whether a place is straight above or below the triangle.
  static bool isOver(const Vec3& place) {
    return std::min(std::min(place[0], place[1]), 1 - place[0] - place[1]) >= 0;
  }

  double squaredDistance(const Vec3& point) const {
    const Vec3 at = place(point);
    if (isOver(at)) return at[2] * at[2];
    // The nearest point is on a side that the point is outside of.
    const Vec3 offset = difference(point, origin_);
    double least = dot(offset, offset);
    if (!(at[1] >= 0)) least = std::min(least, squaredDistanceToSegment(offset, u_side_));
    if (!(at[0] >= 0)) least = std::min(least, squaredDistanceToSegment(offset, v_side_));
    if (at[0] + at[1] <= 1) return least;
    return std::min(
        least, squaredDistanceToSegment(difference(offset, u_side_), difference(v_side_, u_side_)));
  }

 private:
  Vec3 origin_;
  Vec3 u_side_;
  Vec3 v_side_;
  Matrix rows_;
};

}  // namespace metamarch::simplify
