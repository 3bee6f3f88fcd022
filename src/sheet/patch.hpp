// A sheet is a surface kept as its crossings: where it cuts each grid edge, and its normal there,
// which is known as Hermite data. Its crossings and active cells are numbered patch by patch, where
// a patch is what one part has in one brick. A number is found from a place by counting bits.
//
// A stage is a function object that both back ends run. One for patches is called by a Team, which
// is a warp on the GPU and a single thread on the CPU:
//
//   kLanes, lane()        How many work together, and which of them this one is.
//   take(total, count)    Returns `total` plus the counts of the lanes before this one, and adds
//                         all the counts to `total`. It hands out places in order.
//   sum(x), least(x), all(x)
//   list(patch, runs)     The ids of the patch's edges or cells, in the order of their numbers.
//
// All of a team's lanes must make each of these calls together. The dual method's stages only say
// what to do for one cell or edge, and each back end has its own loops for the common cases.
#pragma once

#include <cstdint>

#include "core/layout.hpp"
#include "core/scalar.hpp"
#include "sheet/tables.hpp"

namespace metamarch::sheet {

using Index = std::uint32_t;
using scalar::clamped;
using scalar::plus;
using scalar::Triple;

/// Two counts, which a scan turns into where each item's share of two arrays starts.
struct alignas(16) Tally {
  std::uint64_t first;
  std::uint64_t second;

  METAMARCH_HD Tally operator+(const Tally& other) const {
    return {first + other.first, second + other.second};
  }
};

/// A run is one layer's crossed edges along one axis, or its active cells.
struct Runs {
  int first;
  int end;
};
inline constexpr int kFirstCellRun = 3 * kBrickCells;
inline constexpr int kRunCount = kFirstCellRun + kBrickCells;
inline constexpr int kMostInPatch = 3 * kBrickCells * kBrickCells * kBrickCells;

METAMARCH_HD constexpr Runs edgeRuns() {
  return {0, kFirstCellRun};
}
METAMARCH_HD constexpr Runs cellRuns() {
  return {kFirstCellRun, kRunCount};
}

/// The id of bit 0 of a run.
METAMARCH_HD constexpr int firstIdOf(int run) {
  return run < kFirstCellRun ? edgeId(0, run / 3, run % 3) : edgeId(0, run - kFirstCellRun, 0);
}

struct Patch {
  BrickBits bits;
  Bits runs[kRunCount];
  std::uint16_t before[kRunCount];  ///< The edges, or the cells, in the patch's earlier runs.
  std::uint16_t edge_count;
  std::uint16_t cell_count;
  bool irregular;  ///< The GPU sets it if the dual method meets a cell or a quad that is not plain.
  Int3 first;      ///< Its first sample.
  Index part;
  Index sibling;  ///< The next patch in the same brick, round and round.
  /// The same part's patch on each side. An empty patch, after the last, stands for none.
  Index around[kSides];

  METAMARCH_HD int caseAt(int id) const {
    return caseOf(bits.layers[id >> 6], bits.layers[(id >> 6) + 1], id & 63);
  }
};

/// A label or a sign, as the stages see it. One more, after the last, holds the number of patches.
struct PartRange {
  Index first_patch;
  Color color;
};

/// What nearly every stage needs.
struct SheetView {
  Setting setting;
  Finishing finishing;
  Patch* patches;
  Tally* firsts;  ///< Each patch's first crossing and first cell.
  Hermite* crossings;
  const Color* colors;     ///< Of the crossings, or null.
  const PartRange* parts;  ///< Null if the mesh has none.
};

/// An edge or a cell, if it is `present`. The index of one that is not is still safe to read at.
struct Found {
  Index patch;
  Index index;
  int side;
  bool present;
};

/// Finds the edges and cells in and just beyond one patch.
struct Neighborhood {
  const SheetView& sheet;
  const Patch& own;

