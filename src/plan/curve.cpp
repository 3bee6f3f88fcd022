#include "plan/curve.hpp"

#include <algorithm>

#include "base/matrix.hpp"

namespace metamarch {
namespace {

/// The change in position and radius for each unit of length, and the length over which it holds.
struct Pace {
  CurvePoint rate;
  double length;
};

CurvePoint advanced(const CurvePoint& from, const CurvePoint& rate, double by) {
  return {sum(from.position, scaled(rate.position, by)), from.radius + rate.radius * by};
}

CurvePoint midway(const CurvePoint& a, const CurvePoint& b) {
  return {scaled(sum(a.position, b.position), 0.5), (a.radius + b.radius) / 2};
}

/// The direction is that of the parabola through three points. The radius takes the harmonic mean
/// of its slopes, which keeps it from overshooting (Fritsch and Butland, 1984).
CurvePoint rateBetween(const Pace& before, const Pace& after) {
  const double share = before.length / (before.length + after.length);
  const double a = before.rate.radius;
  const double b = after.rate.radius;
  return {sum(scaled(before.rate.position, 1 - share), scaled(after.rate.position, share)),
          a * b > 0 ? 2 * a * b / (a + b) : 0};
}

/// At a free end, the same parabola's direction.
CurvePoint rateAtEnd(const Pace& chord, const CurvePoint& other_end) {
  return {difference(scaled(chord.rate.position, 2), other_end.position), chord.rate.radius};
}

void addHalving(const CurvePiece& piece, int halvings_left, std::vector<CurvePiece>& out) {
  constexpr double kCosine25 = 0.9063;
  const auto& [start, control, end] = piece;
  const Vec3 in = difference(control.position, start.position);
  const Vec3 on = difference(end.position, control.position);
  // Legs of unequal length make the pace uneven, which the search along a piece likes no better.
  const double longer = std::max(dot(in, in), dot(on, on));
  const bool even = dot(in, in) + dot(on, on) >= 1.4 * longer;
  if (halvings_left == 0 || (even && dot(in, on) >= kCosine25 * length(in) * length(on))) {
    return out.push_back(piece);
  }
  const CurvePoint left = midway(start, control);
  const CurvePoint right = midway(control, end);
  addHalving({start, left, midway(left, right)}, halvings_left - 1, out);
  addHalving({midway(left, right), right, end}, halvings_left - 1, out);
}

}  // namespace

std::vector<CurvePiece> piecesOf(std::span<const CurvePoint> points) {
  std::vector<CurvePoint> stops;
  std::vector<Pace> chords;
  for (const CurvePoint& point : points) {
    if (!stops.empty()) {
      const Vec3 way = difference(point.position, stops.back().position);
      const double apart = length(way);
      if (apart == 0) {  // Of two spheres in one place, only the larger shows.
        stops.back().radius = std::max(stops.back().radius, point.radius);
        continue;
      }
      chords.push_back(
          {{scaled(way, 1 / apart), (point.radius - stops.back().radius) / apart}, apart});
    }
    stops.push_back(point);
  }
  if (chords.empty()) return {{stops[0], stops[0], stops[0]}};
  if (chords.size() == 1) return {{stops[0], midway(stops[0], stops[1]), stops[1]}};

  std::vector<CurvePoint> rates(stops.size());
  for (std::size_t i = 1; i < chords.size(); ++i) rates[i] = rateBetween(chords[i - 1], chords[i]);
  if (stops.front().position == stops.back().position) {
    rates.front() = rates.back() = rateBetween(chords.back(), chords.front());
  } else {
    rates.front() = rateAtEnd(chords.front(), rates[1]);
    rates.back() = rateAtEnd(chords.back(), rates[chords.size() - 1]);
  }

  // One quadratic cannot match both ends' directions. Two can, that meet midway.
  constexpr int kMostHalvings = 4;
  std::vector<CurvePiece> pieces;
  for (std::size_t i = 0; i < chords.size(); ++i) {
    const CurvePoint left = advanced(stops[i], rates[i], chords[i].length / 4);
    const CurvePoint right = advanced(stops[i + 1], rates[i + 1], -chords[i].length / 4);
    addHalving({stops[i], left, midway(left, right)}, kMostHalvings, pieces);
    addHalving({midway(left, right), right, stops[i + 1]}, kMostHalvings, pieces);
  }
  return pieces;
}

}  // namespace metamarch
