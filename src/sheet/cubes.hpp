// Marching cubes on a sheet.
#pragma once

#include "sheet/output.hpp"

namespace metamarch::sheet {

/// Each crossing is a vertex of the same number, unless cells are skipped. Then each has one of
/// these.
struct TrimmedEdge {
  std::uint16_t first_vertex : 12;  ///< In its patch.
  std::uint16_t cells_around : 4;
};

struct CountCubes {
  SheetView sheet;
  TrimmedEdge* trimmed;
  Tally* outputs;

  template <class Team>
  METAMARCH_HD void operator()(Team& team, Index index) const {
    const Patch& patch = sheet.patches[index];
    std::uint64_t triangles = 0;
    for (int z = team.lane(); z < kBrickCells; z += Team::kLanes) {
      triangles += countTriangles(patch.bits.layers[z], patch.bits.layers[z + 1],
                                  patch.runs[kFirstCellRun + z]);
    }
    triangles = team.sum(triangles);
    const int vertices = trimmed == nullptr ? patch.edge_count : trim(team, index);
    if (team.lane() == 0) outputs[index] = {static_cast<std::uint64_t>(vertices), triangles};
  }

 private:
  template <class Team>
  METAMARCH_HD int trim(Team& team, Index index) const {
    const Patch& patch = sheet.patches[index];
    const auto* ids = team.list(patch, edgeRuns());
    int vertices = 0;
    for (int i = team.lane(); i - team.lane() < patch.edge_count; i += Team::kLanes) {
      const bool real = i < patch.edge_count;
      const unsigned cells = real ? Neighborhood{sheet, patch}.cellsAround(ids[i]) : 0;
      const int first = team.take(vertices, verticesOnEdge(cells));
      if (!real) continue;
      trimmed[sheet.firsts[index].first + i] = {static_cast<std::uint16_t>(first),
                                                static_cast<std::uint16_t>(cells)};
    }
    return vertices;
  }
};

struct WriteCubes {
  SheetView sheet;
  const TrimmedEdge* trimmed;
  SheetOutput out;

  template <class Team>
  METAMARCH_HD void operator()(Team& team, Index index) const {
    const Patch& patch = sheet.patches[index];
    const VertexWriter writer{sheet, out, patch};
    const Index first_vertex = out.firstVertex(index);
    const auto* edges = team.list(patch, edgeRuns());
    for (int i = team.lane(); i < patch.edge_count; i += Team::kLanes) {
      const auto crossing = static_cast<Index>(sheet.firsts[index].first + i);
      const unsigned cells = trimmed != nullptr ? trimmed[crossing].cells_around : 0b1111;
      if (cells == 0) continue;
      writer.putOnEdge(first_vertex + (trimmed != nullptr ? trimmed[crossing].first_vertex : i),
                       edges[i], crossing, sheet.crossings[crossing].depth, cells);
    }

    const bool mirrored = sheet.setting.placement.mirrored;
    Triangle* triangles = out.firstTriangle(index);
    const auto* cells = team.list(patch, cellRuns());
    int written = 0;
    for (int i = team.lane(); i - team.lane() < patch.cell_count; i += Team::kLanes) {
      const int id = i < patch.cell_count ? cells[i] : 0;
      const CellPattern& pattern = tables().patterns[i < patch.cell_count ? patch.caseAt(id) : 0];
      Triangle* to = triangles + team.take(written, pattern.triangles);
      for (int n = 0; n < 3 * pattern.triangles; n += 3) {
        const Index a = vertexOn(patch, id, pattern.corners[n]);
        const Index b = vertexOn(patch, id, pattern.corners[n + 1]);
        const Index c = vertexOn(patch, id, pattern.corners[n + 2]);
        *to++ = {mirrored ? c : a, b, mirrored ? a : c};
      }
    }
  }

 private:
  METAMARCH_HD Index vertexOn(const Patch& patch, int cell, int cell_edge) const {
    const Found edge = Neighborhood{sheet, patch}.edgeOfCell(spotOf(cell), cell_edge);
    if (trimmed == nullptr) return static_cast<Index>(out.start.first) + edge.index;
    const TrimmedEdge own = trimmed[edge.index];
    return out.firstVertex(edge.patch) + own.first_vertex + copyFor(own.cells_around, cell_edge);
  }
};

}  // namespace metamarch::sheet
