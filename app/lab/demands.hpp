// Judges how a kernel got its result, where the exercise is about that.
#pragma once

#include "app/lab/exercise.hpp"
#include "app/lab/verdict.hpp"

namespace metamarch::lab {

/// The share of the bytes in its sectors that the lanes asked for.
double sectorUse(const emulator::Site& site);

/// Whether a site of global memory wastes too much of them. A row that starts in the middle of a
/// sector does not.
bool isScattered(const emulator::Site& site);

/// A finding for each way in which the verdict's trace falls short.
std::vector<Finding> checkDemands(const Demands& demands, const Verdict& verdict);

}  // namespace metamarch::lab
