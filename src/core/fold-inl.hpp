// Folds a list of a tape's steps into values, a gradient and a colour, or bounds. Included like
// field-inl.hpp, and after shapes-inl.hpp.
//
// A list is a cursor, whose next(entry) is false at its end. It may leave out any step that makes
// no difference where it is used (core/pruning.hpp), and then gives the very same bits. The first
// step that it has in a group replaces the result, since all that came before made no difference.

/// How far two values are into each other's blend: from 0 outside it to 1/2 where they are equal.
METAMARCH_HD Real overlapOf(const Step& step, Real a, Real b) {
  return maxOf(step.blend - absOf(a - b), 0.0F) * step.blend_slope;
}

/// With no overlap it is exactly the lesser.
METAMARCH_HD Real smoothMin(const Step& step, Real a, Real b) {
  const Real overlap = overlapOf(step, a, b);
  return negMulAdd(overlap * step.blend, overlap, minOf(a, b));
}

METAMARCH_HD Real hollowed(Real distance, float shell) {
  return maxOf(distance, -shell - distance);
}

/// What a step makes of the result so far and its own distance.
METAMARCH_HD Real applied(const Step& step, Real so_far, Real own) {
  return smoothMin(step, so_far * step.outer, own * step.inner) * step.outer;
}

/// What a step that overrides all before it makes of its own distance: -1 times that if it
/// subtracts.
METAMARCH_HD float signOf(const Step& step) {
  return step.outer * step.inner;
}

/// A fold that is under way. `Rules` has a State, and says how to get one of a `constant` or a
/// `shape`, make it `hollow`, `apply` it, and `begin` a result with it.
template <class Rules>
struct Folding {
  using State = typename Rules::State;
  /// It is kept apart, so that the rest can stay in registers.
  using Stack = State[kMaxOpenGroups];

  State* outer_results;
  State result;
  std::uint64_t outer_started = 0;
  bool started = false;

  METAMARCH_HD void take(Entry entry, const Step& step, const Rules& rules) {
    if ((entry & kOpens) != 0) {
      if (started) *outer_results++ = result;
      outer_started = outer_started << 1 | (started ? 1 : 0);
      started = false;
      return;
    }
    State own = result;
    if ((entry & kCloses) != 0) {
      started = (outer_started & 1) != 0;
      outer_started >>= 1;
      if (started) result = *--outer_results;
    } else {
      own = rules.shape(step);
    }
    if ((entry & kHollows) != 0) rules.hollow(own, step.shell);
    if (started) {
      rules.apply(step, own, result);
    } else {
      result = rules.begin(step, own);
    }
    started = true;
  }
};

template <class Rules, class List>
METAMARCH_HD typename Rules::State fold(const Step* steps, List& list, const Rules& rules) {
  typename Folding<Rules>::Stack stack;
  Folding<Rules> folding{stack, rules.constant(kNothing)};
  for (Entry entry = 0; list.next(entry);) {
#ifdef __CUDA_ARCH__
    const Step step = steps[entry & kStepIndex];  // As a copy, it takes a few wide loads.
#else
    const Step& step = steps[entry & kStepIndex];
#endif
    folding.take(entry, step, rules);
  }
  return folding.result;
}

/// The values at several points. Its list must have no paint.
template <int Count>
struct ValuesAt {
  struct State {
    Real values[Count];
  };
  Triple points[Count];

  METAMARCH_HD State constant(Real value) const {
    State state;
    METAMARCH_UNROLL
    for (int i = 0; i < Count; ++i) state.values[i] = value;
    return state;
  }
  METAMARCH_HD State shape(const Step& step) const {
    Distance distances[Count];
    measure(step, points, distances);
    State state;
    METAMARCH_UNROLL
    for (int i = 0; i < Count; ++i) state.values[i] = distances[i].value;
    return state;
  }
  METAMARCH_HD void hollow(State& own, float shell) const {
    METAMARCH_UNROLL
    for (int i = 0; i < Count; ++i) own.values[i] = hollowed(own.values[i], shell);
  }
  METAMARCH_HD State begin(const Step& step, State own) const {
    METAMARCH_UNROLL
    for (Real& value : own.values) value = value * signOf(step);
    return own;
  }
  METAMARCH_HD void apply(const Step& step, const State& own, State& result) const {
    METAMARCH_UNROLL
    for (int i = 0; i < Count; ++i) {
      result.values[i] = applied(step, result.values[i], own.values[i]);
    }
  }
};

/// The value, its gradient and, if asked, the colour at one point.
template <bool Colored>
struct ShadingAt {
  struct State {
    Real value;
    Triple gradient;
    Triple color;
  };
  Triple point[1];

  /// At a share of 0 or 1 it is exactly one of the two.
  static METAMARCH_HD Triple mixed(Triple from, Triple to, Real share) {
    return mulAdd(to, share, scaled(from, 1.0F - share));
  }
  static METAMARCH_HD Real eased(Real share) {
    return share * share * negMulAdd(share, 2.0F, 3.0F);
  }

