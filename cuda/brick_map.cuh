// What a warp keeps in shared memory about its brick, so that lane i can find the brick's vertex or
// active cell number i, and any lane the index of the vertex on an edge.
#pragma once

#include "core/connectivity.hpp"
#include "cuda/warp.cuh"

namespace metamarch::gpu {

struct BrickMap {
  VertexIndices indices;
  BrickBits bits;
  Bits cells[kBrickSamples];
  /// How many the layers below z have. The last entry is the brick's total.
  std::uint32_t vertices_below[kBrickSamples];
  std::uint32_t cells_below[kBrickSamples];

  /// Each lane fills in one layer of one side.
  __device__ __forceinline__ void load(const Lattice& lattice, const Surface& surface, Int3 at) {
    const int side = laneIndex() / kBrickSamples;
    const int z = laneIndex() % kBrickSamples;
    const bool above = z == kBrickCells;
    const int layer = above ? 0 : z;
    const Int3 owner = at + Int3{side & 1, side >> 1, above ? 1 : 0};

    Bits lower = 0;
    Bits upper = 0;
    std::uint32_t first_vertex = 0;
    if (lattice.hasBlock(blockOf(owner))) {
      const std::uint32_t index = lattice.blockIndex(blockOf(owner));
      const Block block = surface.blocks[index];
      first_vertex = static_cast<std::uint32_t>(surface.groups[index / kGroupBlocks].vertices);
      if (hasBit(block.bricks, indexInBlock(owner))) {
        const Brick& brick =
            surface
                .bricks[block.first_slot + countBits(block.bricks & lowBits(indexInBlock(owner)))];
        lower = brick.bits.layers[layer];
        upper = brick.bits.layers[layer + 1];
        first_vertex += brick.first.vertices;
      }
    }
    const LayerCrossings found =
        findCrossings(lattice, lattice.firstSample(owner), layer, lower, upper);

    const std::uint32_t own = found.vertexCount() | countBits(found.cells) << 16;
    std::uint32_t below = own;
#pragma unroll
    for (int step = 1; step < kBrickSamples; step *= 2) {
      const std::uint32_t other = __shfl_up_sync(kAllLanes, below, step, kBrickSamples);
      if (z >= step) below += other;
    }
    below -= own;

    __syncwarp();
    indices.setLayer(side, z, found, first_vertex + (above ? 0 : below & 0xFFFF));
    if (side == 0) {
      cells[z] = found.cells;
      vertices_below[z] = below & 0xFFFF;
      cells_below[z] = below >> 16;
      if (z == 0) bits.layers[0] = lower;
      if (!above) bits.layers[z + 1] = upper;
    }
    __syncwarp();
  }

  __device__ __forceinline__ std::uint32_t firstVertex() const {
    return indices.firsts[0];
  }
  __device__ __forceinline__ int vertexCount() const {
    return vertices_below[kBrickCells];
  }
  __device__ __forceinline__ int cellCount() const {
    return cells_below[kBrickCells];
  }

  /// The id of the edge that has the brick's vertex number n.
  __device__ __forceinline__ int edge(int n) const {
    const int z = layerOf(vertices_below, n);
    const std::uint32_t index = firstVertex() + n;
    const int axis = (indices.firsts[VertexIndices::runOf(0, 1, z)] <= index) +
                     (indices.firsts[VertexIndices::runOf(0, 2, z)] <= index);
    const int run = VertexIndices::runOf(0, axis, z);
    return edgeId(nthBit(indices.edges[run], index - indices.firsts[run]), z, axis);
  }

  /// The id of the brick's active cell number n.
  __device__ __forceinline__ int cell(int n) const {
    const int z = layerOf(cells_below, n);
    return edgeId(nthBit(cells[z], n - cells_below[z]), z, 0);
  }

 private:
  static __device__ __forceinline__ int layerOf(const std::uint32_t* below, std::uint32_t n) {
    int z = 0;
#pragma unroll
    for (int step = kBrickSamples / 2; step > 0; step /= 2) {
      if (below[z + step] <= n) z += step;
    }
    return z;
  }
};

}  // namespace metamarch::gpu
