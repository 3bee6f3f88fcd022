// Smoothing by sliding each crossing along its own grid edge. No sample changes side, so the mesh
// keeps its topology and stays sound.
//
// The motion is surface diffusion (Mullins, 1957): matter flows from where the mean curvature is
// high to where it is low. A sphere is at rest under it and volume is kept, whereas plain Laplacian
// smoothing shrinks everything. Momentum makes N passes do the work of some 8 N.
//
// The two grid planes through an edge each cut the surface in a curve, on which the crossing has a
// neighbour to either side. Its curvature comes from how far it stands off the line between them:
//
//     outside   o-----x--o--------o     x: the neighbours, on an edge at the outside end of the
//               |      \ |        |        crossing's own, and on the opposite edge
//               |       \*--.._   |     *: the crossing, `depth` from the inside end
//               |        |     `--x
//     inside    #--------#--------#
#pragma once

#include "sheet/patch.hpp"

namespace metamarch::sheet {

/// A crossing's neighbours towards -u, +u, -v and +v. It stands in for any that it lacks.
struct alignas(16) Links {
  Index to[4];
};

/// Which edge of the wall between them a neighbour is on.
enum LinkKind : unsigned { kOpposite, kAtInsideEnd, kAtOutsideEnd, kNoLink };

/// The rest of what smoothing knows of a crossing.
///
///   bits   12    11    10      9 8     7 6  5 4  3 2  1 0
///         thin   cap  forward  axis    the four LinkKinds
struct LinkInfo {
  std::uint16_t bits;

  static constexpr unsigned kForward = 1U << 10;
  static constexpr unsigned kCap = 1U << 11;
  /// Its inside sample is a wall or a rod one sample thick, which must not be worn to nothing.
  static constexpr int kThinBit = 12;
  static constexpr unsigned kThin = 1U << kThinBit;

  METAMARCH_HD unsigned kind(int link) const { return bits >> 2 * link & 3; }
  METAMARCH_HD int axis() const { return bits >> 8 & 3; }
  METAMARCH_HD bool has(unsigned flag) const { return (bits & flag) != 0; }
};

/// As scalar::Bending.
struct alignas(8) Bend {
  float curvature;
  float stiffness;
};

}  // namespace metamarch::sheet

namespace metamarch::scalar {
#include "sheet/smoothing-inl.hpp"
}  // namespace metamarch::scalar

namespace metamarch::sheet {

struct SmoothingView {
  Links* links;
  LinkInfo* infos;
  float* depths;
  float* speeds;  ///< Null if there are no passes.
  Bend* bends;

