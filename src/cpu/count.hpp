// Counts a classified brick's vertices and triangles, and stores it if it has any.
#pragma once

#include <span>

#include "cpu/surface.hpp"

namespace metamarch::cpu {

/// A block's bricks must be added in order. Inlined, so that it uses its caller's instruction set.
METAMARCH_HD void addBrick(const Lattice& lattice, Int3 at, const BrickBits& bits,
                           std::span<const std::uint32_t> elements, Block& block,
                           ThreadStorage& storage) {
  const Int3 first = lattice.firstSample(at);
  int vertices = 0;
  int triangles = 0;
  for (int z = 0; z < kBrickCells; ++z) {
    const Bits lower = bits.layers[z];
    const Bits upper = bits.layers[z + 1];
    const LayerCrossings layer = findCrossings(lattice, first, z, lower, upper);
    vertices += layer.vertexCount();
    triangles += countTriangles(lower, upper, layer.cells);
  }
  if (vertices + triangles == 0) return;

  storage.bricks.push_back({bits, static_cast<std::uint32_t>(block.vertices),
                            static_cast<std::uint32_t>(block.triangles), storage.elements.size(),
                            static_cast<std::uint32_t>(elements.size())});
  storage.elements.insert(storage.elements.end(), elements.begin(), elements.end());
  block.bricks |= Bits{1} << indexInBlock(at);
  block.vertices += vertices;
  block.triangles += triangles;
}

}  // namespace metamarch::cpu
