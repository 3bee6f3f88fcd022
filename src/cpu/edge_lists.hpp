// Lists a brick's crossed edges or active cells by id.
#pragma once

#include <cstdint>

#include "core/brick.hpp"

namespace metamarch::cpu {

inline constexpr int kMaxBrickCells = kBrickCells * kBrickCells * kBrickCells;
inline constexpr int kMaxBrickVertices = 3 * kMaxBrickCells;

/// Room after a list for what appendIds overwrites, and to fill the widest vector.
inline constexpr int kListSlack = 16;

/// Appends `base` plus the position of each set bit. It writes four at a time, wanted or not, since
/// a loop of the exact length would be mispredicted about once for each word.
METAMARCH_HD int appendIds(Bits bits, int base, std::int32_t* list, int size) {
  const int end = size + countBits(bits);
  do {
    METAMARCH_UNROLL
    for (int i = 0; i < 4; ++i) {
      list[size++] = base + lowestBit(bits | Bits{1} << 63);
      bits &= bits - 1;
    }
  } while (bits != 0);
  return end;
}

/// Lists a brick's crossed edges in the order of its vertices, and returns how many there are.
METAMARCH_HD int listEdges(const Lattice& lattice, Int3 first, const BrickBits& bits,
                           std::int32_t* list) {
  int size = 0;
  for (int z = 0; z < kBrickCells; ++z) {
    const LayerCrossings layer =
        findCrossings(lattice, first, z, bits.layers[z], bits.layers[z + 1]);
    METAMARCH_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      size = appendIds(layer.edges[axis], edgeId(0, z, axis), list, size);
    }
  }
  return size;
}

}  // namespace metamarch::cpu