  METAMARCH_HD void findNeighbors(Index own, scalar::Neighbor (&around)[4]) const {
    const Links own_links = links[own];
    const LinkInfo info = infos[own];
    METAMARCH_UNROLL
    for (int i = 0; i < 4; ++i) {
      around[i] = scalar::Neighbor::of(static_cast<float>(info.kind(i)), depths[own_links.to[i]]);
    }
  }
};

/// What the samples round one of a patch's edges say of its links, if no cell is skipped.
METAMARCH_HD LinkInfo linkInfoOf(const SheetView& sheet, const Patch& patch, int id) {
  const Lattice& lattice = sheet.setting.lattice;
  const int axis = edgeAxisOf(id);
  const bool forward = startsInside(patch.bits, id);
  const Int3 start = patch.first + edgeSample(id);
  // Caps stay flat, so they have no links, and nothing links to them.
  const bool cap = isCap(lattice, start, axis);
  const int step = 1 << 3 * axis;
  const int inner = (id & 511) + (forward ? 0 : step);
  const int outer = (id & 511) + (forward ? step : 0);
  unsigned info = axis << 8 | (forward ? LinkInfo::kForward : 0) | (cap ? LinkInfo::kCap : 0);
  METAMARCH_UNROLL
  for (int i = 0; i < 4; ++i) {
    const int across = axisAfter(axis, 1 + i / 2);
    const int sign = i % 2 == 0 ? -1 : 1;
    const int stride = 1 << 3 * across;
    // The samples before the patch's first are in the patch before it.
    const bool leaves = sign < 0 && (id & 7 * stride) == 0;
    const BrickBits& bits =
        sheet.patches[patch.around[kOwnSide - (leaves ? 0x931 >> 4 * across & 15 : 0)]].bits;
    const int aside = leaves ? (kBrickCells - 1) * stride : sign * stride;
    // Where both are crossed the wall is ambiguous, and marching cubes cuts off the inside end.
    const unsigned at_inner = startsInside(bits, inner + aside) ? 0 : 1;
    const unsigned at_outer = startsInside(bits, outer + aside) ? 1 : 0;
    const bool linked = !cap & (static_cast<unsigned>(component(start, across) + sign) <
                                static_cast<unsigned>(component(lattice.dims, across)));
    info |= (at_inner * kAtInsideEnd | (at_outer & ~at_inner) * kAtOutsideEnd |
             (linked ? kOpposite : kNoLink))
            << 2 * i;
  }
  return {static_cast<std::uint16_t>(info)};
}

/// A crossing with the normal that its neighbours give it.
METAMARCH_HD Hermite crossingAmong(const scalar::Neighbor (&around)[4], LinkInfo info,
                                   float depth) {
  const Triple normal = fromEdgeFrame(info.axis(), -scalar::slopeBetween(around[0], around[1]),
                                      -scalar::slopeBetween(around[2], around[3]),
                                      info.has(LinkInfo::kForward) ? 1.0F : -1.0F);
  const Triple unit = scalar::scaled(normal, scalar::inverseRoot(scalar::dot(normal, normal)));
  return {{unit.x, unit.y, unit.z}, depth};
}

/// Finds each crossing's neighbours, and its depth to start from.
struct LinkCrossings {
  SheetView sheet;
  SmoothingView smoothing;

  template <class Team>
  METAMARCH_HD void operator()(Team& team, Index index) const {
    const Patch& patch = sheet.patches[index];
    const auto* ids = team.list(patch, edgeRuns());
    const auto first = static_cast<Index>(sheet.firsts[index].first);
    for (int i = team.lane(); i < patch.edge_count; i += Team::kLanes) {
      link({sheet, patch}, ids[i], first + i);
    }
  }

 private:
  METAMARCH_HD void link(const Neighborhood& near, int id, Index own) const {
    const Finishing& finishing = sheet.finishing;
    LinkInfo info = linkInfoOf(sheet, near.own, id);
    const int axis = edgeAxisOf(id);
    const bool forward = info.has(LinkInfo::kForward);
    const Spot spot = spotOf(id);
    const unsigned cells = finishing.skips_unknown ? near.cellsAround(id) : 0b1111;

    Links links{};
    int convexity = 0;
    METAMARCH_UNROLL
    for (int i = 0; i < 4; ++i) {
      constexpr unsigned kCellsAtWalls = 0x3C96;  // Four bits for each link.
      if ((cells & kCellsAtWalls >> 4 * i) == 0) info.bits |= kNoLink << 2 * i;
      const unsigned kind = info.kind(i);
      const int across = axisAfter(axis, 1 + i / 2);
      const Spot back = i % 2 == 0 ? -spotStep(across) : 0;
      const Spot end = (kind == kAtOutsideEnd) == forward ? spotStep(axis) : 0;
      const Found other =
          near.edge(spot + back + (kind == kOpposite ? spotStep(across) * (i % 2) : end),
                    kind == kOpposite ? axis : across);
      links.to[i] = kind == kNoLink ? own : other.index;
      convexity += (kind == kAtInsideEnd) - (kind == kAtOutsideEnd);
    }

    float depth = finishing.labelled ? 0.5F : sheet.crossings[own].depth;
    if (finishing.smooth > 0) {
      // Marching cubes bevels a voxel's edge, which takes 1/16 of a voxel from each side of it.
      if (finishing.labelled) depth += static_cast<float>(convexity) / 16;
      const Spot behind = forward ? spot - spotStep(axis) : spot + spotStep(axis);
      if (depth >= 0.25F && near.edge(behind, axis).present) info.bits |= LinkInfo::kThin;
      smoothing.speeds[own] = 0;
    }
    smoothing.links[own] = links;
    smoothing.infos[own] = info;
    smoothing.depths[own] = depth;
  }
};

/// For each LinkInfo below LinkInfo::kCap: the crossing of labels that are not smoothed.
struct ListMidwayCrossings {
  Hermite* table;
  float depth;

