// Wall-clock time.
#pragma once

#include <chrono>
#include <utility>

namespace metamarch {

class Stopwatch {
 public:
  /// Since it was made, or since the last lap.
  double milliseconds() const {
    return std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
  }

  /// The same, and starts again.
  double lap() { return std::exchange(*this, {}).milliseconds(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace metamarch
