// Handing out slots, and filling them.
#pragma once

#include "cuda/warp.cuh"

namespace metamarch::gpu {

/// Records which bricks of a block get a slot, and returns the first slot. All lanes call it.
__device__ __forceinline__ std::uint32_t takeSlots(const Surface& surface, std::uint32_t block,
                                                   Bits bricks) {
  std::uint32_t first_slot = 0;
  if (laneIndex() == 0) {
    if (bricks != 0) first_slot = atomicAdd(&surface.counters->slots, countBits(bricks));
    surface.blocks[block] = {bricks, first_slot};
  }
  return __shfl_sync(kAllLanes, first_slot, 0);
}

/// The same, and tells each slot its brick.
__device__ __forceinline__ void giveSlots(const Lattice& lattice, const Surface& surface,
                                          std::uint32_t index, Bits bricks) {
  const std::uint32_t first_slot = takeSlots(surface, index, bricks);
  if (bricks == 0) return;
  const Int3 block = lattice.blockAt(index);
  for (int i = laneIndex(); i < kBricksInBlock; i += kWarpLanes) {
    const std::uint32_t slot = first_slot + countBits(bricks & lowBits(i));
    if (hasBit(bricks, i) && slot < surface.capacity) surface.bricks[slot].at = brickAt(block, i);
  }
}

inline constexpr int kBricksAtOnce = kWarpLanes / kBrickSamples;

/// The layer that this lane holds when eight lanes share a brick.
__device__ __forceinline__ int ownLayer() {
  return laneIndex() % kBrickSamples;
}

/// Counts a brick and stores it, unless `slot` is null. All lanes call it, with their own layer.
__device__ __forceinline__ void fillSlot(const Lattice& lattice, Int3 at, Bits layer, Brick* slot) {
  const int z = ownLayer();
  const Bits above = __shfl_down_sync(kAllLanes, layer, 1);
  const LayerCrossings found = findCrossings(lattice, lattice.firstSample(at), z, layer, above);
  std::uint32_t counts = found.vertexCount() | countTriangles(layer, above, found.cells) << 16;
  if (z == kBrickCells) counts = 0;
#pragma unroll
  for (int step = 1; step < kBrickSamples; step *= 2) {
    counts += __shfl_xor_sync(kAllLanes, counts, step);
  }
  if (slot == nullptr) return;
  slot->bits.layers[z] = layer;
  if (z != 0) return;
  slot->at = at;
  slot->counts = {static_cast<std::uint16_t>(counts), static_cast<std::uint16_t>(counts >> 16)};
}

}  // namespace metamarch::gpu
