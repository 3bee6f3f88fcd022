// Works out what a warp would do, from what its threads did one at a time.
//
// A warp runs one instruction for all the lanes that have reached it, while the others idle. So
// each lane's events are recorded up to the next barrier, and then played back side by side. The
// lanes that are furthest behind go first: those deepest in calls, and of them those at the lowest
// address. Unoptimised code lies in the order of its source, so lanes that part at a branch meet
// again where it ends.
//
//   if (t < 2) A; else B;     lane  0  1  2  3
//   C;                              A  A  .  .
//                                   .  .  B  B
//                                   C  C  C  C
#pragma once

#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "app/emulator/module.hpp"
#include "app/emulator/trace.hpp"

namespace metamarch::emulator {

/// How many sectors of global memory the request touches.
int countSectors(const Request& request);

/// How many more passes than the least shared memory needs for it. A bank serves one word in a
/// pass, to any number of lanes.
int countConflicts(const Request& request);

class Lockstep {
 public:
  struct Event {
    std::uint32_t code = 0;
    std::int32_t offset = 0;
    std::int16_t array = -1;  ///< -1 for a basic block.
    std::uint16_t depth = 0;
    std::uint8_t bytes = 0;
    Access access = Access::kRead;
  };

  Lockstep(const Module& module, Trace& trace);

  void record(int thread, const Event& event) {
    if (++recorded_ <= kMostEvents) events_[thread].push_back(event);
  }

  /// Adds the recorded events to the trace, and forgets them.
  void play(int block);

 private:
  static constexpr std::size_t kMostEvents = 4 << 20;  ///< Between two barriers.

  void playWarp(int block, int warp);
  void addRequest(Request request, const Event& event);
  void addStep(const Step& step, unsigned everyone);

  const Module& module_;
  Trace& trace_;
  std::vector<std::vector<Event>> events_;
  std::size_t recorded_ = 0;
  std::map<std::tuple<int, int, Access>, int> sites_;
  int branch_line_ = 0;  ///< Where the warp parted, or 0 while it is whole.
  std::map<int, std::int64_t> idle_after_;
  std::map<std::pair<int, int>, int> steps_kept_;
};

}  // namespace metamarch::emulator
