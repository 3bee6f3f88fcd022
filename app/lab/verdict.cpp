#include "app/lab/verdict.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace metamarch::lab {

using emulator::Access;

bool Verdict::has(Finding::Kind kind) const {
  return std::ranges::count(findings, kind, &Finding::kind) > 0;
}

std::optional<double> Verdict::sectorsPerRequest() const {
  const emulator::Totals loads = totalsOf(trace, false, Access::kRead);
  const emulator::Totals stores = totalsOf(trace, false, Access::kWrite);
  if (loads.requests + stores.requests == 0) return std::nullopt;
  return static_cast<double>(loads.cost + stores.cost) /
         static_cast<double>(loads.requests + stores.requests);
}

std::int64_t Verdict::bankConflicts() const {
  return totalsOf(trace, true, Access::kRead).cost + totalsOf(trace, true, Access::kWrite).cost;
}

double Verdict::laneUse() const {
  return static_cast<double>(trace.lane_steps) /
         static_cast<double>(emulator::kLanes * std::max<std::int64_t>(trace.warp_steps, 1));
}

std::string Verdict::describeRun() const {
  if (!timing) {
    return "Ran in the emulator, which gives no time" +
           (why_no_gpu.empty() ? "." : ": " + why_no_gpu + '.');
  }
  const auto bytes = static_cast<double>(timing->bytes);
  std::string words = "Ran in the emulator and on the " + timing->gpu + ", where the kernel took " +
                      showNumber(1e3 * timing->kernel_ms, 4) + " µs";
  if (bytes < 1e6) return words + ", though the arrays are too small to keep it busy.";
  return words + " for " + showNumber(bytes / 1e6, 3) +
         " MB of arrays: " + showNumber(bytes / timing->kernel_ms / 1e6, 4) + " GB/s.";
}

std::string Verdict::describeCounts() const {
  const std::optional<double> sectors = sectorsPerRequest();
  return (sectors ? showNumber(*sectors, 3) + " sectors per request, " : "") +
         showCount(bankConflicts()) + " bank conflicts, " +
         showNumber(emulator::kLanes * laneUse(), 3) + " of 32 lanes active.";
}

}  // namespace metamarch::lab
