// The dual method's view of one cell: its loops, and a vertex for each.
//
// On each of a cell's faces the surface draws links between the crossed edges, and the links chain
// into loops. Most cells have one. Its vertex goes where the crossings' tangent planes meet, as in
// dual contouring (Ju and others, 2002), which puts it on a crease if one passes through the cell.
// Several loops get a vertex each (Nielson, 2004), at the mean of their crossings.
#pragma once

#include "sheet/patch.hpp"

namespace metamarch::sheet {

/// How far the dual method trusts its normals. The values were chosen on turned boxes and on real
/// scans, for the fewest slivers at no cost to creases.
struct DualTuning {
  float stiffness;  ///< Of the spring that keeps a vertex from sliding far along its planes.
  float caution;    ///< How much normals that disagree stiffen that, and keep it off the cell's walls.
  float clearance;  ///< How far from the samples a crossing counts in a cell that is not plain.
  float length_weight;  ///< What a quad's diagonal costs for its squared length.

  static METAMARCH_HD DualTuning of(const Finishing& finishing) {
    return finishing.exact_normals ? DualTuning{0.003F, 0, 0.0625F, 0.05F}
                                   : DualTuning{0.1F, 1, 0.25F, 0.2F};
  }
};

enum CellKind : unsigned {
  kPlain,      ///< One loop, and no ambiguous face.
  kAmbiguous,  ///< One loop, which passes twice over some face.
  kSplit,      ///< Several loops.
  kTunnel,     ///< Two loops round opposite corners, joined by a tube. It has no vertex.
};

struct alignas(16) DualCell {
  float at[3];              ///< Its vertex, from 0 to 1 on each axis, if it has just one.
  Index first_vertex : 16;  ///< In its patch.
  Index inside : 8;
  Index joined : 6;  ///< The ambiguous faces across which the two inside corners are connected.
  Index kind : 2;
};

struct alignas(16) Shading {
  Float3 normal;
  Color color;
};

/// How a cell's crossed edges chain into loops. A set of edges has a bit for each.
struct Loops {
  int inside;
  unsigned joined;

  METAMARCH_HD unsigned crossed() const { return tables().patterns[inside].crossed; }
  METAMARCH_HD bool startsInside(int edge) const {
    return (inside >> tables().starts[edge] & 1) != 0;
  }

  /// The edge that this one links to on a wall.
  METAMARCH_HD int partner(int edge, const Wall& wall) const {
    const bool at_start = hasBit(crossed(), wall.at_start);
    const bool at_end = hasBit(crossed(), wall.at_end);
    // Links cut off the outside corners of a joined face, and the inside corners of any other.
    if (at_start && at_end) {
      return hasBit(joined, wall.face) == startsInside(edge) ? wall.at_end : wall.at_start;
    }
    return at_start ? wall.at_start : at_end ? wall.at_end : wall.opposite;
  }

  /// A loop leaves an edge by the wall that comes next counter-clockwise, seen from outside.
  METAMARCH_HD const Wall& exit(int edge) const {
    return tables().walls[edge][startsInside(edge) ? 1 : 0];
  }
  METAMARCH_HD int next(int edge) const { return partner(edge, exit(edge)); }
  METAMARCH_HD int previous(int edge) const {
    return partner(edge, tables().walls[edge][startsInside(edge) ? 0 : 1]);
  }

  METAMARCH_HD unsigned loopOf(int edge) const {
    unsigned loop = 0;
    for (; !hasBit(loop, edge); edge = next(edge)) loop |= 1U << edge;
    return loop;
  }

  /// How many loops start at an edge below `edge`, which is 12 to count them all.
  METAMARCH_HD int loopsBefore(int edge) const {
    int count = 0;
    for (unsigned rest = crossed(); (rest & lowBits(edge)) != 0; ++count) {
      rest &= ~loopOf(lowestBit(rest));
    }
    return count;
  }
};

/// Sums over a loop's crossings.
struct LoopSums {
  Triple point{};
  Triple normal{};
  Triple any_normal{};
  std::uint64_t color = 0;  ///< Red, green and blue in 16 bits each.
  int count = 0;

