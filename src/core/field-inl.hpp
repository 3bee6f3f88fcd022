// The inside test, the field, its gradient and its bounds, written once for one float and for a
// SIMD vector of them. This file has no include guard: it is included inside each namespace that
// defines Real, Mask and their operations (core/scalar.hpp and cpu/lanes-inl.hpp).
//
// A sample's value must not depend on the brick that evaluates it. So every product that is added
// goes through mulAdd, which leaves the compiler no choice of rounding.

/// The inside test, for any type of sample. NaN is outside.
template <class Value>
METAMARCH_HD auto isInside(Value value, Value low, Value high) {
  return value >= low && value <= high;
}

/// The inside test for a value of the field.
METAMARCH_HD Mask holds(const Level& level, Real value) {
  return isInside<Real>(value, level.field_low, level.field_high);
}

struct Triple {
  Real x, y, z;
};

METAMARCH_HD Real dot(Triple a, Triple b) {
  return mulAdd(a.z, b.z, mulAdd(a.y, b.y, a.x * b.x));
}
METAMARCH_HD Triple spread(Float3 a) {
  return {a.x, a.y, a.z};
}
METAMARCH_HD Triple plus(Triple a, Triple b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
METAMARCH_HD Triple minus(Triple a, Triple b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
METAMARCH_HD Real clamped(Real value, Real low, Real high) {
  return minOf(maxOf(value, low), high);
}
METAMARCH_HD Triple scaled(Triple a, Real factor) {
  return {a.x * factor, a.y * factor, a.z * factor};
}
METAMARCH_HD Triple mulAdd(Triple a, Real factor, Triple b) {
  return {mulAdd(a.x, factor, b.x), mulAdd(a.y, factor, b.y), mulAdd(a.z, factor, b.z)};
}
METAMARCH_HD Triple select(Mask mask, Triple a, Triple b) {
  return {select(mask, a.x, b.x), select(mask, a.y, b.y), select(mask, a.z, b.z)};
}
METAMARCH_HD Triple transform(const Float3 (&rows)[3], Triple p) {
  return {dot(spread(rows[0]), p), dot(spread(rows[1]), p), dot(spread(rows[2]), p)};
}

/// One coordinate of an affine map. z comes last, so a column of samples shares the rest.
METAMARCH_HD Real affineRow(Float3 row, float offset, Triple p) {
  return mulAdd(p.z, row.z, mulAdd(p.y, row.y, mulAdd(p.x, row.x, offset)));
}
METAMARCH_HD Triple transform(const Float3 (&rows)[3], Float3 offset, Triple p) {
  return {affineRow(rows[0], offset.x, p), affineRow(rows[1], offset.y, p),
          affineRow(rows[2], offset.z, p)};
}

/// The vector to p from the nearest point of the element's core, in the element's frame.
METAMARCH_HD Triple separation(const Ball& ball, Triple p) {
  return mulAdd(p, ball.scale, spread(ball.offset));
}
METAMARCH_HD Real beyond(Real position, float extent) {
  return position - minOf(maxOf(position, -extent), extent);
}
METAMARCH_HD Triple separation(const Shape& shape, Triple p) {
  const Triple local = transform(shape.rows, shape.offset, p);
  return {beyond(local.x, shape.extent.x), beyond(local.y, shape.extent.y),
          beyond(local.z, shape.extent.z)};
}

/// Adds factor times half the gradient of the squared distance, given the separation.
METAMARCH_HD Triple addGradient(const Ball& ball, Triple apart, Real factor, Triple sum) {
  return mulAdd(apart, factor * ball.scale, sum);
}
METAMARCH_HD Triple addGradient(const Shape& shape, Triple apart, Real factor, Triple sum) {
  sum = mulAdd(spread(shape.rows[0]), apart.x * factor, sum);
  sum = mulAdd(spread(shape.rows[1]), apart.y * factor, sum);
  return mulAdd(spread(shape.rows[2]), apart.z * factor, sum);
}

/// `from` less the squared length of `apart`.
METAMARCH_HD Real lessSquared(Real from, Triple apart) {
  return negMulAdd(apart.z, apart.z,
                   negMulAdd(apart.y, apart.y, negMulAdd(apart.x, apart.x, from)));
}

/// An element's term is weight * base, and twice its derivative by the squared distance is slope.
struct Term {
  Real weight, base, slope;
};

template <class Field>
METAMARCH_HD Term termAt(float strength, Triple apart) {
  if constexpr (Field::kBounded) {
    const Real rest = zeroIfNegative(lessSquared(1.0F, apart));
    const Real weight = rest * rest * strength;
    return {weight, rest, weight * -6.0F};
  } else {
    const Real inverse = reciprocal(maxOf(dot(apart, apart), 1e-6F));
    return {strength, inverse, inverse * inverse * (-2 * strength)};
  }
}

/// `sum` plus the element's term at p.
template <class Field>
METAMARCH_HD Real addTerm(const typename Field::Element& element, Triple p, Real sum) {
  const Term term = termAt<Field>(element.strength, separation(element, p));
  return mulAdd(term.weight, term.base, sum);
}

/// Sums the field along a column of a brick: 8 samples from `bottom` up in z.
template <class Field>
struct Column {
  Triple bottom;
  Real values[kBrickSamples] = {};

  METAMARCH_HD void operator()(const typename Field::Element& element) {
    METAMARCH_UNROLL
    for (int z = 0; z < kBrickSamples; ++z) {
      const Triple p{bottom.x, bottom.y, bottom.z + static_cast<float>(z)};
      values[z] = addTerm<Field>(element, p, values[z]);
    }
  }
};

/// Sums the field, its gradient and, if asked, its colour at one point.
template <class Field, bool Colored>
struct FieldSum {
  Triple point;
  Real value = 0.0F;
  Triple gradient = {};
  Triple color = {};  ///< Times color_weight.
  Real color_weight = 0.0F;

  METAMARCH_HD void operator()(const typename Field::Element& element) {
    const Triple apart = separation(element, point);
    const Term term = termAt<Field>(element.strength, apart);
    value = mulAdd(term.weight, term.base, value);
    gradient = addGradient(element, apart, term.slope, gradient);
    if constexpr (Colored) {
      const Real weight = maxOf(term.weight * term.base, 0.0F);
      color = mulAdd(spread(element.color), weight, color);
      color_weight = color_weight + weight;
    }
  }
};
