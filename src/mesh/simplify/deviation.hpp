// The Hausdorff distance between a surface and its simplified form.
#pragma once

#include "mesh/simplify/collapse.hpp"

namespace metamarch::simplify {

struct Deviation {
  /// The furthest that any point of either surface is from the other, if there are no `culprits`.
  double distance = 0;
  /// The vertices to keep, to mend the places where the distance is over the limit.
  std::vector<std::uint32_t> culprits{};
};

/// It errs upward by at most 0.5%, or downward by at most `resolution`.
Deviation measureDeviation(const Surface& input, const Collapsed& result, double limit,
                           double resolution, const Progress& progress);

}  // namespace metamarch::simplify
