// The signed distance to each core shape, and its gradient. Included like field-inl.hpp, and after
// it. A caller that only wants the value pays nothing for the gradient, which the compiler drops.
//
// Vertices lie on the surface, where the way to its nearest point is a zero vector. So a face's
// gradient is always its normal, and never that vector normalised.

struct Distance {
  Real value;
  Triple gradient;
};

/// Keeps the inverse of a length finite.
inline constexpr float kTinyLength = 1e-12F;

METAMARCH_HD Real withSignOf(Real magnitude, Real sign) {
  return select(sign < 0.0F, 0.0F - magnitude, magnitude);
}

METAMARCH_HD Distance toPoint(Triple p) {
  const Real length = squareRoot(dot(p, p));
  return {length, scaled(p, reciprocal(maxOf(length, kTinyLength)))};
}

METAMARCH_HD Distance toBox(const float (&half)[4], Triple p) {
  const Triple past{absOf(p.x) - half[0], absOf(p.y) - half[1], absOf(p.z) - half[2]};
  const Distance outer = toPoint({maxOf(past.x, 0.0F), maxOf(past.y, 0.0F), maxOf(past.z, 0.0F)});
  const Real nearest = maxOf(past.x, maxOf(past.y, past.z));
  const Mask on_x = past.x == nearest;
  const Mask on_y = !on_x && past.y == nearest;
  const Triple face{select(on_x, 1.0F, 0.0F), select(on_y, 1.0F, 0.0F),
                    select(on_x || on_y, 0.0F, 1.0F)};
  const Mask outside = nearest > kTinyLength;
  const Triple way = select(outside, outer.gradient, face);
  return {select(outside, outer.value, nearest),
          {withSignOf(way.x, p.x), withSignOf(way.y, p.y), withSignOf(way.z, p.z)}};
}

/// A shape that is turned about y has a distance in the plane of (ρ, y), with ρ as x.
struct Meridian {
  Triple p;
  Real rho;

  static METAMARCH_HD Meridian through(Triple p) {
    return {p, squareRoot(mulAdd(p.z, p.z, p.x * p.x))};
  }
  METAMARCH_HD Distance revolved(const Distance& flat) const {
    const Real spoke = flat.gradient.x * reciprocal(maxOf(rho, kTinyLength));
    return {flat.value, {p.x * spoke, flat.gradient.y, p.z * spoke}};
  }
};

METAMARCH_HD Distance toCircle(float radius, Triple p) {
  const Meridian plane = Meridian::through(p);
  return plane.revolved(toPoint({plane.rho - radius, p.y, 0.0F}));
}

/// Outside a convex polygon, the nearest point is a corner if it is past both of the corner's
/// sides. Anywhere else, the distance is the largest of those to the sides' lines.
METAMARCH_HD Distance toFrustum(const float (&side)[4], Triple p) {
  const float half_side = side[1];
  const float nx = side[2];
  const float ny = side[3];
  const Meridian plane = Meridian::through(p);
  const Real x = plane.rho - side[0];
  const Real to_side = mulAdd(x, nx, p.y * ny);
  const Real to_cap = absOf(p.y) - half_side * nx;
  const Real along = mulAdd(x, -ny, p.y * nx);
  const Real end = withSignOf(half_side, along);
  const Triple from_corner{mulAdd(end, ny, x), negMulAdd(end, nx, p.y), 0.0F};
  const Distance corner = toPoint(from_corner);
  const Mask at_corner =
      absOf(along) >= half_side && from_corner.x >= 0.0F && corner.value > kTinyLength;
  const Triple face =
      select(to_side > to_cap, Triple{nx, ny, 0.0F}, Triple{0.0F, withSignOf(1.0F, p.y), 0.0F});
  return plane.revolved({select(at_corner, corner.value, maxOf(to_side, to_cap)),
                         select(at_corner, corner.gradient, face)});
}

/// The nearest point's normal is p_i / (s + e_i² - e_min²), for the s at which the vector of e_i
/// times those has length 1. One over that length is concave and almost linear in s, so Newton's
/// method climbs to it from below, mostly in two or three steps. The distance is then taken to the
/// tangent plane with that normal, whose error is only the square of the normal's.
METAMARCH_HD Distance toEllipsoid(const float (&sizes)[4], Triple p) {
  constexpr int kMaxSteps = 32;
  const float least = sizes[3];
  const Triple axes{sizes[0], sizes[1], sizes[2]};
  const auto gap =
      Float3{(sizes[0] - least) * (sizes[0] + least), (sizes[1] - least) * (sizes[1] + least),
             (sizes[2] - least) * (sizes[2] + least)};
  // On a plane of symmetry, an inner point would have two nearest points.
  const float off_plane = 1e-6F * least;
  const Triple q{maxOf(absOf(p.x), off_plane), maxOf(absOf(p.y), off_plane),
                 maxOf(absOf(p.z), off_plane)};
  const Triple w{q.x * axes.x, q.y * axes.y, q.z * axes.z};
  Real s = maxOf(maxOf(w.x - gap.x, w.y - gap.y),
                 maxOf(w.z - gap.z, squareRoot(dot(w, w)) - fmaxf(gap.x, fmaxf(gap.y, gap.z))));
  Triple inverse{reciprocal(s + gap.x), reciprocal(s + gap.y), reciprocal(s + gap.z)};
  Mask going = s > 0.0F;
  for (int i = 0; i < kMaxSteps && inOwnLanes(going); ++i) {
    const Triple u{w.x * inverse.x, w.y * inverse.y, w.z * inverse.z};
    const Triple squares{u.x * u.x, u.y * u.y, u.z * u.z};
    const Real sum = squares.x + squares.y + squares.z;
    const Real step = maxOf((squareRoot(sum) - 1.0F) * sum / dot(squares, inverse), 0.0F);
    s = select(going, s + step, s);
    going = going && step * 16.0F > s;
    inverse = {reciprocal(s + gap.x), reciprocal(s + gap.y), reciprocal(s + gap.z)};
  }
  const Triple n = toPoint({q.x * inverse.x, q.y * inverse.y, q.z * inverse.z}).gradient;
  const Triple reach{n.x * axes.x, n.y * axes.y, n.z * axes.z};
  return {dot(n, q) - squareRoot(dot(reach, reach)),
          {withSignOf(n.x, p.x), withSignOf(n.y, p.y), withSignOf(n.z, p.z)}};
}

