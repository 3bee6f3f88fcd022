#include "app/emulator/races.hpp"

#include <algorithm>
#include <bit>

namespace metamarch::emulator {

void RaceDetector::beginLaunch() {
  fences_.clear();
}

void RaceDetector::beginBlock(int threads) {
  barrier_ = atomic_ = 0;
  fences_.push_back(0);
  seen_.assign(threads, {});
}

void RaceDetector::syncWarp(int warp, unsigned lanes) {
  std::array<std::uint32_t, kLanes> joined{};
  for (unsigned left = lanes; left != 0; left &= left - 1) {
    const int lane = std::countr_zero(left);
    std::ranges::transform(joined, seen_[warp * kLanes + lane], joined.begin(), std::ranges::max);
    joined[lane] = now_;
  }
  for (unsigned left = lanes; left != 0; left &= left - 1) {
    seen_[warp * kLanes + std::countr_zero(left)] = joined;
  }
}

bool RaceDetector::before(const Touch& earlier, const Touch& later) const {
  if (earlier.time == 0) return true;
  // Write, __threadfence, atomic on one side, and an atomic on the other, hands data over. Which
  // word the atomics meet at is not followed, so this errs towards trusting the program.
  const std::uint32_t fence = fences_[earlier.block];
  if (earlier.time <= fence && fence < atomic_) return true;
  if (earlier.block != later.block) return false;
  return earlier.thread == later.thread || earlier.time <= barrier_ ||
         (earlier.thread / kLanes == later.thread / kLanes &&
          earlier.time <= seen_[later.thread][earlier.thread % kLanes]);
}

// Whatever comes after the new touch also comes after those before it, so they can be forgotten.
void RaceDetector::remember(std::array<Touch, 2>& slots, const Touch& touch) const {
  slots[before(slots[0], touch) ? 0 : 1] = touch;
}

Touch RaceDetector::add(History& history, Touch touch) {
  touch.time = ++now_;
  const bool atomic = touch.access >= Access::kAtomic;
  if (atomic) atomic_ = now_;

  Touch rival;
  const auto compare = [&](const Touch& earlier) {
    if ((earlier.bytes & touch.bytes) != 0 && !before(earlier, touch)) rival = earlier;
  };
  compare(history.write);
  for (const Touch& earlier : history.atomics) {
    const bool peek = touch.access == Access::kRead && earlier.access == Access::kAtomicTest;
    if (!atomic && !peek) compare(earlier);
  }
  if (touch.access == Access::kWrite || touch.access == Access::kAtomic) {
    for (const Touch& earlier : history.reads) compare(earlier);
  }

  if (touch.access == Access::kWrite) {
    history.write = touch;
  } else {
    remember(atomic ? history.atomics : history.reads, touch);
  }
  return rival;
}

}  // namespace metamarch::emulator
