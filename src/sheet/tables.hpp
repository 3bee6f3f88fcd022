// The small tables of the sheet's stages, computed at compile time. Cells' corners and edges are
// numbered as in core/case_table.hpp.
#pragma once

#include <cstdint>
#include <utility>

#include "core/connectivity.hpp"

namespace metamarch::sheet {

/// A sample in or just beyond a brick, from -1 to 7 on each axis, as one number. A step along an
/// axis adds a constant. It also stands for the cell and the edges that start at the sample.
using Spot = int;
inline constexpr int kSpotsAlong = kBrickCells + 2;
inline constexpr int kSpots = kSpotsAlong * kSpotsAlong * kSpotsAlong;

METAMARCH_HD constexpr Spot spotStep(int axis) {
  return axis == 0 ? 1 : axis == 1 ? kSpotsAlong : kSpotsAlong * kSpotsAlong;
}

/// The first sample of the brick's edge or cell with this id.
METAMARCH_HD constexpr Spot spotOf(int id) {
  return (id & 63) + (id >> 3 & 7) + (id >> 6 & 7) * spotStep(2) + 1 + spotStep(1) + spotStep(2);
}

/// A brick and its 26 neighbours are its sides, numbered with x fastest.
inline constexpr int kSides = 27;
inline constexpr int kOwnSide = 13;

/// Seen along an edge's axis, with u and v the next two axes, four cells lie round the edge, and
/// four walls (cell faces) between those:
///
///                 v
///        cell 1   | wall 0   cell 0
///     -- wall 1 --+-- wall 3 -- u
///        cell 2   | wall 2   cell 3
///
/// This takes an edge of a cell to that cell's number round the edge, and the two low bits back.
METAMARCH_HD constexpr int quadrantOf(int edge) {
  return (edge & 3) ^ (edge >> 1 & 1);
}

/// A face of a cell, and its other three edges, seen from one of its edges.
struct Wall {
  std::uint8_t face;  ///< Twice its normal's axis, plus 1 on the far side.
  std::uint8_t at_start;
  std::uint8_t at_end;
  std::uint8_t opposite;
};

struct CellPattern {
  std::uint8_t corners[3 * kMaxCellTriangles];  ///< The edges under its triangles' corners.
  std::uint8_t triangles;
  std::uint16_t crossed;   ///< A bit for each edge.
  std::uint8_t ambiguous;  ///< A bit for each face whose four edges are all crossed.
  bool diagonal;           ///< Two opposite corners differ from the other six.
};

/// A crossed edge in its cell: it runs from `inside` to inside + step.
struct alignas(32) CellEdge {
  Float3 inside;
  Float3 step;
  Spot spot;  ///< Of its start, less the cell's.
};

/// The crossed edges of a case with one loop and no ambiguous face, laid out to be read without a
/// loop. Any other case has a count of 0. The slots past the count repeat the first.
struct alignas(32) PlainLoop {
  static constexpr int kMostEdges = 6;

