// Writes the mesh, with a warp for each brick. Vertices and triangles share one kernel: they need
// the same map of the brick, and one warp's wait for samples overlaps another's index arithmetic.
#pragma once

#include "cuda/triangles.cuh"
#include "cuda/vertices.cuh"

namespace metamarch::gpu {

struct WarpMemory {
  BrickMap map;
  union {
    VertexStage stage;
    TriangleQueue queue;
  };
};

/// Generates the bricks that `is_wanted(at)`. `make_placer(at, slot)` gives what places their
/// vertices.
template <int Warps = kWarps, class IsWanted, class MakePlacer>
__device__ __forceinline__ void generateBricks(const Setting& setting, const Surface& surface,
                                               Turn turn, const Output& out, IsWanted is_wanted,
                                               MakePlacer make_placer) {
  __shared__ WarpMemory memories[Warps];
  WarpMemory& memory = memories[warpIndex<Warps>()];
  const Lattice& lattice = setting.lattice;
  const Counts<std::uint64_t> total = surface.scanned->total;
  if (total.vertices > out.capacity.vertices || total.triangles > out.capacity.triangles) return;

  const std::uint32_t slots = surface.usableSlots(surface.scanned);
  for (std::uint32_t slot = firstItem<Warps>(turn); slot < slots; slot += itemStride<Warps>(turn)) {
    const Brick& brick = surface.bricks[slot];
    const Int3 at = brick.at;
    const Counts<std::uint16_t> counts = brick.counts;
    if (isEmpty(counts) || !is_wanted(at)) continue;
    const std::uint64_t first_triangle =
        surface.groups[lattice.blockIndex(blockOf(at)) / kGroupBlocks].triangles +
        brick.first.triangles;

    memory.map.load(lattice, surface, at);
    if (out.triangles != nullptr) {
      writeTriangles(memory.map, setting.placement.mirrored, memory.queue,
                     out.triangles + first_triangle);
    }
    if (counts.vertices == 0) continue;
    auto placer = make_placer(at, slot);
    writeVertices(setting, memory.map, lattice.firstSample(at), placer, memory.stage, out.vertices);
  }
}

}  // namespace metamarch::gpu
