// The solvent-excluded surface, as a field for cloud/level_set.hpp: a point's distance from the
// nearest place that the probe's centre can reach, less the probe's radius. It is exact.
//
// That place is straight out from the point on the sphere that it lies deepest in, unless another
// sphere covers that spot. It is then on an arc (cloud/arcs.hpp).
#pragma once

#include "cloud/arcs.hpp"
#include "cloud/level_set.hpp"

namespace metamarch::cloud {

/// A point on a crossed edge is within a cell of the surface, so no more is looked at, in cells.
inline constexpr float kBeyondSurface = 1.1F;

/// The distance from a point to the brick that starts at a sample, squared.
METAMARCH_HD float squaredDistanceToBrick(Triple point, Int3 first) {
  constexpr float kHalf = 0.5F * kBrickCells;
  const Triple from = scalar::minus(point, scalar::sampleAt(first));
  const Triple apart{scalar::beyond(from.x - kHalf, kHalf), scalar::beyond(from.y - kHalf, kHalf),
                     scalar::beyond(from.z - kHalf, kHalf)};
  return scalar::dot(apart, apart);
}

/// Calls visit(atom) for each whose sphere comes within `extra` of a brick, until it returns false.
template <class Visit>
METAMARCH_HD void forEachAtomNear(const Spheres& spheres, Int3 first, float extra,
                                  const Visit& visit) {
  constexpr float kHalf = 0.5F * kBrickCells;
  const Triple middle = scalar::plus(scalar::sampleAt(first), {kHalf, kHalf, kHalf});
  spheres.bins.forEachRunNear(middle, kHalf + spheres.largest + extra, [&](Index from, Index end) {
    for (Index atom = from; atom < end; ++atom) {
      const float reach = spheres.radiusOf(atom) + extra;
      if (squaredDistanceToBrick(spheres.centreOf(atom), first) < reach * reach && !visit(atom))
        return false;
    }
    return true;
  });
}

/// For each candidate brick, the atoms that matter to it.
struct AtomsOfBrick {
  using Item = Index;

  Spheres spheres;
  Lattice lattice;
  const sheet::Seed* bricks;

  METAMARCH_HD void operator()(Index brick, Sink<Index>& sink) const {
    const Int3 first = lattice.inField(lattice.firstSample(bricks[brick].brick));
    const float extra = scalar::maxOf(kBeyondSurface - spheres.probe, kReachSlack);
    forEachAtomNear(spheres, first, extra, [&](Index atom) {
      sink(atom);
      return true;
    });
  }
};

/// Likewise, the arcs.
struct ArcsOfBrick {
  using Item = Index;

  Spheres spheres;
  Lists<Arc> arcs;
  Lattice lattice;
  const sheet::Seed* bricks;

  METAMARCH_HD void operator()(Index brick, Sink<Index>& sink) const {
    constexpr float kHalf = 0.5F * kBrickCells;
    constexpr float kToCorner = 1.7321F * kHalf;
    const Int3 first = lattice.inField(lattice.firstSample(bricks[brick].brick));
    const Triple middle = scalar::plus(scalar::sampleAt(first), {kHalf, kHalf, kHalf});
    const float extra = spheres.probe + kBeyondSurface;
    forEachAtomNear(spheres, first, extra, [&](Index atom) {
      for (const Arc* arc = arcs.begin(atom); arc != arcs.end(atom); ++arc) {
        const Triple apart = arc->separation(middle);
        if (scalar::dot(apart, apart) < (kToCorner + extra) * (kToCorner + extra))
          sink(static_cast<Index>(arc - arcs.items));
      }
      return true;
    });
  }
};

struct MoleculeField {
  struct Local {
    Index brick;
    float depths[64];  ///< For each sample of a layer, in the sphere that it lies deepest in.
    Index deepest[64];
  };

  Spheres spheres;
  Lists<Index> overlaps;  ///< These two are empty without a probe.
  Lists<Arc> arcs;
  Lists<Index> brick_atoms;
  Lists<Index> brick_arcs;

  /// The box of the atoms' spheres in a bin, for BlockKeys.
  METAMARCH_HD bool boxOf(Index bin, Float3& low, Float3& high) const {
    ParticleExtent box;
    for (Index atom = spheres.bins.starts[bin]; atom < spheres.bins.starts[bin + 1]; ++atom) {
      const Float3 at = spheres.bins.points[atom].at;
      box = box.merged({at, at, spheres.radiusOf(atom) + kReachSlack});
    }
    low = {box.min.x - box.radius, box.min.y - box.radius, box.min.z - box.radius};
    high = {box.max.x + box.radius, box.max.y + box.radius, box.max.z + box.radius};
    return true;
  }

