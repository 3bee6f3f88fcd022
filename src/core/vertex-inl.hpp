// Placing a vertex on its edge, and finishing it. Included like field-inl.hpp.

/// A crossed edge in sample coordinates, directed from its inside end.
struct Edge {
  Triple inside;
  Triple step;  ///< To the outside end: one component is 1 or -1.
  Mask forward;
  Mask cap;  ///< The outside end is beyond the grid.
};

/// The edge from `start` along `axis`, which is 0, 1 or 2. It is `forward` if `start` is inside.
METAMARCH_HD Edge directedEdge(Int3 dims, Triple start, Real axis, Mask forward) {
  const Triple along{select(axis == 0.0F, 1.0F, 0.0F), select(axis == 1.0F, 1.0F, 0.0F),
                     select(axis == 2.0F, 1.0F, 0.0F)};
  const Real position = dot(start, along);
  const Mask cap = position < 0.0F || position + 1.0F >= dot(sampleAt(dims), along);
  return {mulAdd(along, select(forward, 0.0F, 1.0F), start),
          scaled(along, select(forward, 1.0F, -1.0F)), forward, cap};
}

/// The same edge in the coordinates of a field.
METAMARCH_HD Edge inField(const Lattice& lattice, Edge edge) {
  const Triple shift = sampleAt(lattice.shift);
  edge.inside = {edge.inside.x + shift.x, edge.inside.y + shift.y, edge.inside.z + shift.z};
  return edge;
}

/// Where the surface crosses an edge.
struct Crossing {
  Real along;  ///< From 0 at the inside end to 1 at the outside end.
  Triple gradient;
};

METAMARCH_HD Real keepOffEnds(Real along, float margin) {
  return minOf(maxOf(along, margin), 1 - margin);
}

/// Linear interpolation in a volume, from the members of EdgeSamples.
METAMARCH_HD Crossing interpolate(const Edge& edge, Real height, Real drop, Triple at_start,
                                  Triple at_end) {
  const Real ratio = height / drop;
  // Beside a sample that is not finite, the vertex goes in the middle.
  const Real along = select(absOf(ratio) < 2.0F && absOf(drop) <= FLT_MAX, ratio, 0.5F);
  const Real rest = 1.0F - along;
  return {select(edge.forward, along, rest), mulAdd(at_end, along, scaled(at_start, rest))};
}

/// Newton's method on an edge, kept within a bracket by bisection.
struct RootSearch {
  Real along = 0.5F;
  Real low = 0.0F;
  Real high = 1.0F;
  Real next = 0.5F;

  METAMARCH_HD Triple point(const Edge& edge) const {
    return mulAdd(edge.step, select(edge.cap, 0.0F, along), edge.inside);
  }

  /// Works out `next` from the field at `along`, and says whether it is close enough to the root.
  template <class Field>
  METAMARCH_HD Mask update(const Edge& edge, const Level& level, Real value, Triple gradient) {
    // The error that a step leaves is of the order of its square times the curvature.
    constexpr float kLastStep = 1.0F / 16;
    const Mask inside = holds(level, value);
    low = select(inside, along, low);
    high = select(inside, high, along);
    const Real excess = value - level.field_value;
    const Real slope = dot(gradient, edge.step);
    const Real newton = keepOffEnds(along - excess / slope, kEdgeMargin);
    Mask settled = newton == along;
    if constexpr (std::is_same_v<Field, SolidField>) {
      // Past a crease the distance may fall the wrong way. An end is then no root, unless the
      // distance there is next to nothing.
      settled = settled && (slope > 0.0F || absOf(excess) < kEdgeMargin);
    }
    const Mask trusted = (newton > low && newton < high) || settled;
    next = select(trusted, newton, (low + high) * 0.5F);
    return edge.cap || absOf(next - along) <= select(trusted, kLastStep, kEdgeMargin);
  }
};

