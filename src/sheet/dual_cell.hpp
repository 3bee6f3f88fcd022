// The dual method's view of one cell: its loops, and a vertex for each.
//
// On each of a cell's faces the surface draws links between the crossed edges, and the links chain
// into loops. Most cells have one. Its vertex goes where the crossings' tangent planes meet, as in
// dual contouring (Ju and others, 2002), which puts it on a crease if one passes through the cell.
// Several loops get a vertex each (Nielson, 2004), at the mean of their crossings.
#pragma once

#include "sheet/dual_maths.hpp"

namespace metamarch::sheet {

enum CellKind : unsigned {
  kPlain,      ///< One loop, and no ambiguous face.
  kAmbiguous,  ///< One loop, which passes twice over some face.
  kSplit,      ///< Several loops.
  kTunnel,     ///< Two loops round opposite corners, joined by a tube. It has no vertex.
};

/// The CPU's vectors rely on the fields filling their word from its lowest bit up.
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

/// Where a sum of normals has a squared length below this, they have cancelled, and one of them
/// serves.
inline constexpr float kLeastNormal = 1e-6F;

/// The mean normal and colour of some crossings.
class Blend {
 public:
  /// `color` is the bytes of a Color.
  METAMARCH_HD void add(Triple normal, std::uint32_t color) {
    if (count_++ == 0) first_normal_ = normal;
    normal_ = plus(normal_, normal);
    red_and_blue_ += static_cast<int>(color & 0xFF00FF);
    green_ += static_cast<int>(color >> 8 & 0xFF);
  }

  METAMARCH_HD void add(const SheetView& sheet, Index crossing) {
    const Color color = sheet.colors != nullptr ? sheet.colors[crossing] : Color{};
    add(scalar::spread(sheet.crossings[crossing].normal), color.r | color.g << 8 | color.b << 16);
  }

  METAMARCH_HD Shading shading() const {
    const Triple outward = scalar::dot(normal_, normal_) > kLeastNormal ? normal_ : first_normal_;
    const float share = scalar::reciprocal(static_cast<float>(count_));
    const auto mean = [share](int sum) {
      return static_cast<std::uint8_t>(scalar::mulAdd(static_cast<float>(sum), share, 0.5F));
    };
    return {{outward.x, outward.y, outward.z},
            {mean(red_and_blue_ & 0xFFFF), mean(green_), mean(red_and_blue_ >> 16)}};
  }

 private:
  Triple normal_{};
  Triple first_normal_{};
  int red_and_blue_ = 0;
  int green_ = 0;
  int count_ = 0;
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

  METAMARCH_HD Shading shadingOf(unsigned edges) const {
    Blend blend;
    for (; edges != 0; edges &= edges - 1) blend.add(near.sheet, crossingOn(lowestBit(edges)));
    return blend.shading();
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
  Tally* outputs;  ///< Each patch's vertices.

  /// Fills in all but the cell's first vertex, and returns how many it has.
  METAMARCH_HD int place(const Patch& patch, int id, DualCell& cell, Shading& shading) const {
    const int inside = patch.caseAt(id);
    const CellPattern& pattern = tables().patterns[inside];
    scalar::TangentPlanes planes;
    Blend blend;
    for (unsigned edges = pattern.crossed; edges != 0; edges &= edges - 1) {
      const int edge = lowestBit(edges);
      const Index index = Neighborhood{sheet, patch}.edgeOfCell(spotOf(id), edge).index;
      const Hermite crossing = sheet.crossings[index];
      planes.add(pointOn(directed(inside, edge), crossing.depth), scalar::spread(crossing.normal));
      blend.add(sheet, index);
    }
    shading = blend.shading();
    const Triple at = planes.vertex(sheet, scalar::sampleAt(patch.first + edgeSample(id)),
                                    static_cast<float>(countBits(pattern.crossed)));
    Topology topology{0, kPlain, 1};
    if (pattern.ambiguous != 0 || pattern.diagonal) topology = decide(patch, id);
    cell = {{at.x, at.y, at.z}, 0, static_cast<Index>(inside), topology.joined, topology.kind};
    return topology.vertices;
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
};

}  // namespace metamarch::sheet
