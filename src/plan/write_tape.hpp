// Freezes a scene of solids at one time, in the coordinates of a grid.
#pragma once

#include <span>
#include <vector>

#include "core/tape.hpp"
#include "plan/scene_elements.hpp"

namespace metamarch {

/// Where two faces are flush, rounding alone would say whether a film is left between them. So each
/// shape is grown by this many cells, and a cutter by that more than what it cuts.
inline constexpr double kFlushGrowth = 1.0 / 1024;

struct TapeOptions {
  double time = 0;
  bool colored = false;
  double growth = kFlushGrowth;
};

/// Replaces `out` with the steps of the elements that can have any effect.
void writeTape(std::span<const Element> elements, const SampleFrame& frame,
               const TapeOptions& options, std::vector<Step>& out);

/// Whether any step joins one colour to another with no blend.
bool mayJumpInColor(std::span<const Step> steps);

/// A list of all the steps.
std::vector<Entry> entriesOf(std::span<const Step> steps);

}  // namespace metamarch
