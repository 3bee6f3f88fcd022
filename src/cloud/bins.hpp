// Particles sorted into cubic bins. Only the bins that hold any are kept.
#pragma once

#include "cloud/lists.hpp"

namespace metamarch::cloud {

/// A particle in the coordinates of its bins.
struct alignas(16) Point {
  Float3 at;
  float size;  ///< An atom's radius, or what a particle of a fluid weighs.
};

/// Where particles lie among the bins.
struct Binning {
  ParticleArrays particles;
  Vec3 zero;     ///< In the particles' own coordinates.
  double scale;  ///< A particle at p has the point (p - zero) * scale.
  float inverse_side;
  KeyBox box;  ///< Particles beyond it are left out.

  METAMARCH_HD Point pointOf(Index index) const {
    const ParticleExtent particle = particles.extent(index);
    return {{static_cast<float>((particle.min.x - zero[0]) * scale),
             static_cast<float>((particle.min.y - zero[1]) * scale),
             static_cast<float>((particle.min.z - zero[2]) * scale)},
            static_cast<float>(particle.radius * scale)};
  }
};

struct KeyParticles {
  Binning binning;
  Key* keys;

  METAMARCH_HD void operator()(Index index) const {
    const Point point = binning.pointOf(index);
    const Triple at = scalar::scaled(scalar::spread(point.at), binning.inverse_side);
    const bool usable = point.size > 0 && fabsf(at.x) + fabsf(at.y) + fabsf(at.z) < 0x1p24F;
    const bool kept = usable && binning.box.holds(floorOf(at));
    keys[index] = kept ? binning.box.keyOf(floorOf(at)) : binning.box.count();
  }
};

struct GatherPoints {
  Binning binning;
  const Index* order;
  Point* points;

  METAMARCH_HD void operator()(Index index) const { points[index] = binning.pointOf(order[index]); }
};

struct Bins {
  CellSet cells;
  float inverse_side;
  const Index* starts;  ///< Each bin's first point, and after them the end of the last.
  const Index* order;   ///< Each point's particle.
  Point* points;

  METAMARCH_HD Int3 binOf(Triple at) const { return floorOf(scalar::scaled(at, inverse_side)); }

  /// Calls visit(first, end) for runs of points that hold all the bins from `low` to `high`, until
  /// it returns false.
  template <class Visit>
  METAMARCH_HD void forEachRun(Int3 low, Int3 high, const Visit& visit) const {
    const KeyBox& box = cells.box;
    const Int3 last = box.first + box.size - Int3{1, 1, 1};
    const int left = low.x > box.first.x ? low.x : box.first.x;
    const int right = high.x < last.x ? high.x : last.x;
    for (int z = low.z; z <= high.z && left <= right; ++z) {
      for (int y = low.y; y <= high.y; ++y) {
        if (!box.holds({left, y, z})) continue;
        const Key key = box.keyOf({left, y, z});
        const Index first = starts[cells.index.countBelow(key)];
        const Index end = starts[cells.index.countBelow(key + (right - left) + 1)];
        if (first < end && !visit(first, end)) return;
      }
    }
  }

  /// The same for the bins within `reach` of a place, along each axis.
  template <class Visit>
  METAMARCH_HD void forEachRunNear(Triple at, float reach, const Visit& visit) const {
    const Triple corner{reach, reach, reach};
    forEachRun(binOf(scalar::minus(at, corner)), binOf(scalar::plus(at, corner)), visit);
  }
};

}  // namespace metamarch::cloud
