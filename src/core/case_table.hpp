// The marching-cubes case table (Lorensen and Cline, 1987), computed at compile time.
//
//          6------e3------7
//         /|             /|      Corner c of a cell is at (c & 1, c >> 1 & 1, c >> 2), and bit c
//      e10 e5         e11 e7     of a case is set if that corner is inside. Here x runs to the
//       /  |           /  |      right, y up and z away.
//      2------e1------3   |
//      |   4------e2--|---5      Edges 0 to 3 run along x, 4 to 7 along y, and 8 to 11 along z.
//     e4  /          e6  /
//      | e8           | e9
//      0------e0------1
//
// Each face is walked counter-clockwise, seen from outside, and every crossing into the solid is
// linked to the next crossing out of it. Two cells therefore draw the same links on the face that
// they share, in opposite directions, which closes the mesh. The links chain into loops. Each loop
// is triangulated with no diagonal in a face, where the neighbour might put the same diagonal: that
// keeps the mesh manifold.
#pragma once

#include <array>
#include <cstdint>

namespace metamarch {

inline constexpr int kCellEdges = 12;
inline constexpr int kCaseCount = 256;
inline constexpr int kMaxCellTriangles = 5;

/// The axis that a cell's edge runs along.
constexpr int edgeAxis(int edge) {
  return edge / 4;
}

/// The corners at the low and the high end of a cell's edge.
constexpr int edgeStart(int edge) {
  const int axis = edgeAxis(edge);
  return (edge & 1) << (axis + 1) % 3 | (edge >> 1 & 1) << (axis + 2) % 3;
}
constexpr int edgeEnd(int edge) {
  return edgeStart(edge) | 1 << edgeAxis(edge);
}

struct CellCase {
  int triangle_count = 0;
  /// The edges that hold each triangle's vertices, counter-clockwise seen from outside.
  std::array<std::array<std::uint8_t, 3>, kMaxCellTriangles> triangles{};
};

namespace case_table {

using Edges = std::array<int, kCellEdges>;
constexpr int kNoEdge = -1;

constexpr int edgeBetween(int corner_a, int corner_b) {
  const int axis = (corner_a ^ corner_b) >> 1;
  return 4 * axis + (corner_a >> (axis + 1) % 3 & 1) + 2 * (corner_a >> (axis + 2) % 3 & 1);
}

/// Corner `step` of the face where `axis` is `side`, counter-clockwise seen from outside.
constexpr int faceCorner(int axis, int side, int step) {
  const int turn = (side == 1 ? step : -step) & 3;
  return side << axis | ((turn + 1) >> 1 & 1) << (axis + 1) % 3 | (turn >> 1) << (axis + 2) % 3;
}

/// For each crossed edge, the edge that follows it around its loop.
constexpr Edges linkCrossings(int inside) {
  Edges next{};
  next.fill(kNoEdge);
  for (int face = 0; face < 6; ++face) {
    const auto corner = [face](int step) { return faceCorner(face / 2, face % 2, step); };
    const auto solid = [&](int step) { return (inside >> corner(step) & 1) != 0; };
    for (int entry = 0; entry < 4; ++entry) {
      if (solid(entry) || !solid(entry + 1)) continue;
      int exit = entry + 1;
      while (solid(exit + 1)) ++exit;
      next[edgeBetween(corner(entry), corner(entry + 1))] =
          edgeBetween(corner(exit), corner(exit + 1));
    }
  }
  return next;
}

/// The squared distance between two edges' midpoints, or a prohibitive cost if they share a face.
constexpr int diagonalCost(int edge_a, int edge_b) {
  int cost = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const int a = (edgeStart(edge_a) >> axis & 1) + (edgeEnd(edge_a) >> axis & 1);
    const int b = (edgeStart(edge_b) >> axis & 1) + (edgeEnd(edge_b) >> axis & 1);
    if (a == b && a != 1) return 1000;
    cost += (a - b) * (a - b);
  }
  return cost;
}

using Spans = std::array<Edges, kCellEdges>;

constexpr void addTriangles(const Edges& loop, const Spans& apex, int from, int to, CellCase& out) {
  if (to - from < 2) return;
  const int tip = apex[from][to];
  out.triangles[out.triangle_count++] = {static_cast<std::uint8_t>(loop[from]),
                                         static_cast<std::uint8_t>(loop[tip]),
                                         static_cast<std::uint8_t>(loop[to])};
  // nvcc 12.0 fails to evaluate these calls at compile time if they are given `tip` itself.
  addTriangles(loop, apex, from, apex[from][to], out);
  addTriangles(loop, apex, apex[from][to], to, out);
}

/// Adds the triangulation with the cheapest diagonals, by dynamic programming over the loop's arcs.
constexpr void triangulate(const Edges& loop, int size, CellCase& out) {
  Spans cost{};
  Spans apex{};
  for (int span = 2; span < size; ++span) {
    for (int from = 0, to = span; to < size; ++from, ++to) {
      int tip = from + 1;
      for (int other = tip + 1; other < to; ++other) {
        if (cost[from][other] + cost[other][to] < cost[from][tip] + cost[tip][to]) tip = other;
      }
      apex[from][to] = tip;
      cost[from][to] = cost[from][tip] + cost[tip][to] + diagonalCost(loop[from], loop[to]);
    }
  }
  addTriangles(loop, apex, 0, size - 1, out);
}

}  // namespace case_table

/// The triangles of a cell whose inside corners are the bits of `inside`.
constexpr CellCase cellCase(int inside) {
  using namespace case_table;
  CellCase result;
  Edges next = linkCrossings(inside);
  for (int first = 0; first < kCellEdges; ++first) {
    Edges loop{};
    int size = 0;
    for (int edge = first; next[edge] != kNoEdge; ++size) {
      loop[size] = edge;
      edge = next[edge];
      next[loop[size]] = kNoEdge;
    }
    if (size > 0) triangulate(loop, size, result);
  }
  return result;
}

}  // namespace metamarch
