// The case table as the meshers use it: from an active cell to the edges under its triangles.
#pragma once

#include <cstdint>
#include <utility>

#include "core/brick.hpp"
#include "core/case_table.hpp"

namespace metamarch {

struct alignas(32) CaseCorners {
  /// For each corner of each triangle, what to add to the cell's id to get the edge's.
  std::uint16_t edges[3 * kMaxCellTriangles];
  std::uint16_t triangle_count;
};

struct CornerTable {
  CaseCorners cases[2][kCaseCount];  ///< The second half is wound for mirroring transforms.
};

/// What to add to a cell's id to get that of one of its twelve edges.
constexpr int edgeOffset(int edge) {
  const int start = edgeStart(edge);
  return edgeId((start & 1) | (start & 2) << 2, start >> 2, edgeAxis(edge));
}

constexpr CaseCorners caseCorners(const CellCase& cell, bool mirrored) {
  CaseCorners result{{}, static_cast<std::uint16_t>(cell.triangle_count)};
  for (int i = 0; i < 3 * cell.triangle_count; ++i) {
    result.edges[i] = edgeOffset(cell.triangles[i / 3][mirrored ? 2 - i % 3 : i % 3]);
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

}  // namespace metamarch
