// A fluid's density, whose half level is its surface. Blurring leaves the half level of a flat
// surface in its place, so the liquid keeps its volume.
//
// Each particle is spread over the 27 nodes round it by a quadratic B-spline, as in
// particle-in-cell codes (Hockney and Eastwood's "triangular-shaped cloud"), and the nodes are then
// blurred. The sums are integers, so they do not depend on the order of the particles.
#pragma once

#include "cloud/fluid_tiles.hpp"

namespace metamarch::cloud {

/// The sums stop here, so that blurring them cannot overflow. It is some hundred times the density
/// of a liquid at rest.
inline constexpr std::uint32_t kFullSum = 1U << 25;

/// What a particle adds to the sums, and what a sum of 1 means for the density.
struct Weights {
  float particle;
  float density;
};

/// The sums of a cube of nodes, with x fastest.
template <int Side>
struct Sums {
  static constexpr int kCount = Side * Side * Side;
  std::uint32_t of[kCount];

  template <class Team>
  METAMARCH_HD void clear(Team& team) {
    team.sync();
    for (int i = team.lane(); i < kCount; i += Team::kLanes) of[i] = 0;
    team.sync();
  }

  /// Spreads the points from `first` to `end`. `place(point)` gives where one lies among the nodes,
  /// plus a half, and what it weighs.
  template <class Team, class Place>
  METAMARCH_HD void add(Team& team, Index first, Index end, const Place& place) {
    constexpr Index kBeforeOverflow = 1024;
    for (; first < end; first += kBeforeOverflow) {
      for (Index i = first + team.lane(); i < end && i < first + kBeforeOverflow; i += Team::kLanes)
        spread(team, place(i));
      if (end - first > kBeforeOverflow / 8) limit(team);
    }
  }

  template <class Team>
  METAMARCH_HD void limit(Team& team) {
    team.sync();
    for (int i = team.lane(); i < kCount; i += Team::kLanes)
      of[i] = of[i] < kFullSum ? of[i] : kFullSum;
    team.sync();
  }

  /// Blurs by 1 2 1 along x and y, with the help of `spare`.
  template <class Team>
  METAMARCH_HD void blurLayers(Team& team, Sums& spare) {
    limit(team);
    for (int i = team.lane(); i < kCount - 2; i += Team::kLanes)
      spare.of[i] = of[i] + 2 * of[i + 1] + of[i + 2];
    team.sync();
    for (int i = team.lane(); i < kCount - 2 - 2 * Side; i += Team::kLanes)
      of[i] = spare.of[i] + 2 * spare.of[i + Side] + spare.of[i + 2 * Side];
    team.sync();
  }

  /// After that, the fully blurred sum at the node (x + 1, y + 1, z + 1).
  METAMARCH_HD float blurredAt(int x, int y, int z) const {
    const std::uint32_t* column = of + (z * Side + y) * Side + x;
    const std::uint32_t sum = column[0] + 2 * column[Side * Side] + column[2 * Side * Side];
    return static_cast<float>(static_cast<int>(sum >> 1)) * (1.0F / 32);
  }

 private:
  struct Spline {
    int first;
    float weights[3];

    static METAMARCH_HD Spline at(float place) {
      const int nearest = floorOf(place);
      const float after = place - static_cast<float>(nearest);
      const float before = 1 - after;
      return {nearest - 1,
              {0.5F * before * before, scalar::mulAdd(before, after, 0.5F), 0.5F * after * after}};
    }
  };

  template <class Team>
  METAMARCH_HD void spread(Team& team, const Point& point) {
    const auto reaches = [](float place) { return place >= -1 && place < Side + 1; };
    if (!reaches(point.at.x) || !reaches(point.at.y) || !reaches(point.at.z)) return;
    const auto has = [](int node) { return static_cast<unsigned>(node) < Side; };
    const Spline x = Spline::at(point.at.x);
    const Spline y = Spline::at(point.at.y);
    const Spline z = Spline::at(point.at.z);
    METAMARCH_UNROLL
    for (int row = 0; row < 9; ++row) {
      if (!has(y.first + row % 3) || !has(z.first + row / 3)) continue;
      const int start = ((z.first + row / 3) * Side + y.first + row % 3) * Side + x.first;
      const float weight = point.size * z.weights[row / 3] * y.weights[row % 3];
      METAMARCH_UNROLL
      for (int i = 0; i < 3; ++i) {
        const auto share = static_cast<int>(scalar::mulAdd(weight, x.weights[i], 0.5F));
        if (has(x.first + i)) team.add(of[start + i], static_cast<std::uint32_t>(share));
      }
    }
  }
};

/// What one bin's particles add to the coarse nodes: from 3 before the first of its own tile's.
using CoarseSums = Sums<kCoarseNodes + 2>;

struct SpreadCoarse {
  using Scratch = CoarseSums;

