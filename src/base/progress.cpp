#include "base/progress.hpp"

#include <algorithm>
#include <utility>

namespace metamarch {

Progress partOf(const Progress& whole, double from, double to) {
  if (!whole) return {};
  return [&whole, from, to](double share) { whole(from + share * (to - from)); };
}

Meter::Meter(Progress progress, std::uint64_t total)
    : progress_(std::move(progress)), total_(std::max(static_cast<double>(total), 1.0)) {
  if (progress_) progress_(0);
}

void Meter::report(std::uint64_t work) {
  constexpr double kMillisecondsBetweenCalls = 20;
  if (cancelled_) std::rethrow_exception(cause_);
  if (work > 0) done_.fetch_add(work, std::memory_order_relaxed);
  if (std::this_thread::get_id() != owner_) return;
  if (since_call_.milliseconds() < kMillisecondsBetweenCalls) return;
  try {
    progress_(std::min(static_cast<double>(done_.load(std::memory_order_relaxed)) / total_, 1.0));
  } catch (...) {
    cause_ = std::current_exception();
    cancelled_ = true;
    throw;
  }
  since_call_ = {};
}

}  // namespace metamarch