  METAMARCH_HD void add(const SheetView& sheet, Index crossing, Triple at) {
    point = plus(point, at);
    any_normal = scalar::spread(sheet.crossings[crossing].normal);
    normal = plus(normal, any_normal);
    ++count;
    if (sheet.colors == nullptr) return;
    const Color own = sheet.colors[crossing];
    color += own.r | std::uint64_t{own.g} << 16 | std::uint64_t{own.b} << 32;
  }

  METAMARCH_HD Shading shading() const {
    const Triple outward = scalar::dot(normal, normal) > 1e-6F ? normal : any_normal;
    const float share = scalar::reciprocal(static_cast<float>(count));
    const auto mean = [&](int shift) {
      return static_cast<std::uint8_t>(
          static_cast<float>(static_cast<std::uint16_t>(color >> shift)) * share + 0.5F);
    };
    return {{outward.x, outward.y, outward.z}, {mean(0), mean(16), mean(32)}};
  }
};

/// The quadratic error function: the sum of the squared distances to some planes, as x A x - 2 b x.
struct Quadric {
  Triple diagonal{};  ///< A's xx, yy and zz.
  Triple mixed{};     ///< A's yz, zx and xy.
  Triple pull{};      ///< b

  METAMARCH_HD void addPlane(Triple point, Triple n) {
    diagonal = plus(diagonal, {n.x * n.x, n.y * n.y, n.z * n.z});
    mixed = plus(mixed, {n.y * n.z, n.z * n.x, n.x * n.y});
    pull = scalar::mulAdd(n, scalar::dot(n, point), pull);
  }

  METAMARCH_HD Triple times(Triple p) const {
    return {scalar::dot({diagonal.x, mixed.z, mixed.y}, p),
            scalar::dot({mixed.z, diagonal.y, mixed.x}, p),
            scalar::dot({mixed.y, mixed.x, diagonal.z}, p)};
  }

  /// Where it is least, by Cramer's rule.
  METAMARCH_HD Triple minimum() const {
    const Triple& d = diagonal;
    const Triple& m = mixed;
    const Quadric adjugate{{d.y * d.z - m.x * m.x, d.z * d.x - m.y * m.y, d.x * d.y - m.z * m.z},
                           {m.y * m.z - d.x * m.x, m.z * m.x - d.y * m.y, m.x * m.y - d.z * m.z}};
    const float determinant =
        d.x * adjugate.diagonal.x + m.z * adjugate.mixed.z + m.y * adjugate.mixed.y;
    return scalar::scaled(adjugate.times(pull), scalar::reciprocal(determinant));
  }

  /// Where it is least within a box. Flat and ridged surfaces leave that open, so a spring of this
  /// stiffness draws it to `anchor`. If it leaves the box, a far stiffer spring holds it to the
  /// wall that it passed furthest, and it is found again: so it slides along a crease into the box.
  METAMARCH_HD Triple minimumWithin(Triple anchor, float stiffness, Triple low, Triple high) const {
    constexpr float kWall = 1e3F;
    // From the anchor, where float32 has its digits.
    Quadric tied{plus(diagonal, {stiffness, stiffness, stiffness}), mixed,
                 scalar::mulAdd(times(anchor), -1.0F, pull)};
    for (int walls = 0;; ++walls) {
      const Triple free = plus(anchor, tied.minimum());
      const Triple held{clamped(free.x, low.x, high.x), clamped(free.y, low.y, high.y),
                        clamped(free.z, low.z, high.z)};
      const Triple past{fabsf(free.x - held.x), fabsf(free.y - held.y), fabsf(free.z - held.z)};
      const float most = scalar::maxOf(past.x, scalar::maxOf(past.y, past.z));
      if (!(most > 1.0F / 64) || walls == 2) return held;
      const Triple spring{past.x == most ? kWall : 0, past.y == most ? kWall : 0,
                          past.z == most ? kWall : 0};
      tied.diagonal = plus(tied.diagonal, spring);
      tied.pull = plus(tied.pull, {spring.x * (held.x - anchor.x), spring.y * (held.y - anchor.y),
                                   spring.z * (held.z - anchor.z)});
    }
  }
};

/// A cell in or beside a patch.
struct CellView {
  Neighborhood near;
  Spot spot;
  Int3 sample;  ///< Its first.
  Loops loops;
  float clearance = DualTuning::of(near.sheet.finishing).clearance;

