// The dual method's arithmetic, for one float and for a SIMD vector. Included like
// core/field-inl.hpp, and after it.

/// The quadratic error function: the sum of the squared distances to some planes, as x A x - 2 b x.
struct Quadric {
  Triple diagonal{};  ///< A's xx, yy and zz.
  Triple mixed{};     ///< A's yz, zx and xy.
  Triple pull{};      ///< b

  METAMARCH_HD void addPlane(Triple point, Triple n) {
    diagonal = {mulAdd(n.x, n.x, diagonal.x), mulAdd(n.y, n.y, diagonal.y),
                mulAdd(n.z, n.z, diagonal.z)};
    mixed = {mulAdd(n.y, n.z, mixed.x), mulAdd(n.z, n.x, mixed.y), mulAdd(n.x, n.y, mixed.z)};
    pull = mulAdd(n, dot(n, point), pull);
  }

  METAMARCH_HD Triple times(Triple p) const {
    return {dot({diagonal.x, mixed.z, mixed.y}, p), dot({mixed.z, diagonal.y, mixed.x}, p),
            dot({mixed.y, mixed.x, diagonal.z}, p)};
  }

  /// Where it is least, by Cramer's rule.
  METAMARCH_HD Triple minimum() const {
    const Triple& d = diagonal;
    const Triple& m = mixed;
    const Quadric adjugate{{negMulAdd(m.x, m.x, d.y * d.z), negMulAdd(m.y, m.y, d.z * d.x),
                            negMulAdd(m.z, m.z, d.x * d.y)},
                           {negMulAdd(d.x, m.x, m.y * m.z), negMulAdd(d.y, m.y, m.z * m.x),
                            negMulAdd(d.z, m.z, m.x * m.y)}};
    const Real determinant =
        dot({d.x, m.z, m.y}, {adjugate.diagonal.x, adjugate.mixed.z, adjugate.mixed.y});
    return scaled(adjugate.times(pull), reciprocal(determinant));
  }

  /// Where it is least within a box. Flat and ridged surfaces leave that open, so a spring of this
  /// stiffness draws it to `anchor`. If it leaves the box, a far stiffer spring holds it to the
  /// wall that it passed furthest, and it is found again: so it slides along a crease into the box.
  METAMARCH_HD Triple minimumWithin(Triple anchor, Real stiffness, Triple low, Triple high) const {
    constexpr float kWall = 1e3F;
    // From the anchor, where float32 has its digits.
    Quadric tied{plus(diagonal, {stiffness, stiffness, stiffness}), mixed,
                 minus(pull, times(anchor))};
    for (int walls = 0;; ++walls) {
      const Triple free = plus(anchor, tied.minimum());
      const Triple held{clamped(free.x, low.x, high.x), clamped(free.y, low.y, high.y),
                        clamped(free.z, low.z, high.z)};
      const Triple past{absOf(free.x - held.x), absOf(free.y - held.y), absOf(free.z - held.z)};
      const Real most = maxOf(past.x, maxOf(past.y, past.z));
      const Mask outside = most > 1.0F / 64;
      if (walls == 2 || !inOwnLanes(outside)) return held;
      const Real wall = select(outside, kWall, 0.0F);
      const Triple spring{select(past.x == most, wall, 0.0F), select(past.y == most, wall, 0.0F),
                          select(past.z == most, wall, 0.0F)};
      const Triple stretch = minus(held, anchor);
      tied.diagonal = plus(tied.diagonal, spring);
      tied.pull =
          plus(tied.pull, {spring.x * stretch.x, spring.y * stretch.y, spring.z * stretch.z});
    }
  }
};

/// Sums over the crossings of a cell's one loop, from the cell's first sample.
struct TangentPlanes {
  Quadric quadric{};
  Triple points{};
  Triple normals{};

  METAMARCH_HD void add(Triple point, Triple normal) {
    quadric.addPlane(point, normal);
    points = plus(points, point);
    normals = plus(normals, normal);
  }

  /// The vertex of the cell that starts at `sample`, from `count` crossings.
  METAMARCH_HD Triple vertex(const sheet::SheetView& sheet, Triple sample, Real count) const {
    // The anchor is the mean of the crossings, moved along the surface half way to the cell's
    // middle, or less if a wall is near. That evens out the quads. The roughness is 0 where the
    // normals agree, and at most 1.
    const sheet::DualTuning tuning = sheet::DualTuning::of(sheet.finishing);
    const Real share = reciprocal(count);
    const Triple normal = scaled(normals, share);
    const Triple mean = scaled(points, share);
    const Triple inward = minus({0.5F, 0.5F, 0.5F}, mean);
    const Triple along = minus(inward, scaled(normal, dot(normal, inward)));
    const Real reach = reciprocal(maxOf(maxOf(pace(mean.x, along.x), pace(mean.y, along.y)),
                                        maxOf(pace(mean.z, along.z), 2.0F)));
    const Real roughness = (1.0F - dot(normal, normal)) * tuning.caution;

    // A cell beyond the grid holds its vertex to the cap.
    const float margin = sheet.setting.placement.margin;
    const float cap = sheet.finishing.labelled ? 0.5F : margin;
    const Real gap = clamped(roughness, margin, 0.2F);
    const Triple last = sampleAt(sheet.setting.lattice.dims - Int3{1, 1, 1});
    return quadric.minimumWithin(
        mulAdd(along, reach, mean), mulAdd(roughness, 0.5F, tuning.stiffness) * count,
        limit(sample, last, cap, gap), limit(sample, last, cap, 1.0F - gap));
  }

