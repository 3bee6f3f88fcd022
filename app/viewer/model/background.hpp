// Work on another thread, which the interface looks in on between frames.
#pragma once

#include <chrono>
#include <future>

namespace metamarch::viewer {

/// Whether the work has been started and has ended, after waiting for it at most this long.
template <typename Result>
bool finished(const std::future<Result>& work, std::chrono::milliseconds patience = {}) {
  return work.valid() && work.wait_for(patience) == std::future_status::ready;
}

}  // namespace metamarch::viewer
