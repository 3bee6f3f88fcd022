// Chooses the quads round each crossed edge, so that no two triangles can cross.
//
// The vertices of the four cells round an edge make a quad. With the edge's two samples, each of
// its sides spans a tetrahedron, and the four together are the edge's envelope. No two envelopes
// overlap (Ju and Udeshi, 2006), so a quad is split on a diagonal that stays within its own. If
// neither does, it becomes a fan round a vertex on the edge, its hub, which always does.
//
// That holds for cells with one loop and no ambiguous face. Beside any other, a side must pass
// through its wall in the half that has its link, so that each loop keeps to the convex hull of its
// own edges. A side that would not is bent: it gets a vertex in the middle of the link, and the
// quads on both sides of it become fans. So does a side with no cell beyond it, on an open border.
//
//          U---------V             U----b----V       U, V, W, X: the cells' vertices
//          | \       |             | \  |  / |       h: the hub
//          |    \    |             |    h    |       b: a bend
//          |       \ |             | /     \ |
//          X---------W             X---------W
//
// A fan's triangles pair up into quads too. Cells alternate even and odd, as on a chessboard. The
// two triangles at an even cell's vertex make a quad. That leaves one beside each bend, in the odd
// cell, and it pairs with the one from the fan on the other side of the bend.
#pragma once

#include <cstring>

#include "sheet/dual_cell.hpp"
#include "sheet/output.hpp"

namespace metamarch::sheet {

/// A plain quad is its corners, split from the first to the third. Each is a side of the patch
/// times 2048, plus a vertex in the patch there. A fan has kFan, and then three numbers of its own.
struct alignas(8) DualEdge {
  static constexpr std::uint16_t kFan = 0xFFFF;
  static constexpr int kSideShift = 11;

  std::uint16_t words[4];

  METAMARCH_HD bool isFan() const { return words[0] == kFan; }
  METAMARCH_HD int quads() const { return isFan() ? words[3] : 1; }
  METAMARCH_HD int side(int corner) const { return words[corner] >> kSideShift; }
  METAMARCH_HD Index vertex(int corner) const { return words[corner] & ((1U << kSideShift) - 1); }
  /// A fan's hubs come first, and then its own bends.
  METAMARCH_HD int firstVertex() const { return words[1]; }
  METAMARCH_HD unsigned bentWalls() const { return words[2] & 15; }
  METAMARCH_HD unsigned cellsAround() const { return words[2] >> 4 & 15; }
  METAMARCH_HD bool hasOnlyPlainCells() const { return words[2] >> 8 != 0; }
};

/// The walls by which the loop of cell `quadrant` leaves an edge, and comes to it.
METAMARCH_HD int exitWall(int quadrant, bool forward) {
  return (forward ? quadrant : quadrant + 3) & 3;
}
METAMARCH_HD int entryWall(int quadrant, bool forward) {
  return exitWall(quadrant, !forward);
}

/// One of a patch's crossed edges, and the cells round it.
struct EdgeView {
  Neighborhood near;
  const DualCell* cells;
  int id;

  METAMARCH_HD bool forward() const { return startsInside(near.own.bits, id); }

  /// Its number in cell `quadrant`.
  METAMARCH_HD int edgeIn(int quadrant) const { return 4 * edgeAxisOf(id) + quadrantOf(quadrant); }

  METAMARCH_HD Found find(int quadrant) const {
    return near.cell(Neighborhood::spotAround(id, quadrant));
  }

  /// From its first sample to that of cell `quadrant`.
  METAMARCH_HD Int3 stepTo(int quadrant) const {
    const int corner = tables().starts[edgeIn(quadrant)];
    return {-(corner & 1), -(corner >> 1 & 1), -(corner >> 2)};
  }

  METAMARCH_HD CellView view(int quadrant, const DualCell& cell) const {
    return {near,
            Neighborhood::spotAround(id, quadrant),
            near.own.first + edgeSample(id) + stepTo(quadrant),
            {static_cast<int>(cell.inside), cell.joined}};
  }

  METAMARCH_HD bool isEven(int quadrant) const {
    const Int3 at = near.sheet.setting.lattice.inField(near.own.first + edgeSample(id));
    return ((at.x + at.y + at.z + quadrant) & 1) == 0;
  }

  /// The number in its patch of the vertex that it has in cell `quadrant`.
  METAMARCH_HD int vertexIn(int quadrant, const DualCell& cell) const {
    if (cell.kind != kSplit) return cell.first_vertex;
    const Loops loops{static_cast<int>(cell.inside), cell.joined};
    return cell.first_vertex + loops.loopsBefore(lowestBit(loops.loopOf(edgeIn(quadrant))));
  }
};

/// Decides each edge's quads, and adds the fans' vertices to the count of its patch.
struct JoinDual {
  SheetView sheet;
  const DualCell* cells;
  DualEdge* edges;
  Tally* outputs;

  struct Joined {
    DualEdge edge;
    int counts;  ///< Of the vertices that it adds in the low half, and of its quads in the high.

    METAMARCH_HD DualEdge numberedFrom(int counts_before) const {
      DualEdge numbered = edge;
      if (edge.isFan()) numbered.words[1] = static_cast<std::uint16_t>(counts_before);
      return numbered;
    }
  };

  static METAMARCH_HD Tally tallyOf(int counts) {
    return {counts & 0xFFFFU, 2 * static_cast<std::uint64_t>(counts >> 16)};
  }

  static METAMARCH_HD std::uint64_t cornerWord(int quadrant, const Found& cell, int vertex) {
    return static_cast<std::uint64_t>(cell.side << DualEdge::kSideShift | vertex) << 16 * quadrant;
  }