  Bins bins;
  Weights weights;
  CoarseSums* sums;

  template <class Team>
  METAMARCH_HD void operator()(Team& team, Scratch& own, Index bin) const {
    const Triple corner = scalar::sampleAt(bins.cells.cellAt(bin) * kTileNodes);
    own.clear(team);
    own.add(team, bins.starts[bin], bins.starts[bin + 1], [&](Index i) {
      const Triple at = scalar::minus(scalar::spread(bins.points[i].at), corner);
      return Point{{at.x / 2 + 1, at.y / 2 + 1, at.z / 2 + 1}, weights.particle};
    });
    own.limit(team);
    for (int i = team.lane(); i < CoarseSums::kCount; i += Team::kLanes)
      sums[bin].of[i] = own.of[i];
  }
};

/// Runs for the empty tile too.
struct BlurCoarse {
  struct Scratch {
    CoarseSums own;
    CoarseSums spare;
  };

  Tiles tiles;
  CellSet bins;
  const CoarseSums* sums;
  Weights weights;

  template <class Team>
  METAMARCH_HD void operator()(Team& team, Scratch& scratch, Index tile) const {
    constexpr int kSide = kCoarseNodes + 2;
    scratch.own.clear(team);
    const bool real = tile < tiles.cells.index.count;
    const Int3 cell = real ? tiles.cells.cellAt(tile) : Int3{};
    for (int corner = 0; corner < 8 && real; ++corner) {
      const Int3 step = unflatten(corner, {2, 2, 2});
      const Index bin = bins.find(cell + step);
      if (bin == bins.index.count) continue;
      // The last four of the lower bin's six nodes are the tile's first four, and so on.
      const Int3 to = step * 2;
      const Int3 from = Int3{2, 2, 2} - to;
      for (int i = team.lane(); i < 64; i += Team::kLanes) {
        const int offset = ((i >> 4) * kSide + (i >> 2 & 3)) * kSide + (i & 3);
        scratch.own.of[(to.z * kSide + to.y) * kSide + to.x + offset] +=
            sums[bin].of[(from.z * kSide + from.y) * kSide + from.x + offset];
      }
      team.sync();
    }
    scratch.own.blurLayers(team, scratch.spare);
    for (int i = team.lane(); i < kCoarseInTile; i += Team::kLanes) {
      // A coarse node stands for eight.
      const float density =
          scratch.own.blurredAt(i & 3, i >> 2 & 3, i >> 4) * (weights.density / 8);
      tiles.coarse[std::size_t{tile} * kCoarseInTile + i] = scalar::minOf(density, 1);
    }
  }
};

/// Blurring spreads a drop or a thread so thin that it would shrink or vanish. So a particle with
/// few neighbours weighs more, by just enough to keep its volume. Runs for each bin.
struct WeighParticles {
  struct Scratch {};

  Bins bins;
  Tiles tiles;
  Weights weights;
  float reach;  ///< In nodes, within which neighbours count. 0 weighs all alike.

  template <class Team>
  METAMARCH_HD void operator()(Team& team, Scratch&, Index bin) const {
    const Int3 cell = bins.cells.cellAt(bin);
    const TileReader<2> coarse = tiles.coarseNear(tiles.cells.find(cell));
    const Triple zero =
        scalar::sampleAt(cell * kTileNodes + Int3{kFirstNode, kFirstNode, kFirstNode});
    for (Index i = bins.starts[bin] + team.lane(); i < bins.starts[bin + 1]; i += Team::kLanes) {
      const Triple at = scalar::spread(bins.points[i].at);
      // The skin of a body of liquid has few neighbours too, but is not thin.
      const float depth = coarse.between(scalar::scaled(scalar::minus(at, zero), 0.5F));
      const float thinness = reach > 0 ? scalar::clamped((0.52F - depth) * 10, 0, 1) : 0;
      const float gain = thinness > 0 ? scalar::mulAdd(gainAt(at) - 1, thinness, 1) : 1;
      bins.points[i].size = weights.particle * gain;
    }
  }

