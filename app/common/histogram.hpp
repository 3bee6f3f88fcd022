// The distribution of a volume's values.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "metamarch/source.hpp"

namespace metamarch {

struct ValueRange {
  double min = 0;
  double max = 0;
};

/// Of the finite values, after scaling, if there are any. The volume must be in host memory.
std::optional<ValueRange> rangeOf(const Volume& volume);

/// Counts the finite values, after scaling, in equal bins from `min` to `max`.
struct Histogram {
  double min = 0;
  double max = 0;
  std::vector<std::uint64_t> counts;  ///< Empty if no value is finite.
};

Histogram histogramOf(const Volume& volume, int bins = 256);

}  // namespace metamarch
