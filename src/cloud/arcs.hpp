// Where a probe's centre may be as it rolls over a molecule (Richards 1977; Connolly 1983).
//
// It stays out of each atom's *sphere*, whose radius is the atom's plus the probe's. On two atoms
// at once, it runs along the circle where their spheres meet, until a third stops it. The stretches
// of those circles that no other sphere covers are the *arcs*.
#pragma once

#include "cloud/bins.hpp"

namespace metamarch::cloud {

/// A sphere covers a point only if that is within this much of its squared radius. Where four
/// spheres meet in one point, as in a crystal, rounding then does not decide what is covered.
inline constexpr float kCovering = 0.9998F;

/// Rises from 0 to 4 as (a, b) turns once round, like an angle that needs no trigonometry.
METAMARCH_HD float turnOf(float a, float b) {
  const float part = a / scalar::maxOf(fabsf(a) + fabsf(b), FLT_MIN);
  return b >= 0 ? 1 - part : 3 + part;
}

struct Arc {
  Float3 centre;
  float radius;
  Float3 u;  ///< Unit vectors in its plane, at turns 0 and 1.
  Float3 v;
  float from;  ///< Turns.
  float to;
  Float3 start;
  Float3 end;

  METAMARCH_HD Triple pointAlong(float a, float b) const {
    using namespace scalar;
    const float scale = radius * inverseRoot(mulAdd(a, a, b * b));
    return mulAdd(spread(u), a * scale, mulAdd(spread(v), b * scale, spread(centre)));
  }

  METAMARCH_HD Float3 pointAt(float turn) const {
    const float a = turn <= 2 ? 1 - turn : turn - 3;
    const Triple point = pointAlong(a, turn <= 2 ? 1 - fabsf(a) : fabsf(a) - 1);
    return {point.x, point.y, point.z};
  }

  /// The vector to a point from the nearest one of the arc.
  METAMARCH_HD Triple separation(Triple point) const {
    using namespace scalar;
    const Triple apart = minus(point, spread(centre));
    const float a = dot(apart, spread(u));
    const float b = dot(apart, spread(v));
    const float turn = turnOf(a, b);
    if (turn >= from && turn <= to && fabsf(a) + fabsf(b) > 1e-10F)
      return minus(point, pointAlong(a, b));
    const Triple first = minus(point, spread(start));
    const Triple last = minus(point, spread(end));
    return dot(first, first) <= dot(last, last) ? first : last;
  }
};

/// Atoms as points, in cells.
struct Spheres {
  Bins bins;
  float probe;
  float largest;  ///< Radius.

  METAMARCH_HD Triple centreOf(Index atom) const { return scalar::spread(bins.points[atom].at); }
  METAMARCH_HD float radiusOf(Index atom) const { return bins.points[atom].size + probe; }
};

/// Finds the bins that hold too many atoms, each of which would be tested against all the others.
struct CrowdedBins {
  using Item = Index;
  static constexpr Index kMostAtoms = 1000;

  const Index* starts;

  METAMARCH_HD void operator()(Index bin, Sink<Index>& sink) const {
    if (starts[bin + 1] - starts[bin] > kMostAtoms) sink(bin);
  }
};

/// For each atom, the others whose spheres overlap its own.
struct Overlaps {
  using Item = Index;

  Spheres spheres;

  METAMARCH_HD void operator()(Index atom, Sink<Index>& sink) const {
    const Triple centre = spheres.centreOf(atom);
    const float radius = spheres.radiusOf(atom);
    spheres.bins.forEachRunNear(centre, radius + spheres.largest, [&](Index first, Index end) {
      for (Index other = first; other < end; ++other) {
        const Triple apart = scalar::minus(spheres.centreOf(other), centre);
        const float reach = radius + spheres.radiusOf(other);
        if (other != atom && scalar::dot(apart, apart) < reach * reach) sink(other);
      }
      return true;
    });
  }
};

/// The stretches of a circle that are not yet covered, as turns.
struct OpenStretches {
  static constexpr int kMost = 8;
  float from[kMost] = {0};
  float to[kMost] = {4};
  int count = 1;