 private:
  /// The crowd is a sum of kernels: 1 for a lone particle, 1.8 in a thread and 3.2 in a sheet. The
  /// power law is fitted to the gains that give each of those its volume.
  METAMARCH_HD float gainAt(Triple at) const {
    constexpr int kOne = 1 << 16;
    constexpr int kNeedsNoGain = 4 * kOne;
    int crowd = 0;
    bins.forEachRunNear(at, reach, [&](Index first, Index end) {
      for (Index i = first; i < end && crowd < kNeedsNoGain; ++i) {
        const Triple apart = scalar::minus(scalar::spread(bins.points[i].at), at);
        const float rest =
            scalar::maxOf(scalar::lessSquared(1, scalar::scaled(apart, 1 / reach)), 0);
        crowd += static_cast<int>(rest * rest * rest * kOne);
      }
      return crowd < kNeedsNoGain;
    });
    return scalar::maxOf(2.48F * powf(static_cast<float>(crowd) / kOne, -0.71F), 1);
  }
};

/// The coarse density at every node of a tile.
struct Depths {
  static constexpr int kSide = kCoarseNodes + 1;
  float corners[kSide * kSide * kSide];

  template <class Team>
  METAMARCH_HD void load(Team& team, const TileReader<2>& coarse) {
    team.sync();
    for (int i = team.lane(); i < kSide * kSide * kSide; i += Team::kLanes)
      corners[i] = coarse.at(i % kSide, i / kSide % kSide, i / (kSide * kSide));
    team.sync();
  }

  METAMARCH_HD float at(int x, int y, int z) const {
    const float* low = corners + ((z >> 1) * kSide + (y >> 1)) * kSide + (x >> 1);
    const auto row = [&](const float* from) { return from[0] + from[x & 1]; };
    const auto layer = [&](const float* from) { return row(from) + row(from + (y & 1) * kSide); };
    return (layer(low) + layer(low + (z & 1) * kSide * kSide)) * 0.125F;
  }
};

/// The fine density, less a half, so that the surface is where it is zero.
struct Density {
  float* nodes;    ///< For each slot.
  Around* around;  ///< Each slot's neighbours, as slots.
  Bits* band;      ///< For each layer of each slot, the nodes that are to be smoothed.
  Bits* inside;    ///< Likewise, the nodes whose value is not negative.
};

/// Runs for each slot, and counts the nodes of its band.
struct SpreadFine {
  struct Scratch {
    Sums<kTileNodes + 2> own;
    Sums<kTileNodes + 2> spare;
    Depths depths;
  };

  Bins bins;
  Tiles tiles;
  const Index* tile_of_slot;
  Weights weights;
  Density density;
  Tally* counts;

  template <class Team>
  METAMARCH_HD void operator()(Team& team, Scratch& scratch, Index slot) const {
    float* nodes = density.nodes + std::size_t{slot} * kNodesInTile;
    if (slot < kSharedSlots) {
      for (int i = team.lane(); i < kNodesInTile; i += Team::kLanes)
        nodes[i] = slot == kDeepSlot ? 0.5F : -0.5F;
      if (team.lane() == 0) counts[slot] = {};
      return;
    }
    const Index tile = tile_of_slot[slot];
    for (int side = team.lane(); side < Around::kCount; side += Team::kLanes)
      density.around[slot].of[side] = tiles.slots[tiles.around[tile].of[side]];
    spread(team, scratch.own, tiles.cells.cellAt(tile));
    scratch.own.blurLayers(team, scratch.spare);
    scratch.depths.load(team, tiles.coarseNear(tile));

    std::uint64_t count = 0;
    for (int z = 0; z < kTileNodes; ++z) {
      const Bits band = team.vote([&](int bit) {
        const float depth = scratch.depths.at(bit & 7, bit >> 3, z);
        const float value = scratch.own.blurredAt(bit & 7, bit >> 3, z) * weights.density;
        // Under the surface, the gaps between particles are filled, so that there are no bubbles.
        const float fill =
            scalar::clamped((depth - kFillsFrom) * (1 / (kDeepFrom - kFillsFrom)), 0, 1);
        nodes[64 * z + bit] = scalar::mulAdd(1 - value, fill, value) - 0.5F;
        return (depth > kDropsBelow) & (depth < kDeepFrom);
      });
      if (team.lane() == 0) density.band[std::size_t{slot} * kTileNodes + z] = band;
      count += countBits(band);
    }
    if (team.lane() == 0) counts[slot] = {count, 0};
  }

 private:
  template <class Team>
  METAMARCH_HD void spread(Team& team, Sums<kTileNodes + 2>& sums, Int3 cell) const {
    const Triple corner = scalar::sampleAt(cell * kTileNodes);
    constexpr float kToFirstSum = 1.5F - kFirstNode;
    sums.clear(team);
    bins.forEachRun(cell, cell + Int3{1, 1, 1}, [&](Index first, Index end) {
      sums.add(team, first, end, [&](Index i) {
        const Point point = bins.points[i];
        const Triple at = scalar::minus(scalar::spread(point.at), corner);
        return Point{{at.x + kToFirstSum, at.y + kToFirstSum, at.z + kToFirstSum}, point.size};
      });
      return true;
    });
  }
};

}  // namespace metamarch::cloud
