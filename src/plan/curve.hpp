// A curve's tube, as a chain of quadratic pieces that meet without a kink.
#pragma once

#include <span>
#include <vector>

#include "metamarch/scene.hpp"

namespace metamarch {

/// The control points of a quadratic Bézier curve, for the centre line and the radius.
using CurvePiece = std::array<CurvePoint, 3>;

/// The chain passes through every point, and between two its radius stays between theirs. If the
/// last point is where the first is, it closes smoothly. No piece turns by more than 25°, unless
/// the curve doubles back on itself.
std::vector<CurvePiece> piecesOf(std::span<const CurvePoint> points);

}  // namespace metamarch