/// Finds the field's root on an edge, and sets `color` to the blend there, if any element adds to
/// it. `nearby.forEach(sum)` must hand `sum` each element that reaches the edge. A lane's result
/// does not depend on the other lanes.
template <class Field, bool Colored, class Nearby>
METAMARCH_HD Crossing refine(Nearby& nearby, const Edge& edge, const Level& level, Triple& color) {
  constexpr int kMaxSteps = 10;
  RootSearch search{};
  FieldSum<Field, false> first{search.point(edge)};
  nearby.forEach(first);
  search.update<Field>(edge, level, first.value, first.gradient);
  search.along = search.next;

  for (int steps = 2;; ++steps) {
    FieldSum<Field, Colored> sum{search.point(edge)};
    nearby.forEach(sum);
    const Mask done = search.update<Field>(edge, level, sum.value, sum.gradient);
    if (inAllLanes(done) || steps == kMaxSteps) {
      if constexpr (Colored) {
        color = select(sum.color_weight >= FLT_MIN, scaled(sum.color, reciprocal(sum.color_weight)),
                       color);
      }
      return {search.next, sum.gradient};
    }
    search.along = select(done, search.along, search.next);
  }
}

/// How far from its edge's inside end a vertex goes.
METAMARCH_HD Real vertexDistance(const Placement& placement, const Edge& edge, Real along) {
  return select(edge.cap, placement.margin, keepOffEnds(along, placement.margin));
}

/// The same from the edge's first sample, as a GridEdge has it.
METAMARCH_HD Real fromEdgeStart(const Edge& edge, Real distance) {
  return select(edge.forward, distance, 1.0F - distance);
}

METAMARCH_HD Triple vertexPosition(const Placement& placement, const Edge& edge, Real distance) {
  const Triple from{edge.inside.x - placement.pivot.x, edge.inside.y - placement.pivot.y,
                    edge.inside.z - placement.pivot.z};
  return transform(placement.rows, placement.offset, mulAdd(edge.step, distance, from));
}

/// The unit normal: from the gradient, or along the edge on a cap and where that is of no use.
METAMARCH_HD Triple vertexNormal(const Placement& placement, const Edge& edge, Triple gradient) {
  // Rescaling by a power of two keeps the squared length from underflowing or overflowing.
  const Real size = absOf(gradient.x) + absOf(gradient.y) + absOf(gradient.z);
  const Real factor = select(size < 0x1p-40F, 0x1p90F, select(size > 0x1p40F, 0x1p-90F, 1.0F));
  const Triple normal = transform(placement.normal_rows, scaled(gradient, factor));
  const Real length2 = dot(normal, normal);
  const Mask usable = !edge.cap && length2 >= FLT_MIN && length2 <= FLT_MAX;
  return select(usable, scaled(normal, inverseRoot(length2)),
                transform(placement.edge_rows, edge.step));
}

/// The same where all lanes call it together. It is quicker unless one of them needs the care.
METAMARCH_HD Triple vertexNormals(const Placement& placement, const Edge& edge, Triple gradient) {
  const Real size = absOf(gradient.x) + absOf(gradient.y) + absOf(gradient.z);
  const Triple normal = transform(placement.normal_rows, gradient);
  const Real length2 = dot(normal, normal);
  if (inAllLanes(!edge.cap && size >= 0x1p-40F && size <= 0x1p40F && length2 >= FLT_MIN &&
                 length2 <= FLT_MAX)) {
    return scaled(normal, inverseRoot(length2));
  }
  return vertexNormal(placement, edge, gradient);
}

/// A position from an `offset` from a sample, and a normal from an outward one, both in cells.
METAMARCH_HD Triple positionInCell(const Placement& placement, Triple sample, Triple offset) {
  return transform(placement.rows, placement.offset,
                   plus(minus(sample, spread(placement.pivot)), offset));
}
METAMARCH_HD Triple normalFromCells(const Placement& placement, Triple outward) {
  const Triple normal = transform(placement.normal_rows, outward);
  return scaled(normal, inverseRoot(dot(normal, normal)) * placement.outward);
}

/// Linear light to sRGB, as a number to truncate to a byte. The cubic in the fourth root is a
/// least-squares fit, within 0.12 of the exact value: every 8-bit colour survives the round trip.
METAMARCH_HD Real srgbChannel(Real linear) {
  const Real root = squareRoot(squareRoot(linear));
  const Real curve = mulAdd(mulAdd(mulAdd(root, -0.13302815F, 0.94387266F), root, 0.26183002F),
                            root, -0.07299531F);
  return mulAdd(select(linear <= 0.0031308F, linear * 12.92F, curve), 255.0F, 0.5F);
}
