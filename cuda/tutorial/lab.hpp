// What a lesson uses to print, keep time and hand in results. There is no CUDA in this file.
#pragma once

#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace metamarch::tutorial {

/// Like printf, into a string.
[[gnu::format(printf, 1, 2)]] inline std::string text(const char* format, ...) {
  char buffer[512];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(buffer, sizeof buffer, format, arguments);
  va_end(arguments);
  return buffer;
}

class Stopwatch {
 public:
  /// Milliseconds since the last lap, or since the start.
  double lap() {
    const Clock::time_point before = last_;
    last_ = Clock::now();
    return std::chrono::duration<double, std::milli>(last_ - before).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point last_ = Clock::now();
};

/// How one version of a lesson's job went. Times are in milliseconds.
struct Result {
  std::string name;
  int blocks = 0;         ///< 0 if the lesson does not choose the launch.
  int threads = 0;        ///< In each block.
  bool featured = false;  ///< The device version to set beside the host's.
  bool on_device = true;
  bool emulated = false;  ///< Then it has no times.
  double allocate = 0, copy_in = 0, compute = 0, copy_out = 0;
  int launches = 0;  ///< How many a long run was split into.
  double longest_launch = 0;
  std::optional<bool> verified{};  ///< Empty if there was nothing to check.
  std::string error{};             ///< Why CUDA refused the launch.

  double total() const { return allocate + copy_in + compute + copy_out; }

  std::string summary() const {
    if (!error.empty())
      return name + (emulated ? ": the emulator" : ": CUDA") + " refused the launch: " + error;
    if (emulated) return name + (verified == true ? ": verified" : ": WRONG");
    std::string line = name + text(": %.4f ms", total());
    if (on_device) {
      line += text(" (allocate %.4f, copy in %.4f, kernel %.4f, copy out %.4f)", allocate, copy_in,
                   compute, copy_out);
    }
    if (launches > 1) line += text(", in %d launches of %.3g ms at most", launches, longest_launch);
    return verified ? line + (*verified ? ", verified" : ", WRONG") : line;
  }
};

/// This one writes to the terminal. The window has its own.
class Lab {
 public:
  virtual ~Lab() = default;

  /// Whether kernels can run, and whether that is on a GPU or else in the emulator.
  virtual bool hasDevice() const { return true; }
  virtual bool hasGpu() const { return true; }
  const char* deviceName() const { return hasGpu() ? "GPU" : "emulator"; }

  virtual void print(const std::string& line) { std::puts(line.c_str()); }

  /// Names the work that starts now.
  virtual void begin(const std::string& /*work*/) {}
  /// Takes the share of that work that is done. Throws if the user has cancelled.
  virtual void progress(double /*share*/) {}

  virtual void record(const Result& result) { print(result.summary()); }

  /// Times a version that runs on the CPU.
  template <class Work>
  Result onHost(const std::string& name, Work work) {
    Result result{name};
    result.on_device = false;
    begin(name);
    Stopwatch watch;
    work();
    result.compute = watch.lap();
    return result;
  }

  /// Whole numbers from 1 to `most`: the same ones for the same seed.
  template <class Number = int>
  std::vector<Number> random(int count, int most, unsigned seed) {
    begin("Making random numbers");
    std::mt19937 generator(seed);
    std::vector<Number> numbers;
    numbers.reserve(count);
    for (int i = 0; i < count; ++i) {
      if (i % 65536 == 0) progress(1.0 * i / count);
      numbers.push_back(1 + generator() % most);
    }
    return numbers;
  }
};

}  // namespace metamarch::tutorial
