// The arithmetic of sheet/smoothing.hpp, for one float and for a SIMD vector. Included like
// core/field-inl.hpp, and after it.

/// A neighbour of a crossing, in cells.
struct Neighbor {
  Real aside;  ///< How far it is from the crossing's edge.
  Real depth;
  Mask linked;

  /// `kind` is its LinkKind, and `its_depth` is along its own edge.
  static METAMARCH_HD Neighbor of(Real kind, Real its_depth) {
    const Mask at_inside = kind == static_cast<float>(sheet::kAtInsideEnd);
    const Mask at_outside = kind == static_cast<float>(sheet::kAtOutsideEnd);
    const Mask linked = kind < static_cast<float>(sheet::kNoLink);
    return {select(at_inside, its_depth,
                   select(at_outside, 1.0F - its_depth, select(linked, 1.0F, 0.0F))),
            select(at_inside, 0.0F, select(at_outside, 1.0F, its_depth)), linked};
  }
};

/// The slope of the line between two neighbours. It is 0 where the crossing has neither.
METAMARCH_HD Real slopeBetween(const Neighbor& left, const Neighbor& right) {
  return (right.depth - left.depth) / (left.aside + right.aside + 1e-9F);
}

/// A crossing's mean curvature, and its derivative by the depth, which is 0 if it may not move.
struct Bending {
  Real curvature;
  Real stiffness;

  /// `shape` is the square of a cell's length along the edge over those along u and v, and then the
  /// inverse of that length.
  static METAMARCH_HD Bending of(Real depth, const Neighbor (&around)[4], Triple shape) {
    Bending sum{0.0F, 0.0F};
    Real steepness = 1.0F;
    Real factor = shape.z;
    METAMARCH_UNROLL
    for (int i = 0; i < 4; i += 2) {
      // The curvature of a graph h(x) is h'' / (1 + h'^2)^(3/2). The last root is left for below.
      const Neighbor& left = around[i];
      const Neighbor& right = around[i + 1];
      const Real aspect = i == 0 ? shape.x : shape.y;
      const Real slope = slopeBetween(left, right);
      const Real steep = slope * slope * aspect;
      const Mask whole = left.linked && right.linked;
      const Real weight =
          select(whole, aspect / (mulAdd(left.aside, right.aside, 1e-3F) * (1.0F + steep)), 0.0F);
      sum = {mulAdd(weight, negMulAdd(slope, left.aside, depth - left.depth), sum.curvature),
             sum.stiffness + weight};
      steepness = steepness + steep;
      factor = select(whole, factor, factor + factor);  // At a border the other plane counts twice.
    }
    factor = factor * inverseRoot(steepness);
    return {sum.curvature * factor, sum.stiffness * factor};
  }

  /// What flows here from a neighbour, which loses just as much.
  METAMARCH_HD Real inflowFrom(const Bending& other) const {
    return select(minOf(stiffness, other.stiffness) > 0.0F,
                  (other.curvature - curvature) / (other.stiffness + stiffness), 0.0F);
  }
};

METAMARCH_HD Real allowedDepth(Real depth, Mask thin, float margin) {
  constexpr float kLeastThinDepth = 0.15F;
  return clamped(depth, select(thin, kLeastThinDepth, margin), 1 - margin);
}

/// How far a crossing would slide in this pass, given how far it did in the last.
METAMARCH_HD Real slideBy(Real speed, Real inflow, float momentum) {
  // A chequered pattern is the stiffest, and would grow at a rate of 1/4 or more.
  constexpr float kRate = 0.17F;
  return mulAdd(speed, momentum, inflow * (kRate * (1 + momentum)));
}
