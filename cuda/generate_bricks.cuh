// Writes the mesh, with a warp for each brick. Vertices and triangles share one kernel: they need
// the same map of the brick, and one warp's wait for samples overlaps another's index arithmetic.
#pragma once

#include "cuda/launch.cuh"
#include "cuda/slot_walk.cuh"
#include "cuda/triangles.cuh"
#include "cuda/vertices.cuh"

namespace metamarch::gpu {

/// Each kernel has a plain form, for the usual job, which overwrites the arguments that it
/// knows with constants, so that the compiler drops what it has no use for. On an H100 that is 3 to
/// 5% of its time.
inline bool isPlain(const VertexArrays& out) {
  return out.normals != nullptr && out.edges == nullptr && out.attribute == nullptr;
}

__device__ __forceinline__ void assumePlain(Output& out) {
  __builtin_assume(out.triangles != nullptr);
  __builtin_assume(out.vertices.positions != nullptr);
  __builtin_assume(out.vertices.normals != nullptr);
  out.vertices.edges = nullptr;
  out.vertices.attribute = nullptr;
  out.vertices.crossings = nullptr;
}

struct WarpMemory {
  BrickMap map;
  RunWalk::Order order;
  union {
    VertexStage stage;
    TriangleQueue queue;
  };
};

/// Generates the bricks that `is_wanted(at)`. `place(at, slot, write)` must call `write` with what
/// places their vertices.
template <int Warps = kWarps, class IsWanted, class Place>
__device__ __forceinline__ void generateBricks(const Setting& setting, const Surface& surface,
                                               Turn turn, const Output& out, IsWanted is_wanted,
                                               Place place) {
  __shared__ WarpMemory memories[Warps];
  WarpMemory& memory = ofThisWarp(memories);
  const Lattice& lattice = setting.lattice;
  followLastKernel();
  const Counts<std::uint64_t> total = surface.scanned->total;
  if (total.vertices > out.capacity.vertices || total.triangles > out.capacity.triangles) return;

  const std::uint32_t slots = surface.usableSlots(surface.scanned);
  // With warps to spare, the slots are gone through twice: the first warps write their vertices
  // while the others write their triangles.
  const bool twice = turn.count == 1 && out.triangles != nullptr && slots <= warpsInGrid<Warps>();
  for (SlotWalk<Warps> walk(surface, twice ? 2 * slots : slots, turn); walk.hasSlot();
       walk.next()) {
    const bool takes_vertices = walk.slot() < slots;
    const bool takes_triangles = out.triangles != nullptr && !(twice && takes_vertices);
    const std::uint32_t slot = walk.slot() - (takes_vertices ? 0 : slots);
    const Brick& brick = surface.bricks[slot];
    const Int3 at = brick.at;
    const Counts<std::uint16_t> counts = brick.counts;
    if (isEmpty(counts) || !is_wanted(at)) continue;
    const std::uint64_t first_triangle =
        surface.groups[lattice.blockIndex(blockOf(at)) / kGroupBlocks].triangles +
        brick.first.triangles;

    memory.map.load(lattice, surface, at);
    if (takes_triangles) {
      writeTriangles(memory.map, setting.placement.mirrored, memory.order, memory.queue,
                     out.triangles + first_triangle);
    }
    if (counts.vertices == 0 || !takes_vertices) continue;
    place(at, slot, [&](auto placer) {
      writeVertices(setting, memory.map, lattice.firstSample(at), counts.vertices, placer,
                    memory.order, memory.stage, out.vertices);
    });
  }
}

}  // namespace metamarch::gpu