 private:
  /// How many times a step would cover two thirds of the way from `place` to the cell's wall.
  static METAMARCH_HD Real pace(Real place, Real step) {
    return absOf(step) * 1.5F * reciprocal(maxOf(select(step < 0.0F, place, 1.0F - place), 1e-6F));
  }

  static METAMARCH_HD Triple limit(Triple sample, Triple last, float cap, Real within) {
    return {select(sample.x < 0.0F, 1 - cap, select(sample.x >= last.x, cap, within)),
            select(sample.y < 0.0F, 1 - cap, select(sample.y >= last.y, cap, within)),
            select(sample.z < 0.0F, 1 - cap, select(sample.z >= last.z, cap, within))};
  }
};

/// Which diagonal a quad is split on.
struct Split {
  Mask possible;  ///< Some diagonal stays within the envelope.
  Mask odd;       ///< It is the one from corner 1 to corner 3.
};

/// A quad's corners, in its edge's u, v and own axis, from the edge's first sample.
struct QuadCorners {
  Triple at[4];

  /// `in_cell` is on those axes too, but from the first sample of cell `quadrant`.
  METAMARCH_HD void set(int quadrant, Triple in_cell) {
    const int offsets = sheet::quadrantOf(quadrant);
    at[quadrant] = {in_cell.x - static_cast<float>(offsets & 1),
                    in_cell.y - static_cast<float>(offsets >> 1), in_cell.z};
  }

  /// The surface crosses the edge at `height`, and `facing` is its normal's part along the edge.
  METAMARCH_HD Split split(const Finishing& finishing, Real height, Real facing,
                           Triple cell) const {
    const float weight = sheet::DualTuning::of(finishing).length_weight;
    const Real even = costOf<0>(height, facing, cell, weight);
    const Real odd = costOf<1>(height, facing, cell, weight);
    return {minOf(even, odd) < FLT_MAX, odd < even};
  }

 private:
  /// Twice the area between the edge and two corners, seen along the edge.
  METAMARCH_HD Real wedge(int i, int j) const {
    return negMulAdd(at[i & 3].y, at[j & 3].x, at[i & 3].x * at[j & 3].y);
  }

  /// What it costs to split from corner `From`, or FLT_MAX if that leaves the envelope.
  template <int From>
  METAMARCH_HD Real costOf(Real height, Real facing, Triple cell, float length_weight) const {
    const Triple& a = at[From];
    const Triple& c = at[From + 2];
    // The diagonal passes between the edge and one of the other two corners, the near one.
    const Mask left = wedge(From, From + 2) > 0.0F;
    const Real across = absOf(wedge(From, From + 2));
    const Real before = wedge(From, From + 1);
    const Real after = wedge(From + 1, From + 2);
    const Real beyond = wedge(From + 2, From + 3);
    const Real last = wedge(From + 3, From);
    const Real near_z = select(left, at[From + 1].z, at[(From + 3) & 3].z);
    const Real far_z = select(left, at[(From + 3) & 3].z, at[From + 1].z);
    const Real near_a = select(left, after, beyond);
    const Real near_c = select(left, before, last);
    const Real far_a = select(left, beyond, after);
    const Real far_c = select(left, last, before);

    // It does so a share s of the way out, where the envelope runs from s z to 1 - s (1 - z). All
    // three are scaled here by near_a + near_c, and s has something to spare for rounding.
    const Real share = across * 1.0625F;
    const Real passes = mulAdd(near_a, a.z, near_c * c.z);
    const Mask within =
        passes > share * near_z && near_a + near_c - passes > share * (1.0F - near_z);

    // The split that passes nearer the crossing follows a crease. Where the surface is smooth the
    // two hardly differ in that, and the shorter diagonal makes the better triangles.
    const Real cuts = dot({far_a, far_c, across}, {a.z, c.z, far_z}) / (far_a + far_c + across);
    const Triple span{(a.x - c.x) * cell.x, (a.y - c.y) * cell.y, (a.z - c.z) * cell.z};
    const Real cost = mulAdd(dot(span, span), length_weight, absOf((cuts - height) * facing));
    return select(within, cost, FLT_MAX);
  }
};
