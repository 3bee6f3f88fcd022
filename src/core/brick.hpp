// From a brick's inside bits to its crossed edges and active cells, 64 samples at a time.
//
// A brick is 8 layers, one for each z. A layer is one 64-bit word, with sample (x, y) in bit 8 y +
// x:
//
//   y = 7 | 56 57 58 59 60 61 62 | 63     Row 7, column 7 and layer 7 are also the first of the
//         |----------------------+        next brick. The edges and cells that start there are
//   y = 6 | 48 49 50 51 52 53 54 | 55     that brick's, so this one owns those with x, y, z < 7.
//    ...  |         ...          |
//   y = 1 |  8  9 10 11 12 13 14 | 15     layer >> 1 brings each sample's neighbour in x to its
//   y = 0 |  0  1  2  3  4  5  6 |  7     place, and layer >> 8 its neighbour in y. So the crossed
//           x = 0          x = 6          edges along x are layer ^ layer >> 1.
//
// An edge's id within its brick is its axis and its first sample:
//
//   bits  10 9 | 8 7 6 | 5 4 3 | 2 1 0
//         axis |   z   |   y   |   x      The low six bits are the sample's bit in layer z.
//
// A cell's id is that of its first x edge, so the id of any of its edges is the cell's plus a
// constant. A brick's vertices are ordered by z, then axis, then bit.
#pragma once

#include <cstdint>

#include "core/bits.hpp"
#include "core/lattice.hpp"

namespace metamarch {

struct BrickBits {
  Bits layers[kBrickSamples];
};

/// The bits of a layer with x < width and y < height, both from 0 to 8.
METAMARCH_HD Bits rectangle(int width, int height) {
  const Bits rows = height == 0 ? 0 : Bits{0x0101010101010101} >> (64 - 8 * height);
  return rows * lowBits(width);
}

/// The samples of layer z that the grid holds, for the brick that starts at sample `first`.
METAMARCH_HD Bits samplesInGrid(const Lattice& lattice, Int3 first, int z) {
  if (first.z + z < 0 || first.z + z >= lattice.dims.z) return 0;
  const Int3 room = lattice.dims - first;
  return rectangle(clampInt(room.x, 0, 8), clampInt(room.y, 0, 8)) &
         ~rectangle(first.x < 0 ? 1 : 0, 8) & ~rectangle(8, first.y < 0 ? 1 : 0);
}

/// The surface between two layers of a brick.
struct LayerCrossings {
  Bits edges[3];  ///< For each axis, the crossed edges by their first sample.
  Bits cells;     ///< The cells with both inside and outside corners, by their first sample.

  METAMARCH_HD int vertexCount() const {
    return countBits(edges[0]) + countBits(edges[1]) + countBits(edges[2]);
  }
};

/// The crossings that the brick starting at sample `first` owns between layers z and z + 1.
METAMARCH_HD LayerCrossings findCrossings(const Lattice& lattice, Int3 first, int z, Bits lower,
                                          Bits upper) {
  constexpr Bits kOwned = 0x007F7F7F7F7F7F7F;
  Bits any = lower | upper;
  Bits all = lower & upper;
  any |= any >> 1;
  all &= all >> 1;
  LayerCrossings found{
      {(lower ^ lower >> 1) & kOwned, (lower ^ lower >> 8) & kOwned, (lower ^ upper) & kOwned},
      (any | any >> 8) & ~(all & all >> 8) & kOwned};

  // An open mesh keeps only the edges and cells whose far end is in the grid.
  const Int3 room = lattice.dims - first;
  if (lattice.border == 0 &&
      (room.x < kBrickSamples || room.y < kBrickSamples || room.z < kBrickSamples)) {
    const Bits here = samplesInGrid(lattice, first, z);
    const Bits above = samplesInGrid(lattice, first, z + 1);
    found.edges[0] &= here >> 1;
    found.edges[1] &= here >> 8;
    found.edges[2] &= above;
    found.cells &= above >> 9;
  }
  return found;
}

/// The triangles of the given active cells, without visiting them one by one.
///
/// A loop of n crossed edges has n - 2 triangles. On a cell's surface, the solid is a set of discs
/// with one loop each, so Euler's formula counts the loops, and the triangles come to the inside
/// corners less twice the inside faces. The one exception is a band, between two opposite outside
/// corners, which has 4 fewer.
METAMARCH_HD int countTriangles(Bits lower, Bits upper, Bits cells) {
  Bits c[8];
  int corners = 0;
  METAMARCH_UNROLL
  for (int i = 0; i < 8; ++i) {
    c[i] = (i < 4 ? lower : upper) >> ((i & 1) + 4 * (i & 2)) & cells;
    corners += countBits(c[i]);
  }
  // An active cell cannot have two opposite faces inside.
  const int faces = countBits((c[0] & c[1] & c[2] & c[3]) | (c[4] & c[5] & c[6] & c[7])) +
                    countBits((c[0] & c[1] & c[4] & c[5]) | (c[2] & c[3] & c[6] & c[7])) +
                    countBits((c[0] & c[2] & c[4] & c[6]) | (c[1] & c[3] & c[5] & c[7]));
  const Bits lopsided = (c[0] ^ c[7]) | (c[1] ^ c[6]) | (c[2] ^ c[5]) | (c[3] ^ c[4]);
  const Bits three_below = (c[0] & c[1] & (c[2] ^ c[3])) | (c[2] & c[3] & (c[0] ^ c[1]));
  return corners - 2 * faces - 4 * countBits(three_below & ~lopsided);
}

/// The case of the cell whose first sample is bit `cell` of `lower`.
METAMARCH_HD int caseOf(Bits lower, Bits upper, int cell) {
  const auto corners = (static_cast<std::uint32_t>(lower >> cell) & 0x303) |
                       (static_cast<std::uint32_t>(upper >> cell) & 0x303) << 4;
  return static_cast<int>((corners | corners >> 6) & 0xFF);  // Folds row y + 1 in beside row y.
}

/// The id of the edge along `axis` from the sample in this bit of layer z.
METAMARCH_HD constexpr int edgeId(int bit, int z, int axis) {
  return bit | z << 6 | axis << 9;
}

/// The first sample of the edge with this id, within its brick.
METAMARCH_HD Int3 edgeSample(int id) {
  return {id & 7, id >> 3 & 7, id >> 6 & 7};
}

METAMARCH_HD int edgeAxisOf(int id) {
  return id >> 9;
}

/// From the first sample of the edge with this id to the second.
METAMARCH_HD Int3 edgeStep(int id) {
  return {id >> 9 == 0 ? 1 : 0, id >> 9 & 1, id >> 10};
}

/// Whether the first sample of the edge with this id is inside.
METAMARCH_HD bool startsInside(const BrickBits& bits, int id) {
  return hasBit(bits.layers[id >> 6 & 7], id & 63);
}

}  // namespace metamarch