  METAMARCH_HD Found edge(Spot spot, int axis) const {
    const int place = tables().spots[spot];
    Found found = inRun(place, 3 * (place >> 6 & 7) + axis);
    found.index += static_cast<Index>(sheet.firsts[found.patch].first);
    return found;
  }

  METAMARCH_HD Found cell(Spot spot) const {
    const int place = tables().spots[spot];
    Found found = inRun(place, kFirstCellRun + (place >> 6 & 7));
    found.index += static_cast<Index>(sheet.firsts[found.patch].second);
    return found;
  }

  /// One of the 12 edges of the cell at `spot`.
  METAMARCH_HD Found edgeOfCell(Spot spot, int cell_edge) const {
    return edge(spot + tables().edges[cell_edge][0].spot, cell_edge >> 2);
  }

  /// Where cell `quadrant` round the patch's edge with this id is.
  static METAMARCH_HD Spot spotAround(int id, int quadrant) {
    return spotOf(id) - tables().edges[4 * edgeAxisOf(id) + quadrantOf(quadrant)][0].spot;
  }

  /// A bit for each of the cells round an edge that has a surface.
  METAMARCH_HD unsigned cellsAround(int id) const {
    unsigned present = 0;
    for (int quadrant = 0; quadrant < 4; ++quadrant) {
      present |= static_cast<unsigned>(cell(spotAround(id, quadrant)).present) << quadrant;
    }
    return present;
  }

 private:
  METAMARCH_HD Found inRun(int place, int run) const {
    const Index index = own.around[place >> 9];
    const Patch& patch = sheet.patches[index];
    const Bits bits = patch.runs[run];
    return {index, static_cast<Index>(patch.before[run] + countBits(bits & lowBits(place & 63))),
            place >> 9, hasBit(bits, place & 63)};
  }
};

/// Edge `cell_edge` of a cell whose case is `inside`.
METAMARCH_HD const CellEdge& directed(int inside, int cell_edge) {
  return tables().edges[cell_edge][inside >> tables().starts[cell_edge] & 1];
}

METAMARCH_HD Triple pointOn(const CellEdge& edge, float depth) {
  return scalar::mulAdd(scalar::spread(edge.step), depth, scalar::spread(edge.inside));
}

/// The patch's edge with this id, as an edge of the cell that has the same first sample.
METAMARCH_HD const CellEdge& ownEdge(const Patch& patch, int id) {
  return tables().edges[4 * edgeAxisOf(id)][startsInside(patch.bits, id) ? 1 : 0];
}

/// Whether the edge along `axis` from sample `start` has an end beyond the grid.
METAMARCH_HD bool isCap(const Lattice& lattice, Int3 start, int axis) {
  const int place = component(start, axis);
  return place < 0 || place + 1 >= component(lattice.dims, axis);
}

/// Where only two opposite cells round an edge have a surface, they would touch in one vertex like
/// the halves of a bow tie. Each gets a vertex of its own.
METAMARCH_HD bool isBowTie(unsigned cells_around) {
  return cells_around == 0b0101 || cells_around == 0b1010;
}

/// The axis `steps` after this one, of which there are 1 or 2.
METAMARCH_HD int axisAfter(int axis, int steps) {
  return 0b0100100100 >> 2 * (axis + steps) & 3;
}

/// From x, y and z to an edge's u, v and own axis.
METAMARCH_HD Triple inEdgeFrame(int axis, Triple a) {
  return axis == 0 ? Triple{a.y, a.z, a.x} : axis == 1 ? Triple{a.z, a.x, a.y} : a;
}

/// A vector given along an edge's u, v and own axis, in x, y and z.
METAMARCH_HD Triple fromEdgeFrame(int axis, float u, float v, float along) {
  return axis == 0 ? Triple{along, u, v} : axis == 1 ? Triple{v, along, u} : Triple{u, v, along};
}

}  // namespace metamarch::sheet
