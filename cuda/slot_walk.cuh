// Shares out the slots among a kernel's warps, which stay until all are done (*persistent warps*).
// The host need not know how many slots there are, and no warp rests while another has a backlog.
#pragma once

#include "cuda/warp.cuh"

namespace metamarch::gpu {

/// Each warp starts on the slot with its own number, and then draws a *ticket* for each next one
/// from a counter. All lanes call each function together. Every warp must walk to the end, and
/// two kernels that walk the same surface must not overlap.
///
/// A counter serves about one ticket in a nanosecond, which would limit a quick kernel. So a ticket
/// is good for `Batch` slots if a warp gets over eight, as the warps then still end close together.
template <int Warps, int Batch = 1>
class SlotWalk {
 public:
  __device__ __forceinline__ SlotWalk(const Surface& surface, std::uint32_t slots, Turn turn)
      : tickets_(&surface.counters->tickets),
        turn_(turn),
        count_((slots + turn.count - 1 - turn.index) / turn.count),
        batch_(count_ > 8 * warpsInGrid<Warps>() ? Batch : 1),
        item_(sameInWarp(warpInGrid<Warps>())) {}

  __device__ __forceinline__ bool hasSlot() const { return item_ < count_; }
  __device__ __forceinline__ std::uint32_t slot() const { return turn_.take(item_); }

  __device__ __forceinline__ void next() {
    const std::uint32_t warps = warpsInGrid<Warps>();
    if (count_ <= warps) {
      item_ = count_;
      return;
    }
    if (Batch != 1 && --left_ != 0 && ++item_ < count_) return;
    // One ticket is drawn after each first slot and each batch, so their number is known. atomicInc
    // wraps round to 0 with the last, which leaves the counter ready for the next kernel.
    const std::uint32_t draws = warps + (count_ - warps + batch_ - 1) / batch_;
    item_ = warps + batch_ * sameInWarp(laneIndex() == 0 ? atomicInc(tickets_, draws - 1) : 0);
    left_ = batch_;
  }

 private:
  std::uint32_t* tickets_;
  Turn turn_;
  std::uint32_t count_;  ///< Of this turn's slots.
  std::uint32_t batch_;
  std::uint32_t item_;
  std::uint32_t left_ = 1;  ///< In this batch.
};

}  // namespace metamarch::gpu