  METAMARCH_HD void cover(float first, float last) {
    for (int i = count - 1; i >= 0; --i) {
      if (last <= from[i] || first >= to[i]) continue;
      if (first > from[i] && last < to[i] && count < kMost) {
        from[count] = last;
        to[count++] = to[i];
        to[i] = first;
      } else if (first > from[i]) {
        to[i] = first;
      } else if (last < to[i]) {
        from[i] = last;
      } else {
        from[i] = from[--count];
        to[i] = to[count];
      }
    }
  }
};

/// For each atom, the arcs that it shares with later ones.
struct ArcsOfAtom {
  using Item = Arc;

  Spheres spheres;
  Lists<Index> overlaps;

  METAMARCH_HD void operator()(Index atom, Sink<Arc>& sink) const {
    for (const Index* other = overlaps.begin(atom); other != overlaps.end(atom); ++other) {
      Arc arc{};
      if (*other < atom || !meet(atom, *other, arc)) continue;
      const OpenStretches open = uncovered(atom, *other, arc);
      const Triple centre = scalar::plus(scalar::spread(arc.centre), spheres.centreOf(atom));
      arc.centre = {centre.x, centre.y, centre.z};
      for (int i = 0; i < open.count; ++i) {
        arc.from = open.from[i];
        arc.to = open.to[i];
        arc.start = arc.pointAt(arc.from);
        arc.end = arc.pointAt(arc.to);
        sink(arc);
      }
    }
  }

 private:
  /// The circle of two spheres, if they have one, with its centre relative to the first.
  METAMARCH_HD bool meet(Index atom, Index other, Arc& circle) const {
    using namespace scalar;
    const Triple apart = minus(spheres.centreOf(other), spheres.centreOf(atom));
    const float distance = squareRoot(dot(apart, apart));
    const float own = spheres.radiusOf(atom);
    const float theirs = spheres.radiusOf(other);
    if (distance <= fabsf(own - theirs) + 1e-5F * own) return false;
    const float along = 0.5F * (distance + (own - theirs) * (own + theirs) / distance);
    const Triple n = scaled(apart, 1 / distance);
    // A frame round n without a branch (Duff and others, 2017).
    const float sign = copysignf(1, n.z);
    const float a = -1 / (sign + n.z);
    const float b = n.x * n.y * a;
    circle.centre = {n.x * along, n.y * along, n.z * along};
    circle.radius = squareRoot(maxOf((own - along) * (own + along), 0));
    circle.u = {1 + sign * n.x * n.x * a, sign * b, -sign * n.x};
    circle.v = {b, sign + n.y * n.y * a, -n.y};
    return circle.radius > 0;
  }

  METAMARCH_HD OpenStretches uncovered(Index atom, Index other, const Arc& circle) const {
    using namespace scalar;
    const Triple centre = spheres.centreOf(atom);
    OpenStretches open;
    for (const Index* third = overlaps.begin(atom); third != overlaps.end(atom); ++third) {
      if (*third == other) continue;
      // By the law of cosines, this sphere covers the directions d for which d · (a, b) > least.
      const Triple apart = minus(minus(spheres.centreOf(*third), centre), spread(circle.centre));
      const float radius = spheres.radiusOf(*third);
      const float a = dot(apart, spread(circle.u));
      const float b = dot(apart, spread(circle.v));
      const float least =
          (dot(apart, apart) + circle.radius * circle.radius - kCovering * radius * radius) /
          (2 * circle.radius);
      const float side_squared = a * a + b * b - least * least;
      if (side_squared <= 0) {
        if (least < 0) open.count = 0;
      } else {
        const float side = squareRoot(side_squared);
        const float first = turnOf(a * least + b * side, b * least - a * side);
        const float last = turnOf(a * least - b * side, b * least + a * side);
        open.cover(first <= last ? first : -1, last);
        if (first > last) open.cover(first, 5);
      }
      if (open.count == 0) break;
    }
    return open;
  }
};

}  // namespace metamarch::cloud
