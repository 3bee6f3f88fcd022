// What came of checking an answer.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/emulator/trace.hpp"

namespace metamarch::lab {

using emulator::Finding;

/// A launch on the GPU, with more data than the emulator gets where the exercise allows.
struct Timing {
  std::string gpu;
  double kernel_ms = 0;
  std::int64_t bytes = 0;  ///< Of its arrays.
};

struct Verdict {
  std::vector<Finding> findings;
  emulator::Trace trace;  ///< Always the emulator's. It has no arrays if nothing ran.
  std::string output;     ///< What the kernel printed in the emulator.
  std::optional<Timing> timing;
  std::string why_no_gpu;  ///< If there is no timing, though nothing in the file stood in the way.

  bool passed() const { return findings.empty(); }
  bool ran() const { return !trace.arrays.empty(); }
  bool has(Finding::Kind kind) const;

  /// Over all loads and stores of global memory. Nothing if there were none.
  std::optional<double> sectorsPerRequest() const;
  std::int64_t bankConflicts() const;
  /// The share of lanes that were active, over all basic blocks.
  double laneUse() const;

  /// Where it ran, and how long it took if that was a GPU.
  std::string describeRun() const;
  std::string describeCounts() const;
};

}  // namespace metamarch::lab
