// A fluid's density between its nodes, as a field for cloud/level_set.hpp: the cubic B-spline,
// whose normals are smooth too.
#pragma once

#include "cloud/fluid_density.hpp"
#include "cloud/level_set.hpp"

namespace metamarch::cloud {

/// The most nodes in a cell, so that a brick depends on at most kMostBrickNodes along an axis.
inline constexpr double kMostNodesInCell = 1.14;
inline constexpr int kMostBrickNodes = 12;

/// The weights of the four nodes from `first`, at one place between the middle two.
struct CubicSpline {
  int first;
  float weights[4];

  static METAMARCH_HD CubicSpline at(float place) {
    using scalar::mulAdd;
    const int node = floorOf(place);
    const float t = place - static_cast<float>(node);
    const float s = 1 - t;
    return {node - 1,
            {s * s * s * (1.0F / 6), mulAdd(mulAdd(t, 0.5F, -1), t * t, 2.0F / 3),
             mulAdd(mulAdd(s, 0.5F, -1), s * s, 2.0F / 3), t * t * t * (1.0F / 6)}};
  }

  /// The weights that give the derivative.
  static METAMARCH_HD CubicSpline slopeAt(float place) {
    const int node = floorOf(place);
    const float t = place - static_cast<float>(node);
    const float s = 1 - t;
    return {node - 1,
            {-0.5F * s * s, scalar::mulAdd(t, 1.5F, -2) * t, scalar::mulAdd(s, -1.5F, 2) * s,
             0.5F * t * t}};
  }

  METAMARCH_HD float of(const float* values, int stride) const {
    using scalar::mulAdd;
    return mulAdd(values[3 * stride], weights[3],
                  mulAdd(values[2 * stride], weights[2],
                         mulAdd(values[stride], weights[1], values[0] * weights[0])));
  }
};

struct FluidField {
  static constexpr int kRow = kMostBrickNodes;
  static constexpr int kLayer = kRow * kRow;

  /// The nodes that a brick depends on.
  struct Local {
    float nodes[kRow * kLayer];
    float layer[kLayer];
    float rows[kBrickSamples * kRow];
    CubicSpline splines[3][kBrickSamples];  ///< For each sample on each axis, counted from `first`.
    Around slots;
    Int3 first;
  };

  Bins bins;
  Tiles tiles;
  Density density;
  float nodes_in_cell;
  Float3 phase;  ///< Where the field's zero is among the nodes.

  METAMARCH_HD Triple inNodes(Triple point) const {
    return scalar::mulAdd(point, nodes_in_cell, scalar::spread(phase));
  }

  /// The box of a tile that has liquid, for BlockKeys.
  METAMARCH_HD bool boxOf(Index tile, Float3& low, Float3& high) const {
    if (tiles.slots[tile] == kEmptySlot) return false;
    const Triple first = scalar::minus(scalar::sampleAt(tiles.cells.cellAt(tile) * kTileNodes),
                                       scalar::spread(phase));
    const auto corner = [&](float nodes) {
      return Float3{(first.x + nodes) / nodes_in_cell, (first.y + nodes) / nodes_in_cell,
                    (first.z + nodes) / nodes_in_cell};
    };
    low = corner(-2.1F);
    high = corner(kTileNodes + 1.1F);
    return true;
  }

  /// A spline is a weighted mean, so it has a sign only if one of its nodes has.
  METAMARCH_HD Sides sidesIn(Int3 first) const {
    const Int3 low = firstNode(first);
    const Int3 high = lastNode(first);
    Sides sides{};
    for (int z = low.z >> 3; z <= high.z >> 3; ++z) {
      for (int y = low.y >> 3; y <= high.y >> 3; ++y) {
        for (int x = low.x >> 3; x <= high.x >> 3; ++x) {
          const Int3 corner = Int3{x, y, z} * kTileNodes;
          addSides(slotAt({x, y, z}), low - corner, high - corner, sides);
        }
      }
    }
    return sides;
  }

