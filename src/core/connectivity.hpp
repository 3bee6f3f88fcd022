// From active cells to vertex indices, with no hashing: a vertex's index is that of the first
// vertex in its layer plus a population count.
#pragma once

#include <cstdint>
#include <utility>

#include "core/brick.hpp"
#include "core/case_table.hpp"

namespace metamarch {

/// A case as the meshers use it.
struct alignas(32) CaseCorners {
  /// For each corner of each triangle, what to add to the cell's id to get the edge's.
  std::uint16_t edges[3 * kMaxCellTriangles];
  std::uint16_t triangle_count;
};

struct CornerTable {
  CaseCorners cases[2][kCaseCount];  ///< The second half is wound for mirroring transforms.
};

constexpr CaseCorners caseCorners(const CellCase& cell, bool mirrored) {
  CaseCorners result{{}, static_cast<std::uint16_t>(cell.triangle_count)};
  for (int i = 0; i < 3 * cell.triangle_count; ++i) {
    const int edge = cell.triangles[i / 3][mirrored ? 2 - i % 3 : i % 3];
    const int start = edgeStart(edge);
    result.edges[i] = edgeId((start & 1) | (start & 2) << 2, start >> 2, edgeAxis(edge));
  }
  return result;
}

/// Each case is a constant of its own, which keeps within compilers' limits on one evaluation.
template <int Case>
inline constexpr CellCase kCellCase = cellCase(Case);

template <int... Cases>
constexpr CornerTable makeCornerTable(std::integer_sequence<int, Cases...>) {
  return {{{caseCorners(kCellCase<Cases>, false)...}, {caseCorners(kCellCase<Cases>, true)...}}};
}

inline constexpr CornerTable kCornerTable =
    makeCornerTable(std::make_integer_sequence<int, kCaseCount>{});

/// The indices of all vertices that a brick's cells touch. Those on its far faces belong to its
/// neighbours: `side` has bit 0 for the next brick in x and bit 1 for the next in y, and layer 7 is
/// the first layer of the bricks above. A run is one axis of one layer of one side.
struct VertexIndices {
  static constexpr int kRunsPerSide = 3 * kBrickSamples;

  Bits edges[4 * kRunsPerSide];
  std::uint32_t firsts[4 * kRunsPerSide];

  static METAMARCH_HD int runOf(int side, int axis, int z) {
    return side * kRunsPerSide + axis * kBrickSamples + z;
  }

  /// The run that holds the edge with this id. The sums carry if x or y is 7.
  static METAMARCH_HD int runOf(int id) {
    const int side = ((id & 7) + 1) >> 3 | (((id & 63) + 8) >> 5 & 2);
    return side * kRunsPerSide + (id >> 6);
  }

  /// Records one layer of this brick or a neighbour, whose vertices are numbered from `first`.
  METAMARCH_HD void setLayer(int side, int z, const LayerCrossings& layer, std::uint32_t first) {
    // The shift brings a neighbour's column or row 0 to position 7, and keeps the order of bits.
    const int shift = (side & 1) * 7 + (side >> 1) * 56;
    METAMARCH_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      edges[runOf(side, axis, z)] = layer.edges[axis] << shift;
      firsts[runOf(side, axis, z)] = first;
      first += countBits(layer.edges[axis]);
    }
  }

  METAMARCH_HD std::uint32_t at(int run, int bit) const {
    return firsts[run] + countBits(edges[run] & lowBits(bit));
  }
};

}  // namespace metamarch
