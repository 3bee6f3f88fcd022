// Writes the vertices and quads that sheet/dual_cell.hpp and sheet/dual_quads.hpp have decided.
#pragma once

#include "sheet/dual_quads.hpp"

namespace metamarch::sheet {

struct WriteDual {
  SheetView sheet;
  const DualCell* cells;
  const Shading* shadings;
  const DualEdge* edges;
  SheetOutput out;

  METAMARCH_HD void writeCell(const Patch& patch, int id, std::size_t own,
                              Index first_vertex) const {
    const DualCell cell = cells[own];
    const Index vertex = first_vertex + cell.first_vertex;
    if (cell.kind == kPlain && out.attribute == nullptr) {
      const Shading shading = shadings[own];
      VertexWriter{sheet, out, patch}.put(vertex, id, {cell.at[0], cell.at[1], cell.at[2]},
                                          scalar::spread(shading.normal), shading.color);
    } else if (cell.kind != kTunnel) {
      writeLoops(patch, id, cells[own], vertex);
    }
  }

  static METAMARCH_HD void putQuad(Triangle* to, Index a, Index b, Index c, Index d) {
    to[0] = {a, b, c};
    to[1] = {a, c, d};
  }

  /// Writes the vertices and the quads of the fan on edge number n of a patch. Threads may share
  /// it, each with the bits of some of its `quadrants`.
  METAMARCH_HD_RARE void writeFan(Index index, int n, Triangle* to, unsigned quadrants = 15) const {
    const Patch& patch = sheet.patches[index];
    const EdgeView edge{{sheet, patch}, cells, idOfEdge(patch, n)};
    const DualEdge fan = edges[sheet.firsts[index].first + n];
    const unsigned present = fan.cellsAround();
    const int turn = edge.forward() ? 1 : 3;
    unsigned with_quads = 0;
    for (int quadrant = 0; quadrant < 4; ++quadrant) {
      const bool has_quad =
          edge.isEven(quadrant) || hasBit(fan.bentWalls(), exitWall(quadrant, edge.forward()));
      with_quads |= has_quad ? present & 1U << quadrant : 0;
    }
    for (unsigned rest = present & quadrants; rest != 0; rest &= rest - 1) {
      const int quadrant = lowestBit(rest);
      const DualCell& cell = cells[edge.find(quadrant).index];
      CellView view = edge.view(quadrant, cell);
      // Such a fan is on a well resolved surface, so its vertices stay on that.
      if (fan.hasOnlyPlainCells()) view.clearance = 4 * sheet.setting.placement.margin;
      const Spoke own = spoke(view, edge.edgeIn(quadrant));
      const Spoke next = spoke(view, view.loops.next(own.edge));
      const Spoke previous = spoke(view, view.loops.previous(own.edge));
      const bool even = edge.isEven(quadrant);
      if (quadrant == lowestBit(present)) {
        VertexWriter{sheet, out, patch}.putOnEdge(own.first_vertex, edge.id, own.crossing,
                                                  view.clearDepthOn(own.edge), present);
      }

      // A bend is written from its even cell, or from the odd one if that is all there is.
      const int owned = even ? own.exit() : own.entry();
      if (own.isBent(owned) && (even || !hasBit(present, (quadrant - turn) & 3))) {
        const int other = even ? next.edge : previous.edge;
        const Triple ends = plus(view.clearPointOn(own.edge), view.clearPointOn(other));
        putMean(own.bend(owned), edge.id,
                scalar::mulAdd(ends, 0.5F, scalar::sampleAt(edge.stepTo(quadrant))), view,
                1U << own.edge | 1U << other);
      }

      if (!hasBit(with_quads, quadrant)) continue;
      const Index exit = !own.isBent(own.exit()) ? vertexIn(edge, quadrant + turn)
                         : even                  ? own.bend(own.exit())
                                                 : next.bend(next.entry());
      const Index centre = cell.kind == kTunnel
                               ? spoke(view, acrossTunnel(view.loops, own.edge)).hub()
                               : vertexIn(edge, quadrant);
      Index quad[4] = {centre, next.hub(), exit, own.hub()};
      if (even && cell.kind != kTunnel) {
        quad[0] = own.hub();
        quad[1] = own.isBent(own.entry()) ? previous.bend(previous.exit())
                                          : vertexIn(edge, quadrant - turn);
        quad[2] = centre;
        quad[3] = exit;
      }
      const bool mirrored = sheet.setting.placement.mirrored;
      putQuad(to + 2 * countBits(with_quads & lowBits(quadrant)), quad[0],
              mirrored ? quad[3] : quad[1], quad[2], mirrored ? quad[1] : quad[3]);
    }
  }

