// One run of one lesson.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "app/tutorial/catalog.hpp"
#include "cuda/tutorial/lab.hpp"
#include "metamarch/mesher.hpp"

namespace metamarch::tutorial {

struct Request {
  const Lesson* lesson = nullptr;
  Values values{};
  MesherOptions mesher{};  ///< Backend::kCpu leaves out the device half.
  Scene scene{};           ///< For marching-cubes, as are the options.
  MeshOptions options{};
};

/// What a run has found so far. Every time in it was measured by that run.
struct Report {
  enum class State { kRunning, kDone, kCancelled, kFailed };

  State state = State::kRunning;
  std::string failure;
  Values values;
  BackendStatus gpu;
  std::optional<double> start_up_ms;  ///< CUDA's context. Small if the process already had one.
  std::string work;                   ///< What it is doing now.
  std::vector<Result> results;
  std::vector<Result> emulated;  ///< The kernels' results where there is no GPU.
  std::vector<std::string> lines;
  std::vector<std::uint32_t> image;  ///< From grid-2d.

  /// The versions to set side by side. Null if there is none, or none yet.
  const Result* host() const;
  const Result* device() const;

  /// Whether every check passed. Empty if nothing ran on the device.
  std::optional<bool> verified() const;
  /// Likewise for the emulator.
  std::optional<bool> verifiedInEmulator() const;
};

/// One thread calls run, and any thread may call the other public functions meanwhile.
class LessonRun : public Lab {
 public:
  explicit LessonRun(Request request);

  /// Failure and cancellation end up in the report, beside the results that came before them.
  void run();

  void cancel() { cancelled_ = true; }
  Report report() const;
  /// How much of Report::work is done, from 0 to 1.
  double share() const { return share_; }

 protected:
  bool hasDevice() const override { return hasGpu() || emulates_; }
  bool hasGpu() const override { return report_.gpu.available; }
  void begin(const std::string& work) override;
  void progress(double share) override;

  // For a subclass that shows things as they come.
  virtual void printed(const std::string& /*line*/) {}
  virtual void recorded(const Result& /*result*/) {}

 private:
  void print(const std::string& line) final;
  void record(const Result& result) final;
  void prepare();
  void runHalves();
  void callLesson(const Values& values);

  template <class Change>
  void update(Change change) {
    const std::scoped_lock lock(mutex_);
    change(report_);
  }

  Request request_;
  bool emulates_ = false;
  bool repeats_ = false;  ///< The host half has been run and shown already.
  mutable std::mutex mutex_;
  Report report_;
  std::atomic<double> share_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace metamarch::tutorial
