#include "app/lab/demands.hpp"

#include <cmath>

#include "base/text.hpp"

namespace metamarch::lab {
namespace {

constexpr double kLeastSectorUse = 0.7;
constexpr double kLeastLaneUse = 0.85;

std::string showPercent(double share) {
  return std::to_string(std::lround(100 * share)) + '%';
}

std::string showEach(double total, const emulator::Site& site) {
  return showNumber(total / static_cast<double>(site.requests), 3);
}

/// Why a site falls short, or nothing.
std::string faultOf(const Demands& demands, const emulator::Site& site,
                    const emulator::Array& array) {
  const auto cost = static_cast<double>(site.cost), bytes = static_cast<double>(site.bytes);
  const std::string request =
      "When a warp " + std::string(nameAccess(site.access)) + ' ' + array.name + "[]";
  if (demands.coalesced && !array.shared && isScattered(site)) {
    return request + " here, it moves " + showEach(cost, site) + " sectors of 32 bytes to use " +
           showEach(bytes, site) + " bytes, or " + showPercent(sectorUse(site)) +
           " of them. Neighbouring lanes should touch neighbouring elements.";
  }
  if (demands.no_conflicts && array.shared && site.cost > 0) {
    return request + " here, lanes want different words of one bank, so it takes " +
           showEach(cost + static_cast<double>(site.requests), site) +
           " passes and not one: " + showCount(site.cost) + " bank conflicts in all.";
  }
  if (demands.only_shuffles && (array.shared || site.access == emulator::Access::kAtomic)) {
    return "This line goes by way of memory. Here the lanes must share their values by shuffles.";
  }
  return "";
}

}  // namespace

double sectorUse(const emulator::Site& site) {
  return static_cast<double>(site.bytes) / static_cast<double>(emulator::kSectorBytes * site.cost);
}

bool isScattered(const emulator::Site& site) {
  return sectorUse(site) < kLeastSectorUse;
}

std::vector<Finding> checkDemands(const Demands& demands, const Verdict& verdict) {
  const emulator::Trace& trace = verdict.trace;
  std::vector<Finding> findings;
  const auto add = [&](int line, const std::string& message) {
    const bool repeats = !findings.empty() && findings.back().message == message;
    if (!message.empty() && !repeats)
      findings.push_back({Finding::Kind::kSlowAccess, line, message});
  };
  for (const emulator::Site& site : trace.sites) {
    add(site.line, faultOf(demands, site, trace.arrays[site.array]));
  }
  if (demands.only_shuffles && findings.empty() && trace.shuffles == 0) {
    add(0, "The sums are right, but no lane shuffles: each should load one element and share it.");
  }
  if (demands.busy_lanes && verdict.laneUse() < kLeastLaneUse) {
    add(trace.idlest_line,
        "Only " + showPercent(verdict.laneUse()) +
            " of a warp's lanes are active on average, and " + showPercent(kLeastLaneUse) +
            " are needed. Its lanes part ways at the branch that leads here, and take turns.");
  }
  return findings;
}

}  // namespace metamarch::lab
