// Bounds on the field over a cube of samples. Included like field-inl.hpp.

struct Cube {
  Triple centre;
  float half;

  /// The cube of `samples` a side that starts at `first`.
  static METAMARCH_HD Cube at(Triple first, int samples) {
    const float half = 0.5F * static_cast<float>(samples - 1);
    return {{first.x + half, first.y + half, first.z + half}, half + kReachSlack};
  }
};

METAMARCH_HD Triple sampleAt(Int3 index) {
  return {static_cast<float>(index.x), static_cast<float>(index.y), static_cast<float>(index.z)};
}

/// How far beyond the element's core the cube's centre is on each of the element's axes (negative
/// within it), and how much that varies over the cube.
struct Clearance {
  Triple centre;
  Float3 variation;
};

METAMARCH_HD Clearance clearance(const Ball& ball, const Cube& cube) {
  const Triple apart = separation(ball, cube.centre);
  const float variation = cube.half * ball.scale;
  return {{absOf(apart.x), absOf(apart.y), absOf(apart.z)}, {variation, variation, variation}};
}

METAMARCH_HD float absoluteSum(Float3 a) {
  return fabsf(a.x) + fabsf(a.y) + fabsf(a.z);
}

METAMARCH_HD Clearance clearance(const Shape& shape, const Cube& cube) {
  const Triple local = transform(shape.rows, shape.offset, cube.centre);
  return {{absOf(local.x) - shape.extent.x, absOf(local.y) - shape.extent.y,
           absOf(local.z) - shape.extent.z},
          {cube.half * absoluteSum(shape.rows[0]), cube.half * absoluteSum(shape.rows[1]),
           cube.half * absoluteSum(shape.rows[2])}};
}

/// A bound on the separation over the cube: the least for `direction` -1, and the greatest for 1.
METAMARCH_HD Triple separationBound(const Clearance& gap, float direction) {
  return {maxOf(gap.centre.x + direction * gap.variation.x, 0.0F),
          maxOf(gap.centre.y + direction * gap.variation.y, 0.0F),
          maxOf(gap.centre.z + direction * gap.variation.z, 0.0F)};
}

/// Whether an element with a cubic falloff may add anything in the cube.
template <class Element>
METAMARCH_HD Mask reaches(const Element& element, const Cube& cube) {
  return lessSquared(1.0F, separationBound(clearance(element, cube), -1)) > 0.0F;
}

/// Covers the rounding in a sum of 16,000 terms, even if every error has the same sign.
inline constexpr float kSumRounding = 1.0F / 1024;

struct Interval {
  Real low;
  Real high;

  METAMARCH_HD Mask mayBeInside(const Level& level) const {
    return holds(level, low) || holds(level, high);
  }
  METAMARCH_HD Mask mayBeOutside(const Level& level) const {
    return !(holds(level, low) && holds(level, high));
  }
};

/// Sums each term's own least and greatest value.
template <class Field>
struct FieldBounds {
  Cube cube;
  Interval values = {};

  METAMARCH_HD void operator()(const typename Field::Element& element) {
    const Clearance gap = clearance(element, cube);
    const Term near =
        termAt<Field>(element.strength * (1 + kSumRounding), separationBound(gap, -1));
    const Term far = termAt<Field>(element.strength * (1 - kSumRounding), separationBound(gap, 1));
    const Real most = near.weight * near.base;
    const Real least = far.weight * far.base;
    values = {values.low + minOf(most, least), values.high + maxOf(most, least)};
  }
};

/// A lower bound on a cubic field where many elements overlap. FieldBounds is loose there, since it
/// takes each term at a different corner. The falloff is convex in the squared distance, so a plane
/// lies under each term, and planes can be added before a corner is chosen: their slopes cancel.
template <class Field>
struct FieldFloor {
  Cube cube;
  Real height = 0.0F;  ///< Of the sum of the planes, at the centre.
  Triple slope = {};

  METAMARCH_HD void operator()(const typename Field::Element& element) {
    // Over the cube, the squared distance exceeds its tangent plane by at most this much.
    const Float3 variation = clearance(element, cube).variation;
    const float bend =
        variation.x * variation.x + variation.y * variation.y + variation.z * variation.z;
    const Triple apart = separation(element, cube.centre);
    const Real rest = zeroIfNegative(lessSquared(1 - bend, apart));
    const float building = element.strength > 0 ? element.strength : 0;
    const Real weight = rest * rest * building;
    height = mulAdd(weight, rest, height - (building - element.strength));  // Carving: its worst.
    slope = addGradient(element, apart, weight, slope);
  }

  METAMARCH_HD Interval values() const {
    const Real fall = (absOf(slope.x) + absOf(slope.y) + absOf(slope.z)) * (6 * cube.half);
    return {height - mulAdd(absOf(height) + fall, kSumRounding, fall), FLT_MAX};
  }
};