 private:
  /// A fan, seen from one of its cells.
  struct Spoke {
    Index crossing;
    Index first_vertex;
    DualEdge fan;
    int edge;
    bool forward;

    METAMARCH_HD int exit() const { return exitWall(quadrantOf(edge), forward); }
    METAMARCH_HD int entry() const { return entryWall(quadrantOf(edge), forward); }
    METAMARCH_HD bool isBent(int wall) const { return hasBit(fan.bentWalls(), wall); }
    METAMARCH_HD Index hub() const { return first_vertex + copyFor(fan.cellsAround(), edge); }

    /// The walls whose bends it owns are opposite each other.
    METAMARCH_HD Index bend(int wall) const {
      return first_vertex + verticesOnEdge(fan.cellsAround()) +
             (wall >= 2 && isBent(wall - 2) ? 1 : 0);
    }
  };

  METAMARCH_HD Spoke spoke(const CellView& cell, int edge) const {
    const Found found = cell.near.edgeOfCell(cell.spot, edge);
    const DualEdge fan = edges[found.index];
    return {found.index, out.firstVertex(found.patch) + fan.firstVertex(), fan, edge,
            cell.loops.startsInside(edge)};
  }

  /// A vertex with the mean of some of a cell's crossings, at `offset` from the sample with this
  /// id.
  METAMARCH_HD void putMean(Index vertex, int id, Triple offset, const CellView& cell,
                            unsigned cell_edges) const {
    const VertexWriter writer{sheet, out, cell.near.own};
    const Shading shading = cell.shadingOf(cell_edges);
    writer.put(vertex, id, offset, scalar::spread(shading.normal), shading.color);
    for (unsigned rest = cell_edges; rest != 0; rest &= rest - 1) {
      writer.blendAttribute(vertex, cell.crossingOn(lowestBit(rest)),
                            1.0F / static_cast<float>(countBits(cell_edges)), rest == cell_edges);
    }
  }

  METAMARCH_HD_RARE void writeLoops(const Patch& patch, int id, const DualCell& cell,
                                    Index vertex) const {
    const CellView view{{sheet, patch},
                        spotOf(id),
                        patch.first + edgeSample(id),
                        {static_cast<int>(cell.inside), cell.joined}};
    for (unsigned rest = view.loops.crossed(); rest != 0; ++vertex) {
      const unsigned loop = view.loops.loopOf(lowestBit(rest));
      rest &= ~loop;
      putMean(
          vertex, id,
          cell.kind == kSplit ? view.centreOf(loop) : Triple{cell.at[0], cell.at[1], cell.at[2]},
          view, loop);
    }
  }

  /// The id of a patch's edge number n.
  static METAMARCH_HD int idOfEdge(const Patch& patch, int n) {
    int run = kFirstCellRun - 1;
    while (patch.before[run] > n) --run;
    Bits bits = patch.runs[run];
    for (int i = patch.before[run]; i < n; ++i) bits &= bits - 1;
    return firstIdOf(run) + lowestBit(bits);
  }

  METAMARCH_HD Index vertexIn(const EdgeView& edge, int quadrant) const {
    const Found found = edge.find(quadrant & 3);
    return out.firstVertex(found.patch) + edge.vertexIn(quadrant & 3, cells[found.index]);
  }

  /// A tunnel's wall joins each link to a crossing at its other end: the one on the edge that
  /// leaves the link's face from the corner across from the link.
  static METAMARCH_HD int acrossTunnel(const Loops& loops, int edge) {
    const unsigned other_end = loops.crossed() & ~loops.loopOf(edge);
    return lowestBit(other_end & 15U << 4 * (loops.exit(edge).face / 2));
  }
};

}  // namespace metamarch::sheet
