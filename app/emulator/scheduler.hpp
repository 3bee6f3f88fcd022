// Runs a grid of CUDA threads on one host thread.
//
// Blocks run one after another. Each thread of a block is a fibre: a function with a stack of its
// own, which runs until it ends or has to wait for others, and then hands back to the scheduler.
#pragma once

#include <array>
#include <boost/context/detail/fcontext.hpp>
#include <span>
#include <vector>

#include "app/emulator/pages.hpp"
#include "app/emulator/runtime.hpp"

namespace metamarch::emulator {

inline unsigned volumeOf(Dim size) {
  return size.x * size.y * size.z;
}

/// Item `number` of a box, with x fastest.
inline Dim indexIn(Dim size, unsigned number) {
  return {number % size.x, number / size.x % size.y, number / size.x / size.y};
}

class Scheduler : public Runtime {
 public:
  Scheduler() = default;
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  virtual ~Scheduler();

  /// Returns false if the launch was cut short: by halt, or by threads that would wait for ever.
  bool launch(Dim grid, Dim block, Entry entry, const void* arguments);

  int barrier(int line, bool vote) override;
  void exchange(Exchange& exchange) override;

 protected:
  enum class State { kReady, kAtBarrier, kInExchange, kEnded, kDropped };

  struct Thread {
    State state = State::kReady;
    int line = 0;  ///< Where it waits.
    Dim index;
    Exchange* exchange = nullptr;
    char* stack = nullptr;
    boost::context::detail::fcontext_t context = nullptr;
  };

  static constexpr std::size_t kStackBytes = 256 << 10;

  // What happens, for a subclass that watches.
  virtual void blockBegins() {}
  virtual void blockEnds() {}
  virtual void barrierOpens() {}
  virtual void lanesMeet(int /*warp*/, unsigned /*lanes*/) {}
  virtual void threadPauses() {}
  /// No thread can go on, though some have not ended.
  virtual void stuck() {}

  // For the running thread to call.
  void yield();              ///< Lets the others have a turn.
  [[noreturn]] void drop();  ///< Ends it where it stands. No barrier waits for it.
  [[noreturn]] void halt();  ///< Ends the launch.

  std::span<const Thread> threads() const { return threads_; }
  /// Numbers, with x fastest.
  int blockNumber() const { return block_; }
  int threadNumber() const { return running_; }
  bool inThread() const { return in_thread_; }
  /// The lowest address of the running thread's stack.
  const char* stack() const { return threads_[running_].stack; }

 private:
  static void threadMain(boost::context::detail::transfer_t from);
  bool runBlock();
  void runWarp(int warp);
  void resume(int thread);
  void pause(State state);
  bool completeExchanges(int warp);
  void complete(int warp, unsigned lanes);
  bool openBarrier();
  char* takeStack();

  Entry entry_ = nullptr;
  const void* arguments_ = nullptr;
  std::vector<Thread> threads_;
  int block_ = 0;
  int running_ = 0;
  bool in_thread_ = false;
  bool halted_ = false;
  int votes_ = 0;
  int last_votes_ = 0;
  boost::context::detail::fcontext_t home_ = nullptr;
  std::vector<Pages> stacks_;
  std::vector<char*> free_stacks_;  ///< Threads that never wait all get by on the same one.
};

}  // namespace metamarch::emulator
