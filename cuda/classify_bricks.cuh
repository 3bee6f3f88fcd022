// What classifying any sum of elements takes: the loop over the slots, and bounds on a brick's
// octants.
#pragma once

#include "cuda/nearby.cuh"
#include "cuda/slot_walk.cuh"
#include "cuda/slots.cuh"

namespace metamarch::gpu {

/// Fills each slot with the layers that `evaluate(at)` gives, as `ownLayer` hands them out.
/// Counting a brick takes only eight lanes, so four bricks wait to be counted together.
template <int Warps, int Batch, class Evaluate>
__device__ __forceinline__ void classifyBricks(const Lattice& lattice, const Surface& surface,
                                               Turn turn, const Evaluate& evaluate) {
  __shared__ Bits layers[Warps][kWarpLanes];
  Bits* waiting = ofThisWarp(layers);
  const std::uint32_t slots = surface.usableSlots(surface.counters);
  for (SlotWalk<Warps, Batch> walk(surface, slots, turn); walk.hasSlot();) {
    std::uint32_t own_slot = slots;
#pragma unroll 1
    for (int n = 0; n < kBricksAtOnce && walk.hasSlot(); ++n, walk.next()) {
      const Bits layer = evaluate(surface.bricks[walk.slot()].at);
      if (laneIndex() / kBrickSamples != n) continue;
      waiting[laneIndex()] = layer;
      own_slot = walk.slot();
    }
    Brick* own = own_slot < slots ? &surface.bricks[own_slot] : nullptr;
    Bits own_layer = waiting[laneIndex()];
    const Int3 at = own != nullptr ? own->at : Int3{};
    const Int3 first = lattice.firstSample(at);
    if (!lattice.hasCube(first, kBrickSamples))
      own_layer &= samplesInGrid(lattice, first, ownLayer());
    fillSlot(lattice, at, own_layer, own);
  }
}

/// Where octant number `octant` starts in its brick, if octants are so wide.
__device__ __forceinline__ Int3 octantAt(int octant, int width = kOctantSamples) {
  return Int3{octant & 1, octant >> 1 & 1, octant >> 2} * width;
}

/// Bounds the field in octant number lane / 4 of the brick that starts at `first` in the field.
/// Two octants with the same x and y have much of their arithmetic in common, so their eight lanes
/// share out the elements, and each adds to the floors under both.
template <class Field, class List>
__device__ __forceinline__ scalar::Interval boundOwnOctant(Nearby<Field, List>& nearby,
                                                           Int3 first) {
  const auto cube = [&](int octant) {
    return scalar::Cube::at(scalar::sampleAt(first + octantAt(octant)), kOctantSamples);
  };
  scalar::FieldFloor<Field> own{cube(laneIndex() / 4)};
  scalar::FieldFloor<Field> other = own;
  other.cube.centre.z = cube(laneIndex() / 4 ^ 4).centre.z;
  const auto both = [&](const typename Field::Element& element) {
    own(element);
    other(element);
  };
  nearby.forEach(both, laneIndex() % 4 + laneIndex() / 16 * 4, 8);

  const auto sum = [](float for_own, float for_other) {
    for_own += __shfl_xor_sync(kAllLanes, for_other, 16);
    for_own += __shfl_xor_sync(kAllLanes, for_own, 2);
    return for_own + __shfl_xor_sync(kAllLanes, for_own, 1);
  };
  own.height = sum(own.height, other.height);
  own.slope = {sum(own.slope.x, other.slope.x), sum(own.slope.y, other.slope.y),
               sum(own.slope.z, other.slope.z)};
  return own.values();
}

/// Whether the surface may cross a brick, given a bound in each lane that together cover it.
__device__ __forceinline__ bool mayCrossBrick(const Setting& setting, Int3 first,
                                              scalar::Interval values) {
  return setting.lattice.mayCross(first, kBrickSamples,
                                  __any_sync(kAllLanes, values.mayBeInside(setting.level)),
                                  __any_sync(kAllLanes, values.mayBeOutside(setting.level)));
}

}  // namespace metamarch::gpu