  METAMARCH_HD void operator()(Index bits) const {
    const LinkInfo info{static_cast<std::uint16_t>(bits)};
    scalar::Neighbor around[4];
    for (int i = 0; i < 4; ++i)
      around[i] = scalar::Neighbor::of(static_cast<float>(info.kind(i)), 0.5F);
    table[bits] = crossingAmong(around, info, depth);
  }
};

/// Looks each crossing up in that table, which needs no links.
struct PlaceMidway {
  SheetView sheet;
  const Hermite* table;

  template <class Team>
  METAMARCH_HD void operator()(Team& team, Index index) const {
    const Patch& patch = sheet.patches[index];
    const auto* ids = team.list(patch, edgeRuns());
    Hermite* crossings = sheet.crossings + sheet.firsts[index].first;
    for (int i = team.lane(); i < patch.edge_count; i += Team::kLanes) {
      crossings[i] = crossingOn(patch, ids[i]);
    }
  }

  METAMARCH_HD Hermite crossingOn(const Patch& patch, int id) const {
    return table[linkInfoOf(sheet, patch, id).bits % LinkInfo::kCap];
  }
};

/// For each crossing.
struct MeasureBends {
  SmoothingView smoothing;
  Float3 shapes[3];  ///< For each axis of an edge, as scalar::Bending::of takes it.

  METAMARCH_HD void operator()(Index own) const {
    scalar::Neighbor around[4];
    smoothing.findNeighbors(own, around);
    const scalar::Bending bend = scalar::Bending::of(
        smoothing.depths[own], around, scalar::spread(shapes[smoothing.infos[own].axis()]));
    smoothing.bends[own] = {bend.curvature, bend.stiffness};
  }
};

/// For each crossing. What one gives its neighbour takes, so the sum of the depths is kept.
struct Slide {
  SmoothingView smoothing;
  float momentum;
  float margin;

  METAMARCH_HD void operator()(Index own) const {
    const auto bending = [&](Index crossing) {
      const Bend bend = smoothing.bends[crossing];
      return scalar::Bending{bend.curvature, bend.stiffness};
    };
    const scalar::Bending here = bending(own);
    const Links links = smoothing.links[own];
    float inflow = 0;
    METAMARCH_UNROLL
    for (int i = 0; i < 4; ++i) inflow += here.inflowFrom(bending(links.to[i]));
    const float depth = smoothing.depths[own];
    const float moved =
        scalar::allowedDepth(depth + scalar::slideBy(smoothing.speeds[own], inflow, momentum),
                             smoothing.infos[own].has(LinkInfo::kThin), margin);
    smoothing.depths[own] = moved;
    smoothing.speeds[own] = moved - depth;
  }
};

/// For each crossing: takes its new depth, and its normal from its neighbours.
struct UpdateCrossings {
  SmoothingView smoothing;
  Hermite* crossings;
  /// Keeps the normals that came from a gradient. The others point along their edges.
  bool keeps_gradients;

  METAMARCH_HD void operator()(Index own) const {
    const LinkInfo info = smoothing.infos[own];
    if (keeps_gradients) {
      const Float3 old = crossings[own].normal;
      if (fabsf(old.x) + fabsf(old.y) + fabsf(old.z) != 1) return;
    }
    scalar::Neighbor around[4];
    smoothing.findNeighbors(own, around);
    crossings[own] = crossingAmong(around, info, smoothing.depths[own]);
  }
};

}  // namespace metamarch::sheet
