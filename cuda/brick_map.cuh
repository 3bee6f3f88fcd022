// What a warp keeps in shared memory about its brick, so that lane i can find the brick's vertex or
// active cell number i, and any lane the index of the vertex on an edge.
#pragma once

#include "cuda/runs.cuh"

namespace metamarch::gpu {

struct BrickMap {
  EdgeRuns edges;
  NumberedRun cells[kBrickSamples];  ///< Counted from 0.
  BrickBits bits;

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
    const std::uint32_t below = sumUpToLane<kBrickSamples>(own) - own;

    __syncwarp();
    edges.setLayer(side, z, found.edges, first_vertex + (above ? 0 : below & 0xFFFF));
    if (side == 0) {
      cells[z] = NumberedRun::of(found.cells, below >> 16);
      if (z == 0) bits.layers[0] = lower;
      if (!above) bits.layers[z + 1] = upper;
    }
    __syncwarp();
  }

  __device__ __forceinline__ std::uint32_t firstVertex() const {
    return edges.runs[0].halves[0].first;
  }
  __device__ __forceinline__ int cellCount() const { return cells[kBrickCells].halves[0].first; }

  /// The brick's crossed edges, in the order of their vertices.
  __device__ __forceinline__ RunWalk walkEdges(RunWalk::Order& order) const {
    const int z = laneIndex() / 3;
    const int axis = laneIndex() % 3;
    return {edges.runs, EdgeRuns::runOf(0, axis, z), edgeId(0, z, axis), z < kBrickCells, order};
  }

  __device__ __forceinline__ RunWalk walkCells(RunWalk::Order& order) const {
    const int z = laneIndex() % kBrickSamples;
    return {cells, z, edgeId(0, z, 0), laneIndex() < kBrickCells, order};
  }
};

}  // namespace metamarch::gpu
