// Runs a learner's kernel, and watches everything that it does.
//
// An access is reported before it is made. One that is out of bounds is never made: its thread is
// dropped, and the others go on, so that the finding can name them all.
#pragma once

#include <csignal>
#include <ctime>
#include <deque>
#include <optional>

#include "app/emulator/findings.hpp"
#include "app/emulator/lockstep.hpp"
#include "app/emulator/races.hpp"
#include "app/emulator/scheduler.hpp"

namespace metamarch::emulator {

inline constexpr int kMostSeconds = 5;  ///< Of processor time, for a launch.

/// It handles the process's fatal signals, so there can be only one.
class Tracer final : private Scheduler {
 public:
  enum class Watch {
    kBounds,  ///< Only what keeps a kernel from doing harm, which is much faster.
    kAll,
  };

  Tracer();
  ~Tracer() override;

  /// Global memory, until `clear`.
  void* allocate(const Array& array);
  void clear() { buffers_.clear(); }

  /// Returns the mistakes that it saw.
  std::vector<Finding> run(const Module& module, Dim grid, Dim block, const Array& dynamic_shared,
                           const void* arguments, Watch watch);

  // Of the last launch.
  const Trace& trace() const { return trace_; }
  const std::string& output() const { return output_; }
  /// Uses of values that CUDA leaves undefined. They matter only if the result is wrong.
  std::vector<Finding> suspects() const { return suspects_.findings(trace_); }
  /// The last change to this byte of an allocation. Its time is 0 if there was none.
  Touch lastChange(const void* address) const;

 private:
  struct Buffer {
    Array array;
    Pages pages;
  };

  /// Memory that the kernel may use. It goes with the array of the same number in the trace.
  struct Region {
    char* start;
    std::size_t bytes;
    std::vector<History> words{};
    bool holds(const char* address, std::size_t size) const {
      return address >= start && address + size <= start + bytes;
    }
  };

  /// A write that races with another. If it turns out to store the same value, no harm is done.
  struct Overwrite {
    int region;
    std::size_t offset;
    Touch touch, rival;
    std::uint32_t old_word;
  };

  void access(const void* address, std::size_t bytes, Access access, const void* code) override;
  void step(const void* code) override;
  void call(int change) override;
  void fence() override { races_.fence(); }
  void print(const char* format, std::va_list arguments) override;
  void badIndex(int line, long long index, const char* type) override;
  void crash(int line, const char* deed) override;
  void exchange(Exchange& exchange) override;

  void blockBegins() override;
  void blockEnds() override;
  void barrierOpens() override;
  void lanesMeet(int warp, unsigned lanes) override;
  void threadPauses() override { settleOverwrites(); }
  void stuck() override;

  void mapMemory(const Array& dynamic_shared);
  void addRegion(Array array, char* start, std::size_t bytes);
  void follow(int region, std::size_t offset, std::size_t bytes, Access access, std::uint32_t code);
  void record(int region, std::int64_t offset, std::size_t bytes, Access access,
              std::uint32_t code);
  [[noreturn]] void strayAccess(const char* address, std::size_t bytes, Access access,
                                std::uint32_t code);
  void reportRace(int region, std::size_t offset, const Touch& touch, const Touch& rival);
  void settleOverwrites();
  void checkTime();
  static void onSignal(int signal, siginfo_t* info, void* context);

  template <class Describe>
  void report(Finding::Kind kind, int line, int detail, Describe describe) {
    log_.add({kind, line, detail}, blockNumber(), threadNumber(), describe);
  }

  Watch watch_ = Watch::kAll;
  Pages signal_stack_;
  stack_t old_signal_stack_{};
  timer_t ticker_{};
  std::deque<Buffer> buffers_;
  const Module* module_ = nullptr;
  std::vector<Region> regions_;
  Trace trace_;
  std::optional<Lockstep> lockstep_;
  RaceDetector races_;
  std::vector<Overwrite> overwrites_;
  FindingLog log_, suspects_;
  std::optional<Finding> deadlock_;
  std::string output_;
  std::vector<int> depths_;      ///< Of each thread's calls.
  std::uint32_t last_code_ = 0;  ///< The latest basic block.
  std::uint64_t block_steps_ = 0;
  std::uint64_t steps_ = 0;
  std::uint64_t steps_at_tick_ = 0;
  double started_ = 0;
};

}  // namespace metamarch::emulator
