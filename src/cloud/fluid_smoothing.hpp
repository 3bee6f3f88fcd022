// Smooths a fluid's density along its surface, and not across it. That irons out the particles'
// bumps, while sheets keep their thickness, and drops, threads and edges their shape.
//
// The directions come from the structure tensor S of the coarse density: the sum of g gᵀ over its
// gradients g nearby (Weickert, "Anisotropic Diffusion in Image Processing", 1998). It is alike on
// both sides of a sheet, where the gradients themselves cancel. With S scaled to a trace of 1,
// (I - S)^64 keeps only the directions in which the density hardly changes:
//
//   shape    S          (I - S)^64
//   pool     1, 0, 0    0, 1, 1      the tangent plane
//   thread   ½, ½, 0    0, 0, 1      its axis
//   drop     ⅓, ⅓, ⅓    0, 0, 0      nothing
//
// A pass replaces a node by the mean of six taps: a step forward and back along each column of that
// matrix. The first steps are long, so a few passes reach far. They shorten where the
// surface curves, and where the liquid is so sparse that smoothing would wipe its drops out.
#pragma once

#include "cloud/fluid_density.hpp"

namespace metamarch::cloud {

/// A symmetric matrix.
struct Tensor {
  float xx, yy, zz, xy, yz, zx;

  METAMARCH_HD Tensor plus(const Tensor& other, float share) const {
    using scalar::mulAdd;
    return {mulAdd(other.xx, share, xx), mulAdd(other.yy, share, yy), mulAdd(other.zz, share, zz),
            mulAdd(other.xy, share, xy), mulAdd(other.yz, share, yz), mulAdd(other.zx, share, zx)};
  }

  METAMARCH_HD Tensor squared() const {
    using scalar::dot;
    const Triple x{xx, xy, zx};
    const Triple y{xy, yy, yz};
    const Triple z{zx, yz, zz};
    return {dot(x, x), dot(y, y), dot(z, z), dot(x, y), dot(y, z), dot(z, x)};
  }
};

/// A node near the surface, and the matrix of its steps.
struct alignas(16) BandNode {
  static constexpr float kOne = 32767;

  Index place;  ///< Among all the slots' nodes.
  std::int16_t xx, yy, zz, xy, yz, zx;
};

/// Runs for each slot.
struct FindTangents {
  /// The tensor is found at a tile's nodes 0, 4 and 8, from the 4 x 4 x 4 coarse cells round each.
  static constexpr int kCells = 2 * kCoarseNodes;
  static constexpr int kCorners = kCells + 1;

  struct Scratch {
    float corners[kCorners * kCorners * kCorners];
    Float3 gradients[kCells * kCells * kCells];
    Tensor tensors[27];
    float peaks[27];  ///< The highest coarse density round each.
  };

  Tiles tiles;
  const Index* tile_of_slot;
  Density density;
  const Tally* firsts;
  BandNode* band;

  template <class Team>
  METAMARCH_HD void operator()(Team& team, Scratch& scratch, Index slot) const {
    if (firsts[slot + 1].first == firsts[slot].first) return;
    findGradients(team, scratch, tiles.coarseNear(tile_of_slot[slot]));
    for (int i = team.lane(); i < 27; i += Team::kLanes) {
      scratch.tensors[i] = tensorAt(scratch, unflatten(i, {3, 3, 3}) * 2);
      scratch.peaks[i] = peakAt(scratch, unflatten(i, {3, 3, 3}) * 2);
    }
    team.sync();

    BandNode* next = band + firsts[slot].first;
    for (int z = 0; z < kTileNodes; ++z) {
      const Bits layer = density.band[std::size_t{slot} * kTileNodes + z];
      for (int bit = team.lane(); bit < 64; bit += Team::kLanes) {
        if (!hasBit(layer, bit)) continue;
        next[countBits(layer & lowBits(bit))] = nodeAt(scratch, slot, {bit & 7, bit >> 3, z});
      }
      next += countBits(layer);
    }
  }

 private:
  template <class Team>
  static METAMARCH_HD void findGradients(Team& team, Scratch& scratch,
                                         const TileReader<2>& coarse) {
    constexpr int kLayer = kCorners * kCorners;
    team.sync();
    for (int i = team.lane(); i < kCorners * kLayer; i += Team::kLanes) {
      const float value = coarse.at(i % kCorners - 2, i / kCorners % kCorners - 2, i / kLayer - 2);
      scratch.corners[i] = scalar::minOf(value, kDeepFrom);  // Deeper down there is only noise.
    }
    team.sync();
    for (int i = team.lane(); i < kCells * kCells * kCells; i += Team::kLanes) {
      const float* c = scratch.corners + (i >> 6) * kLayer + (i >> 3 & 7) * kCorners + (i & 7);
      const auto change = [c](int along, int u, int v) {
        return (c[along] + c[along + u] + c[along + v] + c[along + u + v]) -
               (c[0] + c[u] + c[v] + c[u + v]);
      };
      scratch.gradients[i] = {change(1, kCorners, kLayer), change(kCorners, 1, kLayer),
                              change(kLayer, 1, kCorners)};
    }
    team.sync();
  }