  template <class Team>
  METAMARCH_HD void load(Team& team, Local& local, Index, Int3 first) const {
    const Int3 low = firstNode(first);
    const Int3 size = lastNode(first) - low + Int3{1, 1, 1};
    const Int3 tile{low.x >> 3, low.y >> 3, low.z >> 3};
    const Int3 skipped = low - tile * kTileNodes;
    team.sync();
    if (team.lane() == 0) local.first = low;
    for (int side = team.lane(); side < Around::kCount; side += Team::kLanes) {
      const Int3 step = unflatten(side, {3, 3, 3});
      const Int3 unused = step * kTileNodes - skipped - size;
      const bool needed = (unused.x & unused.y & unused.z) < 0;
      local.slots.of[side] = needed ? slotAt(tile + step) : kEmptySlot;
    }
    for (int i = team.lane(); i < 3 * kBrickSamples; i += Team::kLanes) {
      const int axis = i / kBrickSamples;
      const int sample = i % kBrickSamples;
      const Triple at = inNodes(scalar::sampleAt(first + Int3{sample, sample, sample}));
      CubicSpline spline = CubicSpline::at(axis == 0 ? at.x : axis == 1 ? at.y : at.z);
      spline.first -= component(low, axis);
      local.splines[axis][sample] = spline;
    }
    team.sync();
    for (int z = 0; z < size.z; ++z) loadLayer(team, local, z, skipped, size.y);
    team.sync();
  }

  /// One axis at a time: along z to a layer of nodes, along y to 8 rows, and along x to samples.
  template <class Team>
  METAMARCH_HD Bits layer(Team& team, Local& local, Int3, int z) const {
    const CubicSpline along_z = local.splines[2][z];
    const int used = (local.splines[1][kBrickCells].first + 4) * kRow;
    for (int i = team.lane(); i < used; i += Team::kLanes)
      local.layer[i] = along_z.of(local.nodes + along_z.first * kLayer + i, kLayer);
    team.sync();
    const auto row = [&](int y, int x) {
      const CubicSpline& along_y = local.splines[1][y];
      local.rows[y * kRow + x] = along_y.of(local.layer + along_y.first * kRow + x, kRow);
    };
    if constexpr (Team::kLanes == 1) {
      for (int y = 0; y < kBrickSamples; ++y) {
        for (int x = 0; x < kRow; ++x) row(y, x);
      }
    } else {
      for (int i = team.lane(); i < kBrickSamples * kRow; i += Team::kLanes)
        row(i / kRow, i % kRow);
    }
    team.sync();
    return team.vote([&](int bit) {
      const CubicSpline& along_x = local.splines[0][bit & 7];
      return along_x.of(local.rows + (bit >> 3) * kRow + along_x.first, 1) >= 0;
    });
  }

  METAMARCH_HD Reading at(const Local& local, Triple point) const {
    using scalar::mulAdd;
    const Triple place = inNodes(point);
    const CubicSpline x = CubicSpline::at(place.x);
    const CubicSpline y = CubicSpline::at(place.y);
    const CubicSpline z = CubicSpline::at(place.z);
    const CubicSpline dy = CubicSpline::slopeAt(place.y);
    const CubicSpline dz = CubicSpline::slopeAt(place.z);
    const Int3 first = Int3{x.first, y.first, z.first} - local.first;
    const float* nodes = local.nodes + first.z * kLayer + first.y * kRow + first.x;
    // What is left after y and z, for each of the four nodes along x.
    float values[4];
    float along_y[4];
    float along_z[4];
    for (int i = 0; i < 4; ++i) {
      float columns[4];
      float slopes[4];
      METAMARCH_UNROLL
      for (int j = 0; j < 4; ++j) {
        columns[j] = z.of(nodes + j * kRow + i, kLayer);
        slopes[j] = dz.of(nodes + j * kRow + i, kLayer);
      }
      values[i] = y.of(columns, 1);
      along_y[i] = dy.of(columns, 1);
      along_z[i] = y.of(slopes, 1);
    }
    const Triple gradient{CubicSpline::slopeAt(place.x).of(values, 1), x.of(along_y, 1),
                          x.of(along_z, 1)};
    return {x.of(values, 1), scalar::scaled(gradient, nodes_in_cell), 0};
  }

