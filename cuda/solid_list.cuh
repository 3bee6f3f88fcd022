// Walking a brick's list of steps with a warp: see core/pruning.hpp and core/octets.hpp.
#pragma once

#include "core/scalar_solids.hpp"
#include "cuda/nearby.cuh"

namespace metamarch::gpu {

/// A lane of a short list that has no step.
inline constexpr Entry kNoEntry = kOpens | kCloses;

/// Each lane holds one entry, and the warp goes through those that are wanted. All lanes must call
/// it together.
class BrickList {
 public:
  /// The steps of the block's list that matter in the brick, which are fetched 32 at a time.
  __device__ __forceinline__ BrickList(const PrunedNode* block, int brick, bool colored)
      : block_(block),
        brick_(brick),
        skipped_(colored ? 0 : kColorOnly),
        untested_(static_cast<int>(block->count)) {}

  /// Those of a short list instead, unless that is empty.
  __device__ __forceinline__ BrickList(const PrunedNode* block, int brick, bool colored, Entry own)
      : block_(block), brick_(brick), skipped_(colored ? 0 : kColorOnly) {
    hold(own);
    if (wanted_ == 0) untested_ = static_cast<int>(block->count);
  }

  __device__ __forceinline__ bool next(Entry& entry) {
    while (wanted_ == 0) {
      if (untested_ <= 0) return false;
      const Listed& item = block_->items[block_->count - max(untested_ - laneIndex(), 1)];
      const Entry own = item.entryFor(brick_);
      hold((laneIndex() < untested_) & hasBit(item.matters, brick_) ? own : kNoEntry);
      untested_ -= kWarpLanes;
    }
    entry = __shfl_sync(kAllLanes, own_, __ffs(wanted_) - 1);
    wanted_ &= wanted_ - 1;
    return true;
  }

 private:
  __device__ __forceinline__ void hold(Entry own) {
    own_ = own;
    wanted_ = __ballot_sync(kAllLanes, own != kNoEntry && (own & skipped_) == 0);
  }

  const PrunedNode* block_;
  int brick_;
  Entry skipped_;
  int untested_ = 0;
  unsigned wanted_ = 0;
  Entry own_ = 0;
};

/// The steps that matter near the surface in a brick.
template <>
class Nearby<SolidField> {
 public:
  __device__ __forceinline__ Nearby(const Lattice& lattice, const FieldView<SolidField>& solids,
                                    Int3 at, std::uint32_t slot)
      : steps_(solids.elements),
        block_(solids.blocks + lattice.blockIndex(blockOf(at))),
        brick_(indexInBlock(at)),
        own_(solids.bricks[slot].short_list[laneIndex()]) {}

  __device__ __forceinline__ BrickList list(bool colored) const {
    return {block_, brick_, colored, own_};
  }

  template <bool Colored>
  __device__ __forceinline__ void forEach(scalar::FieldSum<SolidField, Colored>& sum) const {
    BrickList steps = list(Colored);
    scalar::shade(steps_, steps, sum);
  }

 private:
  const Step* steps_;
  const PrunedNode* block_;
  int brick_;
  Entry own_;
};

/// A bit for each of 64 children, from two votes in each lane.
__device__ __forceinline__ Bits maskOf(bool low, bool high) {
  return __ballot_sync(kAllLanes, low) | Bits{__ballot_sync(kAllLanes, high)} << 32;
}

}  // namespace metamarch::gpu
