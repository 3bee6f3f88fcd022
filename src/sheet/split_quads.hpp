// Writes a draft into the mesh, with the cuts that sheet/color_borders.hpp has found.
//
// A triangle is only divided, within its own plane, so the surface stays the same, and as sound.
// The draft's vertices and quads keep their numbers, and what the cuts add comes after them.
#pragma once

#include "sheet/color_borders.hpp"
#include "sheet/dual_write.hpp"

namespace metamarch::sheet {

struct DraftOutput {
  Placement placement;
  Draft draft;
  Tally drafted;  ///< Its vertices and triangles.
  VertexArrays vertices;
  Triangle* triangles;

  METAMARCH_HD void put(std::size_t vertex, Triple point, const Vec3f& normal, Color color) const {
    const Triple position = scalar::transform(placement.rows, placement.offset, point);
    vertices.positions[vertex] = {position.x, position.y, position.z};
    if (vertices.normals != nullptr) vertices.normals[vertex] = normal;
    if (vertices.colors != nullptr) vertices.colors[vertex] = color;
  }

  METAMARCH_HD Vec3f normalOf(Index vertex) const {
    return draft.normals != nullptr ? draft.normals[vertex] : Vec3f{};
  }
};

/// For each vertex or each quad, whichever are more.
struct CopyDraft {
  DraftOutput out;

  METAMARCH_HD void operator()(Index i) const {
    if (i < out.drafted.first) out.put(i, out.draft.point(i), out.normalOf(i), out.draft.colors[i]);
    if (const std::size_t first = 2 * std::size_t{i}; first < out.drafted.second) {
      out.triangles[first] = out.draft.triangles[first];
      out.triangles[first + 1] = out.draft.triangles[first + 1];
    }
  }
};

/// For each suspect. Its pieces must pair up into quads again.
///
///              b               Here is half of a quad, with the diagonal from a to c, and with
///            q   r             cuts on all three sides. Each cut adds two triangles, so each
///          p       s           gives it one quad. That leaves one triangle, which is made to
///        a --- u t --- c       lie on the diagonal at a, and pairs with the other half's.
struct SplitQuads {
  DraftOutput out;
  const Index* quads;
  const HalfEdge* half_edges;
  const Tally* additions;  ///< Each half-edge's first vertex and triangle, after the draft's.

  METAMARCH_HD void operator()(Index suspect) const {
    const Index first = kHalfEdgesInQuad * suspect;
    // The second half is a, c, d. Backwards, it is like the first with d for b.
    const Leftover one = splitHalf({first, first + 1, first + 2}, false);
    const Leftover other = splitHalf({first + 5, first + 4, first + 3}, true);
    WriteDual::putQuad(out.triangles + 2 * std::size_t{quads[suspect]}, half_edges[first].from,
                       one.apex, one.on_diagonal, other.apex);
  }

 private:
  enum Corner : std::uint8_t { kA, kP, kQ, kB, kR, kS, kC, kT, kU, kCorners };

  struct Pieces {
    Corner apex;  ///< Of the triangle that is left.
    Corner quads[3][4];
  };

  /// That triangle's other two corners, beside a.
  struct Leftover {
    Index apex;
    Index on_diagonal;
  };

  /// `cuts` has a bit for each of ab, bc and ca. With two, the strip between them is a line.
  static METAMARCH_HD Pieces piecesFor(unsigned cuts) {
    constexpr Pieces kPieces[] = {{kB, {}},
                                  {kP, {{kC, kP, kQ, kB}}},
                                  {kS, {{kA, kB, kR, kS}}},
                                  {kP, {{kP, kR, kS, kC}, {kQ, kB, kR, kP}}},
                                  {kB, {{kB, kC, kT, kU}}},
                                  {kP, {{kU, kP, kQ, kT}, {kT, kQ, kB, kC}}},
                                  {kB, {{kU, kB, kR, kT}, {kS, kC, kT, kR}}},
                                  {kP, {{kQ, kB, kR, kP}, {kS, kC, kT, kR}, {kP, kR, kT, kU}}}};
    return kPieces[cuts];
  }

  METAMARCH_HD Leftover splitHalf(const Index (&sides)[3], bool backwards) const {
    Index corners[kCorners] = {};
    Triangle* places[3] = {};
    unsigned cuts = 0;
    for (int side = 0; side < 3; ++side) {
      const HalfEdge& edge = half_edges[sides[side]];
      corners[3 * side] = backwards ? edge.to : edge.from;
      if (edge.owner == kNoIndex) continue;
      if (additions[edge.owner].first == additions[edge.owner + 1].first) continue;
      const Tally added = out.drafted + additions[edge.owner];
      const bool owns = edge.owner == sides[side];
      if (owns) putVertices(edge, added.first);
      const Index nearer = owns != backwards ? 0 : 1;
      corners[3 * side + 1] = static_cast<Index>(added.first) + nearer;
      corners[3 * side + 2] = static_cast<Index>(added.first) + 1 - nearer;
      places[countBits(cuts)] = out.triangles + added.second + (owns ? 0 : 2);
      cuts |= 1U << side;
    }
    if (cuts == 0) return {corners[kB], corners[kC]};
    const Pieces pieces = piecesFor(cuts);
    for (int i = 0; i < countBits(cuts); ++i) {
      const Corner* quad = pieces.quads[i];
      WriteDual::putQuad(places[i], corners[quad[0]], corners[quad[backwards ? 3 : 1]],
                         corners[quad[2]], corners[quad[backwards ? 1 : 3]]);
    }
    return {corners[pieces.apex], corners[hasBit(cuts, 2) ? kU : kC]};
  }

  METAMARCH_HD void putVertices(const HalfEdge& edge, std::size_t first) const {
    const Vec3f from = out.normalOf(edge.from);
    const Vec3f to = out.normalOf(edge.to);
    for (int i = 0; i < 2; ++i) {
      const float share = edge.shares[i];
      const Triple sum = scalar::mulAdd({to[0], to[1], to[2]}, share,
                                        scalar::scaled({from[0], from[1], from[2]}, 1 - share));
      const float squared = scalar::dot(sum, sum);
      const Triple unit = scalar::scaled(sum, scalar::inverseRoot(fmaxf(squared, kLeastNormal)));
      out.put(first + i, out.draft.between(edge.from, edge.to, share),
              squared > kLeastNormal ? Vec3f{unit.x, unit.y, unit.z} : from, edge.colors[i]);
    }
  }
};

}  // namespace metamarch::sheet
