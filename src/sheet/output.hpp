// Writing a sheet's vertices into the mesh.
#pragma once

#include "sheet/patch.hpp"

namespace metamarch::sheet {

/// A sheet's share of the mesh. Each attribute has a pass of its own, which writes it too.
struct SheetOutput {
  VertexArrays vertices;  ///< From the mesh's first vertex, since indices count from there.
  Triangle* triangles;
  Tally start;             ///< The sheet's first vertex and triangle.
  const Tally* patches;    ///< Each patch's first vertex and triangle, from `start`.
  const float* attribute;  ///< At the crossings.

  METAMARCH_HD Index firstVertex(Index patch) const {
    return static_cast<Index>(start.first + patches[patch].first);
  }
  METAMARCH_HD Triangle* firstTriangle(Index patch) const {
    return triangles + start.second + patches[patch].second;
  }
};

/// Writes the vertices of one patch.
struct VertexWriter {
  const SheetView& sheet;
  const SheetOutput& out;
  const Patch& patch;

  /// `offset` is from the sample with this id, and `normal` points outward. Both are in cells.
  METAMARCH_HD void put(Index vertex, int id, Triple offset, Triple normal, Color color) const {
    const Placement& placement = sheet.setting.placement;
    const Triple sample =
        scalar::sampleAt(sheet.setting.lattice.inField(patch.first + edgeSample(id)));
    const Triple position = scalar::positionInCell(placement, sample, offset);
    out.vertices.positions[vertex] = {position.x, position.y, position.z};
    if (out.vertices.normals != nullptr) {
      const Triple unit = scalar::normalFromCells(placement, normal);
      out.vertices.normals[vertex] = {unit.x, unit.y, unit.z};
    }
    if (out.vertices.colors != nullptr) {
      out.vertices.colors[vertex] = sheet.parts != nullptr ? sheet.parts[patch.part].color : color;
    }
    // The cell or the edge that owns it. Only tiles ask the dual method for that.
    if (out.vertices.edges != nullptr) out.vertices.edges[vertex] = gridEdge(patch.first, id, 0);
  }

  /// Adds a share of a crossing's attribute to a vertex, which starts from nothing if it is
  /// `first`.
  METAMARCH_HD void blendAttribute(Index vertex, Index crossing, float share, bool first) const {
    if (out.attribute == nullptr) return;
    const std::size_t components = out.vertices.components;
    float* to = out.vertices.attribute + vertex * components;
    for (std::size_t i = 0; i < components; ++i) {
      to[i] = (first ? 0 : to[i]) + share * out.attribute[crossing * components + i];
    }
  }

  /// The vertex on the patch's edge with this id. A bow tie has two, a little way into their cells.
  METAMARCH_HD void putOnEdge(Index vertex, int id, Index crossing, float depth,
                              unsigned cells_around) const {
    const Triple point = pointOn(ownEdge(patch, id), depth);
    const Color color = sheet.colors != nullptr ? sheet.colors[crossing] : Color{};
    const bool tie = isBowTie(cells_around);
    for (int copy = 0; copy < (tie ? 2 : 1); ++copy) {
      const float v = sheet.setting.placement.margin * (copy == 0 ? 0.25F : -0.25F);
      const Triple offset =
          tie ? plus(point, fromEdgeFrame(edgeAxisOf(id), (cells_around & 1) != 0 ? v : -v, v, 0))
              : point;
      put(vertex + copy, id, offset, scalar::spread(sheet.crossings[crossing].normal), color);
      blendAttribute(vertex + copy, crossing, 1, true);
      if (out.vertices.edges != nullptr) {
        out.vertices.edges[vertex + copy] =
            gridEdge(patch.first, id, startsInside(patch.bits, id) ? depth : 1 - depth);
      }
    }
  }
};

/// How many vertices an edge with these cells round it needs.
METAMARCH_HD int verticesOnEdge(unsigned cells_around) {
  return cells_around == 0 ? 0 : isBowTie(cells_around) ? 2 : 1;
}

/// Which of those belongs to the cell that has it as edge `cell_edge`.
METAMARCH_HD int copyFor(unsigned cells_around, int cell_edge) {
  return isBowTie(cells_around) ? cell_edge >> 1 & 1 : 0;
}

}  // namespace metamarch::sheet