  METAMARCH_HD State constant(Real value) const { return {value, {}, {}}; }
  METAMARCH_HD State shape(const Step& step) const {
    Distance distance[1];
    measure(step, point, distance);
    return {distance[0].value, distance[0].gradient, Colored ? spread(step.color) : Triple{}};
  }
  METAMARCH_HD void hollow(State& own, float shell) const {
    const Real value = hollowed(own.value, shell);
    own.gradient = scaled(own.gradient, select(value == own.value, 1.0F, -1.0F));
    own.value = value;
  }
  METAMARCH_HD State begin(const Step& step, const State& own) const {
    return {own.value * signOf(step), scaled(own.gradient, signOf(step)), own.color};
  }
  METAMARCH_HD void apply(const Step& step, const State& own, State& result) const {
    if ((step.entry & kPaints) != 0) {
      const Real fading = minOf(2.0F * step.blend_slope * (step.blend - own.value), 1.0F);
      const Real share = select(own.value < 0.0F, 1.0F, eased(maxOf(fading, 0.0F)));
      if constexpr (Colored) result.color = mixed(result.color, own.color, share);
      return;
    }
    const Real a = result.value * step.outer;
    const Real d = own.value * step.inner;
    const Real overlap = overlapOf(step, a, d);
    const Real share = select(d < a, 1.0F - overlap, overlap);  // The derivative of smoothMin by d.
    result.value = applied(step, result.value, own.value);
    result.gradient = mixed(result.gradient, scaled(own.gradient, signOf(step)), share);
    if (Colored && (step.entry & kKeepsColor) == 0) {
      result.color = mixed(result.color, own.color, eased(share));
    }
  }
};

/// Bounds over several balls of one radius. A distance changes no faster than the point moves, so
/// its value at the centre bounds it. For each step but an opening one, the list is asked to
/// record(where the step may matter, where it overrides all before it), or to recordFirst() if both
/// are everywhere.
///
/// Every operation moves both ends of a bound by as much as the radius changes. So the bounds over
/// smaller balls follow from these.
template <int Count, class List>
struct BoundsOver {
  struct State {
    Interval values[Count];
  };
  Triple centres[Count];
  float radius;
  List& list;

  static METAMARCH_HD Interval times(const Interval& values, float sign) {
    return sign > 0 ? values : Interval{0.0F - values.high, 0.0F - values.low};
  }

  METAMARCH_HD State constant(Real value) const {
    State state;
    METAMARCH_UNROLL
    for (int i = 0; i < Count; ++i) state.values[i] = {value, value};
    return state;
  }
  METAMARCH_HD State shape(const Step& step) const {
    Distance distances[Count];
    measure<true>(step, centres, distances);
    return around(step, distances);
  }
  METAMARCH_HD State around(const Step& step, const Distance (&distances)[Count]) const {
    const float reach = radius + step.slack;
    State state;
    METAMARCH_UNROLL
    for (int i = 0; i < Count; ++i) {
      state.values[i] = {distances[i].value - reach, distances[i].value + reach};
    }
    return state;
  }
  METAMARCH_HD void hollow(State& own, float shell) const {
    METAMARCH_UNROLL
    for (Interval& d : own.values) {
      const Real high = maxOf(hollowed(d.low, shell), hollowed(d.high, shell));
      d = {high - (d.high - d.low), high};
    }
  }
  METAMARCH_HD State begin(const Step& step, State own) const {
    METAMARCH_UNROLL
    for (Interval& d : own.values) d = times(d, signOf(step));
    list.recordFirst();
    return own;
  }
  METAMARCH_HD void apply(const Step& step, const State& own, State& result) const {
    const bool paints = (step.entry & kPaints) != 0;
    Mask matters[Count];
    Mask overrides[Count];
    METAMARCH_UNROLL
    for (int i = 0; i < Count; ++i) {
      // Paint matters as an added shape would, against a result of zero.
      const Interval a = paints ? Interval{-kNothing, 0.0F} : times(result.values[i], step.outer);
      const Interval d = times(own.values[i], step.inner);
      matters[i] = d.low - a.high <= step.blend;
      overrides[i] = a.low - d.high > step.blend;
      if (paints) continue;
      result.values[i] =
          times({smoothMin(step, a.low, d.low), smoothMin(step, a.high, d.high)}, step.outer);
    }
    list.record(matters, overrides);
  }
};

/// The radius of the ball round a cube with this half-side.
METAMARCH_HD float radiusRound(float half) {
  return 1.7320509F * half;
}

/// `octet` counts from 0 to 3 on each axis, in the brick that starts at `corner`.
METAMARCH_HD Triple octetMiddle(Triple corner, Triple octet) {
  return mulAdd(octet, 2.0F, plus(corner, {0.5F, 0.5F, 0.5F}));
}

/// What the bounds out to kToOctetEdges say of an octet.
struct OctetVerdict {
  Mask near;    ///< A crossing may need the field there.
  Mask mixed;   ///< Its samples may differ.
  Mask inside;  ///< If they do not.

  /// The crossings of a cap are anywhere inside.
  static METAMARCH_HD OctetVerdict of(const Interval& values, const Level& level, bool capped) {
    constexpr float kBeyond = kToOctetEdges - kToOctetSamples;
    const Interval samples{values.low + kBeyond, values.high - kBeyond};
    const Mask reached = values.mayBeInside(level);
    return {capped ? reached : reached && values.mayBeOutside(level),
            samples.mayBeInside(level) && samples.mayBeOutside(level), samples.mayBeInside(level)};
  }
};

/// What `refine` asks of a field. The list must have the steps for the colour only if it is wanted.
template <bool Colored, class List>
METAMARCH_HD void shade(const Step* steps, List& list, FieldSum<SolidField, Colored>& sum) {
  const auto result = fold(steps, list, ShadingAt<Colored>{{sum.point}});
  sum.value = result.value;
  sum.gradient = result.gradient;
  sum.color = result.color;
  sum.color_weight = 1.0F;
}