  std::uint32_t codes;  ///< Five bits for each edge: its inside corner, and above that its axis.
  std::uint16_t places[kMostEdges];  ///< CellEdge::spot, plus kSpots times the axis.
  std::uint16_t ids[kMostEdges];     ///< The edge's id, less the cell's.
  std::uint8_t inside;
  std::uint8_t count;
};

struct Tables {
  /// For each spot, its side times 512, plus its id in that brick.
  std::uint16_t spots[kSpots];
  CellEdge edges[kCellEdges][2];    ///< By whether it starts inside.
  std::uint8_t starts[kCellEdges];  ///< The corner that each edge starts at.
  Wall walls[kCellEdges][2];        ///< For cell q round the edge: walls q - 1 and q.
  std::uint16_t face_edges[6];      ///< A bit for each edge.
  CellPattern patterns[kCaseCount];
  PlainLoop plain_loops[kCaseCount];
};

namespace table_making {

constexpr std::uint16_t edgesOfFace(int face) {
  std::uint16_t edges = 0;
  for (int edge = 0; edge < kCellEdges; ++edge) {
    if (edgeAxis(edge) != face / 2 && (edgeStart(edge) >> face / 2 & 1) == face % 2) {
      edges |= 1 << edge;
    }
  }
  return edges;
}

constexpr Wall wallOf(int edge, int wall) {
  const int axis = edgeAxis(edge);
  const int along = (axis + 2 - (wall & 1)) % 3;
  const int normal = 3 - axis - along;
  const int start = edgeStart(edge);
  const auto between = [](int a, int b) {
    return static_cast<std::uint8_t>(case_table::edgeBetween(a, b));
  };
  const int across = start ^ 1 << along;
  return {static_cast<std::uint8_t>(2 * normal + (start >> normal & 1)), between(start, across),
          between(edgeEnd(edge), across | 1 << axis), between(across, across | 1 << axis)};
}

constexpr CellEdge cellEdge(int edge, bool forward) {
  const int from = forward ? edgeStart(edge) : edgeEnd(edge);
  const int to = from ^ 1 << edgeAxis(edge);
  const auto part = [](int corner, int axis) { return static_cast<float>(corner >> axis & 1); };
  const int start = edgeStart(edge);
  return {{part(from, 0), part(from, 1), part(from, 2)},
          {part(to, 0) - part(from, 0), part(to, 1) - part(from, 1), part(to, 2) - part(from, 2)},
          (start & 1) + (start >> 1 & 1) * spotStep(1) + (start >> 2) * spotStep(2)};
}

/// Where a case and its complement have the same loop, the upper one takes the lower one's
/// triangles, reversed. Two labels that meet in a cell then have parallel walls, which cannot
/// cross.
constexpr CellPattern patternOf(int inside, const CellCase& own, const CellCase& complement) {
  CellPattern pattern{};
  for (int edge = 0; edge < kCellEdges; ++edge) {
    pattern.crossed |= ((inside >> edgeStart(edge) ^ inside >> edgeEnd(edge)) & 1) << edge;
  }
  for (int face = 0; face < 6; ++face) {
    if ((pattern.crossed & edgesOfFace(face)) == edgesOfFace(face)) pattern.ambiguous |= 1 << face;
  }
  for (int corner = 0; corner < 4; ++corner) {
    const int pair = 1 << corner | 128 >> corner;
    pattern.diagonal = pattern.diagonal || inside == pair || inside == (255 ^ pair);
  }
  const bool borrows = inside >= kCaseCount / 2 && pattern.ambiguous == 0;
  pattern.triangles = static_cast<std::uint8_t>(own.triangle_count);
  for (int i = 0; i < 3 * own.triangle_count; ++i) {
    pattern.corners[i] =
        borrows ? complement.triangles[i / 3][2 - i % 3] : own.triangles[i / 3][i % 3];
  }
  return pattern;
}

constexpr PlainLoop plainLoopOf(int inside, const CellPattern& pattern) {
  PlainLoop loop{0, {}, {}, static_cast<std::uint8_t>(inside), 0};
  int edges[kCellEdges] = {};
  int count = 0;
  for (int edge = 0; edge < kCellEdges; ++edge) {
    if ((pattern.crossed >> edge & 1) != 0) edges[count++] = edge;
  }
  for (int slot = 0; slot < PlainLoop::kMostEdges; ++slot) {
    const int edge = edges[slot < count ? slot : 0];
    const int corner = (inside >> edgeStart(edge) & 1) != 0 ? edgeStart(edge) : edgeEnd(edge);
    loop.codes |= (corner | edgeAxis(edge) << 3) << 5 * slot;
    const int start = edgeStart(edge);
    loop.ids[slot] = static_cast<std::uint16_t>(
        edgeId((start & 1) | (start & 2) << 2, start >> 2, edgeAxis(edge)));
    loop.places[slot] =
        static_cast<std::uint16_t>(cellEdge(edge, true).spot + kSpots * edgeAxis(edge));
  }
  if (pattern.ambiguous == 0 && !pattern.diagonal) loop.count = static_cast<std::uint8_t>(count);
  return loop;
}

template <int Case>
inline constexpr CellPattern kPattern = patternOf(Case, kCellCase<Case>, kCellCase<255 - Case>);

template <int Case>
inline constexpr PlainLoop kPlainLoop = plainLoopOf(Case, kPattern<Case>);

template <int... Cases>
constexpr Tables makeTables(std::integer_sequence<int, Cases...>) {
  Tables tables{{}, {}, {}, {}, {}, {kPattern<Cases>...}, {kPlainLoop<Cases>...}};
  for (Spot spot = 0; spot < kSpots; ++spot) {
    int side = 0;
    int id = 0;
    for (int axis = 2; axis >= 0; --axis) {
      const int from_previous_brick = spot / spotStep(axis) % kSpotsAlong + kBrickCells - 1;
      side = 3 * side + from_previous_brick / kBrickCells;
      id = 8 * id + from_previous_brick % kBrickCells;
    }
    tables.spots[spot] = static_cast<std::uint16_t>(side << 9 | id);
  }
  for (int edge = 0; edge < kCellEdges; ++edge) {
    tables.starts[edge] = static_cast<std::uint8_t>(edgeStart(edge));
    for (int i = 0; i < 2; ++i) {
      tables.edges[edge][i] = cellEdge(edge, i == 1);
      tables.walls[edge][i] = wallOf(edge, (quadrantOf(edge) + 3 + i) & 3);
    }
  }
  for (int face = 0; face < 6; ++face) tables.face_edges[face] = edgesOfFace(face);
  return tables;
}

}  // namespace table_making

inline constexpr Tables kHostTables =
    table_making::makeTables(std::make_integer_sequence<int, kCaseCount>{});

#ifdef __CUDACC__
static __device__ const Tables kDeviceTables = kHostTables;
#endif

METAMARCH_HD const Tables& tables() {
#ifdef __CUDA_ARCH__
  return kDeviceTables;
#else
  return kHostTables;
#endif
}

}  // namespace metamarch::sheet
