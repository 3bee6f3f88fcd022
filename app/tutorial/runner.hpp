// Runs lessons off the interface's thread.
#pragma once

#include <deque>
#include <memory>
#include <thread>
#include <vector>

#include "app/tutorial/lesson_run.hpp"

namespace metamarch::tutorial {

/// One lesson at a time, so that runs do not disturb each other's timings.
class Runner {
 public:
  ~Runner() { cancel(); }

  /// The lesson that is running, or null.
  const Lesson* lesson() const { return lesson_; }
  double share() const { return run_ ? run_->share() : 0; }

  /// Queues runs of one lesson, if none is running.
  void start(std::vector<Request> requests);

  /// Returns at once. The run stops at its next report of progress.
  void cancel();

  /// Call it on every frame while lesson() is not null. It keeps the last of `reports` up to date,
  /// and adds one for each run that it starts.
  void poll(std::vector<Report>& reports);

 private:
  const Lesson* lesson_ = nullptr;
  std::deque<Request> queue_;
  std::unique_ptr<LessonRun> run_;
  std::jthread thread_;  ///< Last, so that it is joined before its run is destroyed.
};

}  // namespace metamarch::tutorial