/// Where along a piece of a curve the nearest sphere would be, if the piece were straight. Its
/// sizes are 1 over the chord's squared length, and how a taper moves that sphere, for each cell of
/// distance from the chord and outright.
METAMARCH_HD Real nearestOnChord(const Step& piece, Triple chord, Triple from_start) {
  const Real along = dot(from_start, chord) * piece.sizes[0];
  const Triple aside = mulAdd(chord, 0.0F - along, from_start);
  return mulAdd(squareRoot(dot(aside, aside)), piece.sizes[1], along + piece.sizes[2]);
}

/// The distance to that sphere. It is a third of the work of toPiece, and good enough for bounds.
METAMARCH_HD Distance toStraightPiece(const Step& piece, Triple p) {
  const Triple from_start = minus(p, spread(piece.rows[0]));
  const Triple chord = plus(spread(piece.rows[1]), spread(piece.rows[2]));
  const Real t = clamped(nearestOnChord(piece, chord, from_start), 0.0F, 1.0F);
  const Distance to_centre = toPoint(mulAdd(chord, 0.0F - t, from_start));
  return {to_centre.value - mulAdd(t, piece.offset.y + piece.offset.z, piece.offset.x),
          to_centre.gradient};
}

/// The least distance to any of the spheres along a piece of a curve. The search starts at the
/// sphere that would be nearest if the piece were straight, and goes on by Newton's method.
METAMARCH_HD Distance toPiece(const Step& piece, Triple p) {
  constexpr int kNewtonSteps = 2;
  const Triple from_start = minus(p, spread(piece.rows[0]));
  const Triple pace = spread(piece.rows[1]);
  const Triple bend = spread(piece.rows[2]);
  const Float3 radius = piece.offset;
  Real t = nearestOnChord(piece, plus(pace, bend), from_start);

  Real least = kNothing;
  Triple way{};
  METAMARCH_UNROLL
  for (int i = 0; i <= kNewtonSteps; ++i) {
    t = clamped(t, 0.0F, 1.0F);
    const Triple apart = mulAdd(mulAdd(bend, t, pace), 0.0F - t, from_start);
    const Real length = squareRoot(dot(apart, apart));
    const Real value = length - mulAdd(mulAdd(t, radius.z, radius.y), t, radius.x);
    way = select(value <= least, apart, way);
    least = minOf(least, value);

    const Triple tangent = mulAdd(bend, t + t, pace);
    const Real taper = mulAdd(t + t, radius.z, radius.y);
    const Real speed2 = dot(tangent, tangent);
    const Real curving = mulAdd(length, radius.z, dot(apart, bend));
    const Real stiffness = negMulAdd(taper, taper, negMulAdd(curving, 2.0F, speed2));
    t = t + mulAdd(taper, length, dot(apart, tangent)) /
                maxOf(stiffness, mulAdd(speed2, 0.125F, kTinyLength));
  }
  return {least, toPoint(way).gradient};
}

template <Core Kind, bool Rough>
METAMARCH_HD Distance toCore(const Step& step, Triple p) {
  if constexpr (Kind == Core::kPiece) return Rough ? toStraightPiece(step, p) : toPiece(step, p);
  const Triple local = transform(step.rows, step.offset, p);
  const Distance own = Kind == Core::kPoint     ? toPoint(local)
                       : Kind == Core::kBox     ? toBox(step.sizes, local)
                       : Kind == Core::kFrustum ? toFrustum(step.sizes, local)
                       : Kind == Core::kCircle  ? toCircle(step.sizes[0], local)
                                                : toEllipsoid(step.sizes, local);
  const Triple way = own.gradient;
  return {own.value,
          mulAdd(spread(step.rows[2]), way.z,
                 mulAdd(spread(step.rows[1]), way.y, scaled(spread(step.rows[0]), way.x)))};
}

template <Core Kind, bool Rough, int Count>
METAMARCH_HD void measureEach(const Step& step, const Triple (&points)[Count],
                              Distance (&out)[Count]) {
  METAMARCH_UNROLL
  for (int i = 0; i < Count; ++i) {
    out[i] = toCore<Kind, Rough>(step, points[i]);
    out[i].value = out[i].value - step.rounding;
  }
}

/// The distances to a step's shape. Several points share the cost of choosing and fetching it.
/// A `Rough` one is only within the step's slack.
template <bool Rough = false, int Count>
METAMARCH_HD void measure(const Step& step, const Triple (&points)[Count], Distance (&out)[Count]) {
  switch (step.core) {
    case Core::kPoint:
      return measureEach<Core::kPoint, Rough>(step, points, out);
    case Core::kBox:
      return measureEach<Core::kBox, Rough>(step, points, out);
    case Core::kFrustum:
      return measureEach<Core::kFrustum, Rough>(step, points, out);
    case Core::kCircle:
      return measureEach<Core::kCircle, Rough>(step, points, out);
    case Core::kEllipsoid:
      return measureEach<Core::kEllipsoid, Rough>(step, points, out);
    default:
      return measureEach<Core::kPiece, Rough>(step, points, out);
  }
}