  METAMARCH_HD Sides sidesIn(Int3 first) const {
    constexpr float kHalf = 0.5F * kBrickCells;
    Sides sides{false, true};
    forEachAtomNear(spheres, first, kReachSlack, [&](Index atom) {
      const Triple from = scalar::minus(spheres.centreOf(atom), scalar::sampleAt(first));
      const Triple farthest{fabsf(from.x - kHalf) + kHalf, fabsf(from.y - kHalf) + kHalf,
                            fabsf(from.z - kHalf) + kHalf};
      const float own = spheres.bins.points[atom].size;
      sides = {true, scalar::dot(farthest, farthest) >= kCovering * own * own};
      return sides.outside;
    });
    return sides;
  }

  template <class Team>
  METAMARCH_HD void load(Team& team, Local& local, Index brick, Int3) const {
    team.sync();
    if (team.lane() == 0) local.brick = brick;
    team.sync();
  }

  /// Each lane keeps to its own samples.
  template <class Team>
  METAMARCH_HD Bits layer(Team& team, Local& local, Int3 first, int z) const {
    const auto sample = [&](int bit) {
      return scalar::sampleAt(first + Int3{bit & 7, bit >> 3, z});
    };
    for (int bit = team.lane(); bit < 64; bit += Team::kLanes) {
      local.depths[bit] = 0;
      local.deepest[bit] = 0;
    }
    const Index brick = local.brick;
    for (const Index* atom = brick_atoms.begin(brick); atom != brick_atoms.end(brick); ++atom) {
      const Index index = *atom;
      const Triple centre = spheres.centreOf(index);
      const float radius = spheres.radiusOf(index);
      if (fabsf(centre.z - sample(0).z) > radius + kReachSlack) continue;
      for (int bit = team.lane(); bit < 64; bit += Team::kLanes) {
        const Triple apart = scalar::minus(sample(bit), centre);
        const float depth = radius - scalar::squareRoot(scalar::dot(apart, apart));
        const bool deeper = depth > local.depths[bit];
        local.deepest[bit] = deeper ? index : local.deepest[bit];
        local.depths[bit] = deeper ? depth : local.depths[bit];
      }
    }
    return team.vote([&](int bit) {
      if (local.depths[bit] <= 0) return false;
      if (local.depths[bit] >= spheres.probe) return true;
      return !isExposed(local.deepest[bit], sample(bit)) && fromArcs(brick, sample(bit)).value >= 0;
    });
  }

  METAMARCH_HD Reading at(const Local& local, Triple point) const {
    using namespace scalar;
    Reading reading{-FLT_MAX, {}, 0};
    const Index brick = local.brick;
    for (const Index* atom = brick_atoms.begin(brick); atom != brick_atoms.end(brick); ++atom) {
      const Triple apart = minus(point, spheres.centreOf(*atom));
      const float distance = squareRoot(dot(apart, apart));
      const float value = spheres.bins.points[*atom].size - distance;
      if (value > reading.value)
        reading = {value, scaled(apart, -1 / maxOf(distance, 1e-6F)), *atom};
    }
    const bool in_sphere = spheres.probe > 0 && reading.value > -spheres.probe;
    if (!in_sphere || isExposed(reading.nearest, point)) return reading;
    const Reading rolled = fromArcs(brick, point);
    return {rolled.value, rolled.gradient, reading.nearest};
  }

  METAMARCH_HD Triple blend(const Site& site, const ParticleSource& particles) const {
    return scalar::spread(particles.colorOf(spheres.bins.order[site.nearest]));
  }

 private:
  /// Whether the probe can touch the atom, straight out from a point.
  METAMARCH_HD bool isExposed(Index atom, Triple point) const {
    using namespace scalar;
    const Triple centre = spheres.centreOf(atom);
    const Triple out = minus(point, centre);
    const Triple spot =
        scaled(out, spheres.radiusOf(atom) * inverseRoot(maxOf(dot(out, out), 1e-12F)));
    for (const Index* other = overlaps.begin(atom); other != overlaps.end(atom); ++other) {
      const Triple apart = minus(spot, minus(spheres.centreOf(*other), centre));
      const float radius = spheres.radiusOf(*other);
      if (dot(apart, apart) < kCovering * radius * radius) return false;
    }
    return true;
  }

  METAMARCH_HD Reading fromArcs(Index brick, Triple point) const {
    using namespace scalar;
    const float farthest = spheres.probe + kBeyondSurface;
    float least = farthest * farthest;
    Triple nearest{};
    for (const Index* arc = brick_arcs.begin(brick); arc != brick_arcs.end(brick); ++arc) {
      const Triple apart = arcs.items[*arc].separation(point);
      if (dot(apart, apart) >= least) continue;
      least = dot(apart, apart);
      nearest = apart;
    }
    const float distance = squareRoot(least);
    return {distance - spheres.probe, scaled(nearest, 1 / maxOf(distance, 1e-6F)), 0};
  }
};

}  // namespace metamarch::cloud