  METAMARCH_HD Index crossingOn(int edge) const { return near.edgeOfCell(spot, edge).index; }
  METAMARCH_HD float depthOn(int edge) const {
    return near.sheet.crossings[crossingOn(edge)].depth;
  }

  /// Where a vertex on one of its edges goes: clear of the samples, unless it is a cap's.
  METAMARCH_HD float clearDepthOn(int edge) const {
    if (isCap(near.sheet.setting.lattice, sample, edge >> 2)) return depthOn(edge);
    return clamped(depthOn(edge), clearance, 1 - clearance);
  }
  METAMARCH_HD Triple clearPointOn(int edge) const {
    return pointOn(directed(loops.inside, edge), clearDepthOn(edge));
  }

  METAMARCH_HD LoopSums sumsOf(unsigned edges) const {
    LoopSums sums;
    for (; edges != 0; edges &= edges - 1) {
      sums.add(near.sheet, crossingOn(lowestBit(edges)), clearPointOn(lowestBit(edges)));
    }
    return sums;
  }

  /// The vertex of one of several loops. It lies in the convex hull of the loop's edges, and those
  /// hulls do not overlap, except for two loops of six. Those two go on the axis that parts them.
  METAMARCH_HD Triple centreOf(unsigned loop) const {
    const unsigned rest = loops.crossed() & ~loop;
    const bool twin =
        countBits(loop) == 6 && countBits(rest) == 6 && loops.loopOf(lowestBit(rest)) == rest;
    Triple sum{};
    for (unsigned edges = loop; edges != 0; edges &= edges - 1) {
      const int edge = lowestBit(edges);
      sum = plus(sum, twin ? pointOn(directed(loops.inside, edge), 0.5F) : clearPointOn(edge));
    }
    const Triple mean =
        scalar::scaled(sum, scalar::reciprocal(static_cast<float>(countBits(loop))));
    const float margin = near.sheet.setting.placement.margin;
    return {clamped(mean.x, margin, 1 - margin), clamped(mean.y, margin, 1 - margin),
            clamped(mean.z, margin, 1 - margin)};
  }
};

/// Decides each cell's loops, numbers its vertices, and places the vertex of a cell that has one.
struct PlaceDual {
  SheetView sheet;
  DualCell* cells;
  Shading* shadings;
  Tally* outputs;

  template <class Team>
  METAMARCH_HD void operator()(Team& team, Index index) const {
    const Patch& patch = sheet.patches[index];
    const auto* ids = team.list(patch, cellRuns());
    int vertices = 0;
    for (int i = team.lane(); i - team.lane() < patch.cell_count; i += Team::kLanes) {
      const std::uint64_t own = sheet.firsts[index].second + i;
      DualCell cell{};
      int count = 0;
      if (i < patch.cell_count) {
        const int inside = patch.caseAt(ids[i]);
        const CellView view{
            {sheet, patch}, spotOf(ids[i]), patch.first + edgeSample(ids[i]), {inside, 0}};
        const CellPattern& pattern = tables().patterns[inside];
        Topology topology{0, kPlain, 1};
        if (pattern.ambiguous != 0 || pattern.diagonal) topology = decide(patch, ids[i]);
        const Triple at = place(view, shadings[own]);
        cell = {{at.x, at.y, at.z}, 0, static_cast<Index>(inside), topology.joined, topology.kind};
        count = topology.vertices;
      }
      cell.first_vertex = team.take(vertices, count);
      if (i < patch.cell_count) cells[own] = cell;
    }
    if (team.lane() == 0) outputs[index] = {static_cast<std::uint64_t>(vertices), 0};
  }

 private:
  struct Topology {
    unsigned joined;
    CellKind kind;
    int vertices;
  };