  /// The mean over the particles within two spacings, weighted by a kernel, or within more if there
  /// are none. As a running mean it leaves a constant exactly as it is.
  METAMARCH_HD Triple blend(const Site& site, const ParticleSource& particles) const {
    constexpr int kMostDoublings = 6;
    constexpr Index kMostInRun = 1024;  // Of a heap of particles, some will do.
    const Triple at =
        scalar::plus(inNodes(scalar::spread(site.at)), {kFirstNode, kFirstNode, kFirstNode});
    Triple mean{};
    float total = 0;
    for (int doublings = 0; total == 0 && doublings <= kMostDoublings; ++doublings) {
      const auto reach = static_cast<float>(4 << doublings);
      bins.forEachRunNear(at, reach, [&](Index first, Index end) {
        for (Index i = first, step = (end - first) / kMostInRun + 1; i < end; i += step) {
          const Triple apart = scalar::minus(scalar::spread(bins.points[i].at), at);
          const float rest = scalar::lessSquared(reach * reach, apart);
          if (rest <= 0x1p-10F) continue;
          const float weight = rest * rest * rest;
          total += weight;
          const float share = weight < total ? weight / total : 1;
          const Float3 value = particles.colorOf(bins.order[i]);
          const auto join = [share](float old, float next) {
            return old == next ? old : scalar::mulAdd(next, share, old * (1 - share));
          };
          mean = {join(mean.x, value.x), join(mean.y, value.y), join(mean.z, value.z)};
        }
        return true;
      });
    }
    return mean;
  }

 private:
  METAMARCH_HD Int3 firstNode(Int3 first) const {
    return floorOf(inNodes(scalar::sampleAt(first))) - Int3{1, 1, 1};
  }

  METAMARCH_HD Int3 lastNode(Int3 first) const {
    const Int3 last = first + Int3{kBrickCells, kBrickCells, kBrickCells};
    return floorOf(inNodes(scalar::sampleAt(last))) + Int3{2, 2, 2};
  }

  METAMARCH_HD Index slotAt(Int3 tile) const { return tiles.slots[tiles.cells.find(tile)]; }

  /// Looks at a slot's nodes from `low` to `high`, which may lie beyond it.
  METAMARCH_HD void addSides(Index slot, Int3 low, Int3 high, Sides& sides) const {
    if (slot < kSharedSlots) {
      (slot == kDeepSlot ? sides.inside : sides.outside) = true;
      return;
    }
    const auto cut = [](int node) { return clampInt(node, 0, kTileNodes); };
    const Bits wanted = rectangle(cut(high.x + 1), cut(high.y + 1)) &
                        ~rectangle(cut(low.x), kTileNodes) & ~rectangle(kTileNodes, cut(low.y));
    for (int z = cut(low.z); z < cut(high.z + 1); ++z) {
      const Bits inside = density.inside[std::size_t{slot} * kTileNodes + z];
      sides.inside |= (inside & wanted) != 0;
      sides.outside |= (~inside & wanted) != 0;
    }
  }

  template <class Team>
  METAMARCH_HD void loadLayer(Team& team, Local& local, int z, Int3 skipped, int rows) const {
    const auto row_at = [&](int tile_x, int y) {
      const int node_y = skipped.y + y;
      const int node_z = skipped.z + z;
      const std::size_t slot = local.slots.of[tile_x + 3 * (node_y >> 3) + 9 * (node_z >> 3)];
      return density.nodes + slot * kNodesInTile + (node_z & 7) * 64 + (node_y & 7) * kTileNodes;
    };
    if constexpr (Team::kLanes == 1) {
      for (int y = 0; y < rows; ++y) {
        float whole[3 * kTileNodes];
        for (int x = 0; x < 3; ++x)
          std::memcpy(whole + x * kTileNodes, row_at(x, y), kTileNodes * sizeof(float));
        std::memcpy(local.nodes + z * kLayer + y * kRow, whole + skipped.x, kRow * sizeof(float));
      }
    } else {
      for (int i = team.lane(); i < rows * kRow; i += Team::kLanes) {
        const int x = skipped.x + i % kRow;
        local.nodes[z * kLayer + i] = row_at(x >> 3, i / kRow)[x & 7];
      }
    }
  }
};

}  // namespace metamarch::cloud