  static METAMARCH_HD Tensor tensorAt(const Scratch& scratch, Int3 first) {
    const auto weight = [](int i) { return i == 0 || i == 3 ? 1.0F : 3.0F; };
    Tensor sum{};
    for (int row = 0; row < 16; ++row) {
      const Float3* cells =
          scratch.gradients + ((first.z + row / 4) * kCells + first.y + row % 4) * kCells + first.x;
      METAMARCH_UNROLL
      for (int i = 0; i < 4; ++i) {
        const auto [x, y, z] = cells[i];
        sum = sum.plus({x * x, y * y, z * z, x * y, y * z, z * x},
                       weight(row / 4) * weight(row % 4) * weight(i));
      }
    }
    return sum;
  }

  static METAMARCH_HD float peakAt(const Scratch& scratch, Int3 first) {
    float peak = 0;
    for (int row = 0; row < 25; ++row) {
      const float* corners = scratch.corners +
                             ((first.z + row / 5) * kCorners + first.y + row % 5) * kCorners +
                             first.x;
      for (int i = 0; i < 5; ++i) peak = scalar::maxOf(peak, corners[i]);
    }
    return peak;
  }

  static METAMARCH_HD BandNode nodeAt(const Scratch& scratch, Index slot, Int3 node) {
    const auto share = [](int at, int far) { return far != 0 ? at & 3 : 4 - (at & 3); };
    Tensor structure{};
    float peak = 0;
    METAMARCH_UNROLL
    for (int i = 0; i < 8; ++i) {
      const int corner = (node.x >> 2) + (i & 1) + 3 * ((node.y >> 2) + (i >> 1 & 1)) +
                         9 * ((node.z >> 2) + (i >> 2));
      const float weight =
          static_cast<float>(share(node.x, i & 1) * share(node.y, i & 2) * share(node.z, i & 4)) /
          64;
      structure = structure.plus(scratch.tensors[corner], weight);
      peak = scalar::mulAdd(scratch.peaks[corner], weight, peak);
    }
    const float trace = structure.xx + structure.yy + structure.zz;
    Tensor steps = trace > 1e-8F ? Tensor{1, 1, 1, 0, 0, 0}.plus(structure, -1 / trace) : Tensor{};
    METAMARCH_UNROLL
    for (int i = 0; i < 6; ++i) steps = steps.squared();
    // A sheet that is stretched to half its density has a peak of 0.23.
    steps = Tensor{}.plus(steps, scalar::clamped((peak - 0.2F) * 6, 0, 1));
    const Index place = slot * kNodesInTile + 64 * node.z + kTileNodes * node.y + node.x;
    const auto pack = [](float value) {
      return static_cast<std::int16_t>(scalar::clamped(value, -1, 1) * BandNode::kOne);
    };
    return {place,          pack(steps.xx), pack(steps.yy), pack(steps.zz),
            pack(steps.xy), pack(steps.yz), pack(steps.zx)};
  }
};

/// One pass, for each node of the band.
struct SmoothBand {
  Density density;
  const BandNode* band;
  float step;        ///< In nodes, and less than a tile.
  float sharpening;  ///< 1, or 0 to leave the blur of interpolation in.
  float* smoothed;

  METAMARCH_HD void operator()(Index index) const {
    const BandNode node = band[index];
    const TileReader<3> near{density.nodes, density.around[node.place / kNodesInTile]};
    const auto [x, y, z] = edgeSample(static_cast<int>(node.place % kNodesInTile));
    const Triple at = scalar::sampleAt({x, y, z});
    float sum = 0;
    Triple blur{};
    const auto take = [&](Int3 column) {
      const Triple offset = scalar::scaled(scalar::sampleAt(column), step / BandNode::kOne);
      sum += near.between(scalar::plus(at, offset)) + near.between(scalar::minus(at, offset));
      const auto variance = [](float to) { return (to - floorf(to)) * (floorf(to) + 1 - to); };
      blur = scalar::plus(blur, {variance(offset.x), variance(offset.y), variance(offset.z)});
    };
    take({node.xx, node.xy, node.zx});
    take({node.xy, node.yy, node.yz});
    take({node.zx, node.yz, node.zz});
    // Interpolating blurs a little along each axis, which would thin a sheet that lies askew. It
    // adds half its variance times the second derivative, so that is taken off again, on the axes
    // that lead across the surface. Along it, blur is welcome.
    const auto across = [this](int along) { return sharpening * (1 - along / BandNode::kOne); };
    blur = {blur.x * across(node.xx), blur.y * across(node.yy), blur.z * across(node.zz)};
    const float twice = 2 * near.at(x, y, z);
    const Triple bends{near.at(x - 1, y, z) + near.at(x + 1, y, z) - twice,
                       near.at(x, y - 1, z) + near.at(x, y + 1, z) - twice,
                       near.at(x, y, z - 1) + near.at(x, y, z + 1) - twice};
    smoothed[index] = (sum - scalar::dot(blur, bends)) * (1.0F / 6);
  }
};

struct StoreBand {
  Density density;
  const BandNode* band;
  const float* smoothed;

  METAMARCH_HD void operator()(Index index) const {
    density.nodes[band[index].place] = smoothed[index];
  }
};

/// Runs for each slot, once the density is final.
struct MarkInside {
  struct Scratch {};

  Density density;

  template <class Team>
  METAMARCH_HD void operator()(Team& team, Scratch&, Index slot) const {
    for (std::size_t layer = std::size_t{slot} * kTileNodes, z = 0; z < kTileNodes; ++layer, ++z) {
      const Bits inside = team.vote([&](int bit) { return density.nodes[64 * layer + bit] >= 0; });
      if (team.lane() == 0) density.inside[layer] = inside;
    }
  }
};

}  // namespace metamarch::cloud