  METAMARCH_HD_RARE Topology decide(const Patch& patch, int id) const {
    CellView view{{sheet, patch}, spotOf(id), {}, {patch.caseAt(id), 0}};
    const CellPattern& pattern = tables().patterns[view.loops.inside];
    if (pattern.diagonal) return hasTunnel(view) ? Topology{0, kTunnel, 0} : Topology{0, kSplit, 2};
    // The asymptotic decider (Nielson and Hamann, 1991) joins a face's inside corners if the
    // product of their values outweighs the other two's. A depth over the rest of its edge is the
    // ratio of the values at its ends, so the crossings tell as much. The next cell does the very
    // same sums.
    for (unsigned faces = pattern.ambiguous; faces != 0; faces &= faces - 1) {
      float inside = 1;
      float outside = 1;
      for (unsigned edges = tables().face_edges[lowestBit(faces)]; edges != 0; edges &= edges - 1) {
        const float depth = view.depthOn(lowestBit(edges));
        inside *= depth;
        outside *= 1 - depth;
      }
      if (inside > outside) view.loops.joined |= 1U << lowestBit(faces);
    }
    const int loops = view.loops.loopsBefore(kCellEdges);
    return {view.loops.joined, loops == 1 ? kAmbiguous : kSplit, loops};
  }

  /// Whether the mean of the eight values, as far as the crossings tell them, is on the side of the
  /// two odd corners.
  static METAMARCH_HD bool hasTunnel(const CellView& view) {
    const bool odd_inside = countBits(view.loops.inside) == 2;
    float others = 0;  // The six other values, each as a share of the odd one beside it.
    for (unsigned edges = view.loops.crossed(); edges != 0; edges &= edges - 1) {
      const float depth = view.depthOn(lowestBit(edges));
      others += odd_inside ? (1 - depth) / depth : depth / (1 - depth);
    }
    return others < 2;
  }

  METAMARCH_HD Triple place(const CellView& view, Shading& shading) const {
    LoopSums sums;
    Quadric quadric;
    for (unsigned edges = view.loops.crossed(); edges != 0; edges &= edges - 1) {
      const Index crossing = view.crossingOn(lowestBit(edges));
      const Triple point =
          pointOn(directed(view.loops.inside, lowestBit(edges)), sheet.crossings[crossing].depth);
      sums.add(sheet, crossing, point);
      quadric.addPlane(point, sums.any_normal);
    }
    shading = sums.shading();

    // The anchor is the mean of the crossings, moved along the surface half way to the cell's middle,
    // which evens out the quads. The roughness is 0 where the normals agree, and at most 1.
    const DualTuning tuning = DualTuning::of(sheet.finishing);
    const auto count = static_cast<float>(sums.count);
    const Triple normal = scalar::scaled(sums.normal, scalar::reciprocal(count));
    const Triple mean = scalar::scaled(sums.point, scalar::reciprocal(count));
    const Triple inward{0.5F - mean.x, 0.5F - mean.y, 0.5F - mean.z};
    const Triple along = scalar::mulAdd(normal, -scalar::dot(normal, inward), inward);
    const float roughness = tuning.caution * (1 - scalar::dot(normal, normal));

    const float gap = clamped(roughness, sheet.setting.placement.margin, 0.2F);
    Triple low{};
    Triple high{};
    const Int3 dims = sheet.setting.lattice.dims;
    limits(view.sample.x, dims.x, gap, low.x, high.x);
    limits(view.sample.y, dims.y, gap, low.y, high.y);
    limits(view.sample.z, dims.z, gap, low.z, high.z);
    return quadric.minimumWithin(scalar::mulAdd(along, 0.5F, mean),
                                 (tuning.stiffness + roughness / 2) * count, low, high);
  }

  /// Where on one axis the vertex of a cell may go. A cell beyond the grid holds it to the cap.
  METAMARCH_HD void limits(int sample, int samples, float gap, float& low, float& high) const {
    const float cap = sheet.finishing.labelled ? 0.5F : sheet.setting.placement.margin;
    low = sample < 0 ? 1 - cap : sample + 1 >= samples ? cap : gap;
    high = sample < 0 ? 1 - cap : sample + 1 >= samples ? cap : 1 - gap;
  }
};

}  // namespace metamarch::sheet
