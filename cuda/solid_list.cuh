// Walking a node's list of steps with a warp: see core/pruning.hpp.
#pragma once

#include "core/scalar_solids.hpp"
#include "cuda/nearby.cuh"

namespace metamarch::gpu {

/// The items of a list that have a child's bit in one of their masks. Each lane tests one item, and
/// the warp then goes through those that passed. All lanes must call it together.
class ChildList {
 public:
  __device__ __forceinline__ ChildList(const PrunedNode& node, int child, bool colored)
      : items_(node.items),
        count_(static_cast<std::uint32_t>(node.count)),
        child_(child),
        colored_(colored) {}

  __device__ __forceinline__ bool next(Entry& entry) {
    while (passed_ == 0) {
      if (tested_ >= count_) return false;
      const std::uint32_t own = tested_ + laneIndex();
      const Listed& item = items_[min(own, count_ - 1)];
      own_entry_ = item.entry;
      passed_ = __ballot_sync(
          kAllLanes, (own < count_) & hasBit(colored_ ? item.matters : item.shapes, child_));
      tested_ += kWarpLanes;
    }
    entry = __shfl_sync(kAllLanes, own_entry_, __ffs(passed_) - 1);
    passed_ &= passed_ - 1;
    return true;
  }

 private:
  const Listed* items_;
  std::uint32_t count_;
  int child_;
  bool colored_;
  std::uint32_t tested_ = 0;
  unsigned passed_ = 0;
  Entry own_entry_ = 0;
};

/// The steps that matter in a brick.
template <>
class Nearby<SolidField> {
 public:
  __device__ __forceinline__ Nearby(const Lattice& lattice, const FieldView<SolidField>& solids,
                                    Int3 at)
      : solids_(solids),
        block_(solids.blocks[lattice.blockIndex(blockOf(at))]),
        brick_(indexInBlock(at)) {}

  __device__ __forceinline__ ChildList list(bool colored) const {
    return {block_, brick_, colored};
  }

  template <bool Colored>
  __device__ __forceinline__ void forEach(scalar::FieldSum<SolidField, Colored>& sum) const {
    ChildList steps = list(Colored);
    scalar::shade(solids_.elements, steps, sum);
  }

 private:
  FieldView<SolidField> solids_;
  PrunedNode block_;
  int brick_;
};

__device__ __forceinline__ Nearby<SolidField> nearBrick(const Lattice& lattice,
                                                        const FieldView<SolidField>& solids,
                                                        Int3 at, NearbyList&) {
  return {lattice, solids, at};
}

}  // namespace metamarch::gpu
