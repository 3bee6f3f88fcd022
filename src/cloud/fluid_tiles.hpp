// Where a fluid's density is kept: on a lattice of *nodes*, usually one particle's radius apart, in
// tiles of 8 x 8 x 8. Only the tiles near particles exist.
//
// Each tile has a *coarse* density, more widely blurred, at every other node. It says how deep in
// the liquid a place is. Only a tile that is neither empty nor deep has a *slot* of its own, for
// the fine density at every node.
//
// Bins are as large as tiles, and are set off so that a tile is reached from just two on each axis:
//
//   points  0 . . . . 5 . . 8 . . . . 13. . 16
//   bins    |------ 0 ------|------ 1 ------|
//   nodes             0 1 2 3 4 5 6 7 8
//   tiles             |------ 0 ----|
#pragma once

#include "cloud/bins.hpp"

namespace metamarch::cloud {

inline constexpr int kTileNodes = 8;
inline constexpr int kNodesInTile = kTileNodes * kTileNodes * kTileNodes;
inline constexpr int kCoarseNodes = kTileNodes / 2;
inline constexpr int kCoarseInTile = kCoarseNodes * kCoarseNodes * kCoarseNodes;

/// From a node's coordinates to those of the points.
inline constexpr int kFirstNode = 5;

/// Coarse densities, where the liquid at rest has 1. A lone drop reaches 0.1, a sheet one particle
/// thick 0.46, and the surface of a pool 0.5.
inline constexpr float kEmptyBelow = 0.015F;
inline constexpr float kDropsBelow = 0.1F;
inline constexpr float kFillsFrom = 0.7F;
inline constexpr float kDeepFrom = 0.88F;

/// The tiles that need no slot of their own share these.
inline constexpr Index kEmptySlot = 0;
inline constexpr Index kDeepSlot = 1;
inline constexpr Index kSharedSlots = 2;

/// A tile and its 26 neighbours, with x fastest.
struct Around {
  static constexpr int kCount = 27;
  Index of[kCount];

  static METAMARCH_HD Int3 stepTo(int side) { return unflatten(side, {3, 3, 3}) - Int3{1, 1, 1}; }
};

/// Reads values that are kept in tiles of 2^Shift nodes a side, in or next to one tile.
template <int Shift>
struct TileReader {
  const float* values;
  const Around& around;

  METAMARCH_HD float at(int x, int y, int z) const {
    constexpr int kLast = (1 << Shift) - 1;
    const std::size_t tile = around.of[13 + (x >> Shift) + 3 * (y >> Shift) + 9 * (z >> Shift)];
    return values[tile << 3 * Shift | (x & kLast) | (y & kLast) << Shift |
                  (z & kLast) << 2 * Shift];
  }

  /// Trilinear.
  METAMARCH_HD float between(Triple place) const {
    const Int3 node = floorOf(place);
    const Triple share = scalar::minus(place, scalar::sampleAt(node));
    const auto mix = [](float a, float b, float t) { return scalar::mulAdd(b - a, t, a); };
    const auto row = [&](int y, int z) {
      return mix(at(node.x, y, z), at(node.x + 1, y, z), share.x);
    };
    const auto layer = [&](int z) { return mix(row(node.y, z), row(node.y + 1, z), share.y); };
    return mix(layer(node.z), layer(node.z + 1), share.z);
  }
};

struct Tiles {
  CellSet cells;
  Around* around;  ///< Where there is no tile, it names one more after the last, which is empty.
  float* coarse;
  Index* slots;  ///< Each tile's.

  METAMARCH_HD TileReader<2> coarseNear(Index tile) const { return {coarse, around[tile]}; }
};

/// Lists the keys of the tiles that each bin reaches.
struct TileKeys {
  using Item = Key;

  CellSet bins;

  METAMARCH_HD void operator()(Index bin, Sink<Key>& sink) const {
    const Int3 cell = bins.cellAt(bin);
    for (int corner = 0; corner < 8; ++corner) {
      const Int3 tile = cell - unflatten(corner, {2, 2, 2});
      if (bins.box.holds(tile)) sink(bins.box.keyOf(tile));
    }
  }
};

/// Runs for each side of each tile.
struct LinkTiles {
  Tiles tiles;

  METAMARCH_HD void operator()(Index index) const {
    const Index tile = index / Around::kCount;
    const int side = static_cast<int>(index % Around::kCount);
    tiles.around[tile].of[side] = tiles.cells.find(tiles.cells.cellAt(tile) + Around::stepTo(side));
  }
};

/// Gives each tile a shared slot, or counts it as needing its own. The empty one is among them.
struct SortTiles {
  Tiles tiles;
  Tally* counts;

  METAMARCH_HD void operator()(Index tile) const {
    float least = 1;
    float most = 0;
    for (int z = 0; z <= kCoarseNodes && tile < tiles.cells.index.count; ++z) {
      for (int y = 0; y <= kCoarseNodes; ++y) {
        for (int x = 0; x <= kCoarseNodes; ++x) {
          const float density = tiles.coarseNear(tile).at(x, y, z);
          least = scalar::minOf(least, density);
          most = scalar::maxOf(most, density);
        }
      }
    }
    tiles.slots[tile] = most < kEmptyBelow   ? kEmptySlot
                        : least >= kDeepFrom ? kDeepSlot
                                             : kSharedSlots;
    counts[tile] = {tiles.slots[tile] == kSharedSlots ? 1U : 0U, 0};
  }
};

struct HandOutSlots {
  Tiles tiles;
  const Tally* firsts;
  Index* tile_of_slot;

  METAMARCH_HD void operator()(Index tile) const {
    if (tiles.slots[tile] != kSharedSlots) return;
    tiles.slots[tile] = static_cast<Index>(kSharedSlots + firsts[tile].first);
    tile_of_slot[tiles.slots[tile]] = tile;
  }
};

}  // namespace metamarch::cloud
