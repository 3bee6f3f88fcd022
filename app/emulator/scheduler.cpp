#include "app/emulator/scheduler.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes)
#endif

namespace metamarch::emulator {
namespace {

using boost::context::detail::jump_fcontext;
using boost::context::detail::make_fcontext;

thread_local Runtime* current_runtime = nullptr;

/// Tells AddressSanitizer of a change of stack. It must know where a function's frame lies.
void changeStack([[maybe_unused]] const void* stack, [[maybe_unused]] std::size_t bytes,
                 [[maybe_unused]] const void** old_stack, [[maybe_unused]] std::size_t* old_bytes) {
#ifdef __SANITIZE_ADDRESS__
  void* frames = nullptr;
  __sanitizer_start_switch_fiber(&frames, stack, bytes);
  __sanitizer_finish_switch_fiber(frames, old_stack, old_bytes);
#endif
}

}  // namespace

Runtime* runtime() {
  return current_runtime;
}

// A fibre never returns from its first function. AddressSanitizer would keep that frame's marks,
// and blame whoever is given the same pages next.
Scheduler::~Scheduler() {
  for ([[maybe_unused]] const Pages& stack : stacks_) {
    ASAN_UNPOISON_MEMORY_REGION(stack.data(), kStackBytes);
  }
}

bool Scheduler::launch(Dim grid, Dim block, Entry entry, const void* arguments) {
  current_runtime = this;
  entry_ = entry;
  arguments_ = arguments;
  place.grid_dim = grid;
  place.block_dim = block;
  halted_ = false;
  threads_.resize(volumeOf(block));
  for (unsigned t = 0; t < threads_.size(); ++t) threads_[t] = {.index = indexIn(block, t)};

  bool whole = true;
  for (block_ = 0; whole && block_ < static_cast<int>(volumeOf(grid)); ++block_) {
    place.block = indexIn(grid, block_);
    for (Thread& thread : threads_) thread.state = State::kReady;
    votes_ = 0;
    blockBegins();
    whole = runBlock();
    blockEnds();
  }
  for (Thread& thread : threads_) {  // Those that will never go on.
    if (thread.stack == nullptr) continue;
    ASAN_UNPOISON_MEMORY_REGION(thread.stack, kStackBytes);
    free_stacks_.push_back(thread.stack);
  }
  current_runtime = nullptr;
  return whole;
}

bool Scheduler::runBlock() {
  const auto any = [&](State state) {
    return std::ranges::find(threads_, state, &Thread::state) != threads_.end();
  };
  while (true) {
    for (int warp = 0; warp * kLanes < std::ssize(threads_); ++warp) runWarp(warp);
    if (halted_) return false;
    if (any(State::kReady)) continue;
    if (!any(State::kAtBarrier) && !any(State::kInExchange)) return true;
    if (!openBarrier()) {
      stuck();
      return false;
    }
  }
}

void Scheduler::runWarp(int warp) {
  const int end = std::min<int>((warp + 1) * kLanes, threads_.size());
  do {
    for (int t = warp * kLanes; t < end && !halted_; ++t) {
      if (threads_[t].state == State::kReady) resume(t);
    }
  } while (!halted_ && completeExchanges(warp));
}

bool Scheduler::openBarrier() {
  const auto first = std::ranges::find(threads_, State::kAtBarrier, &Thread::state);
  const bool all_there = std::ranges::all_of(threads_, [&](const Thread& thread) {
    return thread.state == State::kDropped ||
           (thread.state == State::kAtBarrier && thread.line == first->line);
  });
  if (!all_there) return false;
  barrierOpens();
  last_votes_ = std::exchange(votes_, 0);
  for (Thread& thread : threads_) {
    if (thread.state == State::kAtBarrier) thread.state = State::kReady;
  }
  return true;
}

// An exchange is complete when every lane of its mask has come to one like it, or has ended.
bool Scheduler::completeExchanges(int warp) {
  const auto lanes = std::span(threads_).subspan(warp * kLanes);
  const auto where = [&](auto test) {
    unsigned mask = 0;
    for (int lane = 0; lane < std::min<int>(kLanes, lanes.size()); ++lane) {
      mask |= static_cast<unsigned>(test(lanes[lane])) << lane;
    }
    return mask;
  };
  const unsigned waiting = where([](const Thread& t) { return t.state == State::kInExchange; });
  if (waiting == 0) return false;
  const unsigned alive = where([](const Thread& t) { return t.state < State::kEnded; });

  unsigned active = 0;  // Those at the earliest __activemask, who may catch up with the rest.
  for (unsigned left = waiting; left != 0;) {
    const Exchange& first = *lanes[std::countr_zero(left)].exchange;
    const bool asks_active = first.kind == Exchange::Kind::kActiveMask;
    const unsigned alike = where([&](const Thread& t) {
      return t.state == State::kInExchange && t.exchange->kind == first.kind &&
             (asks_active ? t.line == first.line : t.exchange->mask == first.mask);
    });
    left &= ~alike;
    if (asks_active) {
      if (active == 0 || first.line < lanes[std::countr_zero(active)].line) active = alike;
    } else if (alike == (first.mask & alive)) {
      complete(warp, alike);
      return true;
    }
  }
  if (active != 0) complete(warp, active);
  return active != 0;
}

void Scheduler::complete(int warp, unsigned lanes) {
  std::array<std::uint64_t, kLanes> values{};
  for (int lane = 0; lane < kLanes; ++lane) {
    const bool present = (lanes >> lane & 1) != 0;
    values[lane] = present ? threads_[warp * kLanes + lane].exchange->value : ~std::uint64_t{0};
  }
  lanesMeet(warp, lanes);
  for (unsigned left = lanes; left != 0; left &= left - 1) {
    Thread& thread = threads_[warp * kLanes + std::countr_zero(left)];
    thread.exchange->present = lanes;
    std::ranges::copy(values, thread.exchange->values);
    thread.state = State::kReady;
  }
}

char* Scheduler::takeStack() {
  if (free_stacks_.empty()) return stacks_.emplace_back(kStackBytes, 64 << 10).data();
  char* stack = free_stacks_.back();
  free_stacks_.pop_back();
  return stack;
}

void Scheduler::resume(int number) {
  Thread& thread = threads_[number];
  if (thread.stack == nullptr) {
    thread.stack = takeStack();
    thread.context = make_fcontext(thread.stack + kStackBytes, kStackBytes, threadMain);
  }
  running_ = number;
  place.thread = thread.index;

  const void* host_stack = nullptr;
  std::size_t host_bytes = 0;
  changeStack(thread.stack, kStackBytes, &host_stack, &host_bytes);
  in_thread_ = true;
  thread.context = jump_fcontext(thread.context, this).fctx;
  in_thread_ = false;
  changeStack(host_stack, host_bytes, nullptr, nullptr);

  threadPauses();
  if (thread.state >= State::kEnded) free_stacks_.push_back(std::exchange(thread.stack, nullptr));
}

void Scheduler::threadMain(boost::context::detail::transfer_t from) {
  Scheduler& self = *static_cast<Scheduler*>(from.data);
  self.home_ = from.fctx;
  self.entry_(self.arguments_);
  self.pause(State::kEnded);
}

void Scheduler::pause(State state) {
  threads_[running_].state = state;
  home_ = jump_fcontext(home_, nullptr).fctx;
}

int Scheduler::barrier(int line, bool vote) {
  threads_[running_].line = line;
  votes_ += static_cast<int>(vote);
  pause(State::kAtBarrier);
  return last_votes_;
}

void Scheduler::exchange(Exchange& exchange) {
  threads_[running_].line = exchange.line;
  threads_[running_].exchange = &exchange;
  pause(State::kInExchange);
}

void Scheduler::yield() {
  pause(State::kReady);
}

void Scheduler::drop() {
  pause(State::kDropped);
  __builtin_unreachable();
}

void Scheduler::halt() {
  halted_ = true;
  drop();
}

}  // namespace metamarch::emulator
