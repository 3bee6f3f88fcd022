// Medians of repeated runs.
#pragma once

#include <utility>
#include <vector>

#include "base/median.hpp"
#include "base/stopwatch.hpp"

namespace metamarch::bench {

/// The median wall-clock time of `action`, over at least 7 runs and a quarter of a second.
template <class Action>
double medianMilliseconds(Action&& action) {
  std::vector<double> times;
  for (double total = 0; times.size() < 7 || total < 250; total += times.back()) {
    const Stopwatch watch;
    action();
    times.push_back(watch.milliseconds());
  }
  return median(std::move(times));
}

}  // namespace metamarch::bench
