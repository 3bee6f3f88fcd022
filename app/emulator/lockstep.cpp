#include "app/emulator/lockstep.hpp"

#include <algorithm>
#include <bit>

#include "app/emulator/scheduler.hpp"

namespace metamarch::emulator {
namespace {

constexpr std::size_t kMostRequests = 20000;
constexpr int kMostStepsOfWarp = 400;

/// The different pieces of `1 << shift` bytes that these lanes touch.
std::vector<int> piecesOf(const Request& request, unsigned lanes, int shift) {
  std::vector<int> pieces;
  pieces.reserve(kLanes);
  for (unsigned left = request.lanes & lanes; left != 0; left &= left - 1) {
    const std::int64_t offset = request.offsets[std::countr_zero(left)];
    for (auto piece = offset >> shift; piece <= (offset + request.bytes - 1) >> shift; ++piece) {
      pieces.push_back(static_cast<int>(piece));
    }
  }
  std::ranges::sort(pieces);
  pieces.erase(std::unique(pieces.begin(), pieces.end()), pieces.end());
  return pieces;
}

}  // namespace

int countSectors(const Request& request) {
  return static_cast<int>(piecesOf(request, ~0U, std::countr_zero<unsigned>(kSectorBytes)).size());
}

int countConflicts(const Request& request) {
  // The banks hold 128 bytes across, so wide values go half or a quarter of a warp at a time.
  const int together = std::min(kLanes, kBanks * kBankBytes / request.bytes);
  int conflicts = 0;
  for (int first = 0; first < kLanes; first += together) {
    std::array<int, kBanks> words{};
    const unsigned lanes = ~0U >> (kLanes - together) << first;
    for (const int word : piecesOf(request, lanes, std::countr_zero<unsigned>(kBankBytes))) {
      ++words[word & (kBanks - 1)];
    }
    conflicts += std::max(std::ranges::max(words) - 1, 0);
  }
  return conflicts;
}

Lockstep::Lockstep(const Module& module, Trace& trace)
    : module_(module), trace_(trace), events_(volumeOf(trace.block)) {}

void Lockstep::play(int block) {
  for (int warp = 0; warp * kLanes < std::ssize(events_); ++warp) playWarp(block, warp);
  for (std::vector<Event>& events : events_) events.clear();
  recorded_ = 0;
  const auto idlest = std::ranges::max_element(idle_after_, {}, [](auto& e) { return e.second; });
  if (idlest != idle_after_.end()) trace_.idlest_line = idlest->first;
}

void Lockstep::playWarp(int block, int warp) {
  std::array<std::span<const Event>, kLanes> lanes;
  unsigned left = 0;
  for (int lane = 0; lane < kLanes && warp * kLanes + lane < std::ssize(events_); ++lane) {
    lanes[lane] = events_[warp * kLanes + lane];
    left |= static_cast<unsigned>(!lanes[lane].empty()) << lane;
  }
  const unsigned everyone = left;
  const auto rank = [](const Event& e) { return std::tuple(-e.depth, e.code, e.array); };

  while (left != 0) {
    Event next = lanes[std::countr_zero(left)].front();
    unsigned active = 0;
    for (unsigned rest = left; rest != 0; rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      const auto order = rank(lanes[lane].front()) <=> rank(next);
      if (std::is_lt(order)) next = lanes[lane].front(), active = 0;
      if (std::is_lteq(order)) active |= 1U << lane;
    }
    Request request{.block = block, .warp = warp, .lanes = active, .bytes = next.bytes};
    for (unsigned rest = active; rest != 0; rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      request.offsets[lane] = lanes[lane].front().offset;
      lanes[lane] = lanes[lane].subspan(1);
      if (lanes[lane].empty()) left &= ~(1U << lane);
    }
    if (next.array >= 0) {
      addRequest(request, next);
    } else {
      addStep({block, warp, module_.lineOf(next.code), active}, everyone);
    }
  }
}

void Lockstep::addRequest(Request request, const Event& event) {
  const int line = module_.lineOf(event.code);
  const Access access = std::min(event.access, Access::kAtomic);
  const auto [entry, added] = sites_.try_emplace({line, event.array, access}, trace_.sites.size());
  if (added) trace_.sites.push_back({line, event.array, access});
  request.site = entry->second;
  request.cost =
      trace_.arrays[event.array].shared ? countConflicts(request) : countSectors(request);

  Site& site = trace_.sites[request.site];
  ++site.requests;
  site.bytes += request.bytes * std::popcount(request.lanes);
  site.cost += request.cost;
  if (trace_.requests.size() < kMostRequests) trace_.requests.push_back(request);
}

void Lockstep::addStep(const Step& step, unsigned everyone) {
  ++trace_.warp_steps;
  trace_.lane_steps += std::popcount(step.lanes);
  // A branch is blamed on the line of the first block that some lanes skip.
  if (step.lanes == everyone) {
    branch_line_ = 0;
  } else {
    if (branch_line_ == 0) branch_line_ = step.line;
    idle_after_[branch_line_] += std::popcount(everyone & ~step.lanes);
  }
  const bool shown = step.block == 0 || step.block + 1U == volumeOf(trace_.grid);
  if (shown && ++steps_kept_[{step.block, step.warp}] <= kMostStepsOfWarp) {
    trace_.steps.push_back(step);
  }
}

}  // namespace metamarch::emulator