  /// The quad with these corners, a word for each quadrant.
  METAMARCH_HD Joined plainQuad(std::uint64_t words, bool odd, bool forward) const {
    constexpr std::uint64_t kOddWords = 0xFFFF0000FFFF0000;
    const auto rotated = [](std::uint64_t bits, int by) { return bits >> by | bits << (-by & 63); };
    words = rotated(words, odd ? 16 : 0);
    // The quadrants run counter-clockwise about the axis, which points outward from a forward edge.
    const bool reversed = forward == sheet.setting.placement.mirrored;
    words = (words & ~kOddWords) | rotated(words & kOddWords, reversed ? 32 : 0);
    Joined joined{{}, 1 << 16};
    memcpy(&joined.edge, &words, sizeof words);
    return joined;
  }

  /// It has no counts if it has to be a fan.
  METAMARCH_HD Joined split(int axis, bool forward, Index crossing, const scalar::QuadCorners& quad,
                            std::uint64_t words) const {
    const Hermite own = sheet.crossings[crossing];
    const scalar::Split split = quad.split(sheet.finishing, forward ? own.depth : 1 - own.depth,
                                           inEdgeFrame(axis, scalar::spread(own.normal)).z,
                                           inEdgeFrame(axis, scalar::spread(sheet.finishing.cell)));
    return split.possible ? plainQuad(words, split.odd, forward) : Joined{};
  }

  /// Whether a side between two cells' vertices misses the half of its wall that has the link. The
  /// edge at the link's other end must agree, so the sums are in integers.
  static METAMARCH_HD bool missesLink(int wall, int axis, bool at_end, const float (&at)[4][3]) {
    constexpr std::int64_t kOne = 1 << 16;
    std::int64_t from_wall[2];
    std::int64_t from_corner[2];
    for (int i = 0; i < 2; ++i) {
      const int quadrant = (wall + i) & 3;
      const auto distance = [&](int along, bool backward) {
        const auto place = static_cast<std::int64_t>(at[quadrant][along] * kOne);
        return backward ? kOne - place : place;
      };
      const std::int64_t u = distance(axisAfter(axis, 1), (quadrantOf(quadrant) & 1) != 0);
      const std::int64_t v = distance(axisAfter(axis, 2), quadrant >= 2);
      from_wall[i] = wall % 2 == 0 ? u : v;
      from_corner[i] = (wall % 2 == 0 ? v : u) + distance(axis, at_end);
    }
    return from_corner[0] * from_wall[1] + from_corner[1] * from_wall[0] >=
           (from_wall[0] + from_wall[1]) * (kOne - kOne / 64);
  }

  METAMARCH_HD_RARE Joined joinWithCare(const Patch& patch, int id, Index crossing) const {
    const EdgeView edge{{sheet, patch}, cells, id};
    const int axis = edgeAxisOf(id);
    DualCell around[4] = {};
    float at[4][3] = {};
    scalar::QuadCorners quad{};
    std::uint64_t words = 0;
    unsigned present = 0;
    unsigned plain = 1;
    for (int quadrant = 0; quadrant < 4; ++quadrant) {
      const Found found = edge.find(quadrant);
      if (!found.present) continue;
      present |= 1U << quadrant;
      const DualCell& cell = around[quadrant] = cells[found.index];
      if (cell.kind != kPlain) plain = 0;
      Triple point{cell.at[0], cell.at[1], cell.at[2]};
      if (cell.kind == kSplit) {
        const CellView view = edge.view(quadrant, cell);
        point = view.centreOf(view.loops.loopOf(edge.edgeIn(quadrant)));
      }
      at[quadrant][0] = point.x;
      at[quadrant][1] = point.y;
      at[quadrant][2] = point.z;
      quad.set(quadrant, inEdgeFrame(axis, point));
      words |= cornerWord(quadrant, found, edge.vertexIn(quadrant, cell));
    }

    unsigned bent = (present ^ (present >> 1 | present << 3)) & 15;
    for (int wall = 0; wall < 4; ++wall) {
      const DualCell& a = around[wall];
      const DualCell& b = around[(wall + 1) & 3];
      if (!hasBit(present, wall) || hasBit(bent, wall)) continue;
      const Wall& seen = tables().walls[edge.edgeIn(wall)][1];
      const int partner =
          Loops{static_cast<int>(a.inside), a.joined}.partner(edge.edgeIn(wall), seen);
      const bool confined = a.kind == kSplit || b.kind == kSplit ||
                            hasBit(tables().patterns[a.inside].ambiguous, seen.face);
      if (a.kind == kTunnel || b.kind == kTunnel ||
          (confined && partner != seen.opposite &&
           missesLink(wall, axis, partner == seen.at_end, at))) {
        bent |= 1U << wall;
      }
    }
    if (present == 15 && bent == 0) {
      const Joined joined = split(axis, edge.forward(), crossing, quad, words);
      if (joined.counts != 0) return joined;
    }

    // Of the two edges at a bend, it belongs to the one that the even cell's loop leaves by it.
    int vertices = verticesOnEdge(present);
    int quads = 0;
    for (int quadrant = 0; quadrant < 4; ++quadrant) {
      const bool leaves_by_bend = hasBit(bent, exitWall(quadrant, edge.forward()));
      if (edge.isEven(quadrant) && leaves_by_bend) ++vertices;
      if (hasBit(present, quadrant) && (edge.isEven(quadrant) || leaves_by_bend)) ++quads;
    }
    return {{{DualEdge::kFan, 0, static_cast<std::uint16_t>(bent | present << 4 | plain << 8),
              static_cast<std::uint16_t>(quads)}},
            vertices | quads << 16};
  }
};

}  // namespace metamarch::sheet
