// Reporting progress from work that several threads share, and stopping them all on a cancel.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <thread>

#include "base/stopwatch.hpp"
#include "metamarch/types.hpp"

namespace metamarch {

/// The progress of a step that takes the whole job from share `from` to share `to`. It refers to
/// `whole`, and is empty if that is.
Progress partOf(const Progress& whole, double from, double to);

/// Counts the work that is done. Only the thread that made it calls `progress`: at once, and then
/// up to 50 times a second. What that call throws is thrown in every thread, at its next `add`.
class Meter {
 public:
  Meter(Progress progress, std::uint64_t total);

  /// With no work, it only gives a long task the chance to be cancelled.
  void add(std::uint64_t work = 0) {
    if (progress_) report(work);
  }

 private:
  void report(std::uint64_t work);

  Progress progress_;
  double total_;
  std::thread::id owner_ = std::this_thread::get_id();
  Stopwatch since_call_;
  std::atomic<std::uint64_t> done_ = 0;
  std::atomic<bool> cancelled_ = false;
  std::exception_ptr cause_;  ///< Written before `cancelled_` is set.
};

}  // namespace metamarch
