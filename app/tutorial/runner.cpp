#include "app/tutorial/runner.hpp"

#include <utility>

namespace metamarch::tutorial {

void Runner::start(std::vector<Request> requests) {
  if (lesson_ != nullptr || requests.empty()) return;
  lesson_ = requests[0].lesson;
  for (Request& request : requests) queue_.push_back(std::move(request));
}

void Runner::cancel() {
  queue_.clear();
  if (run_) run_->cancel();
}

void Runner::poll(std::vector<Report>& reports) {
  if (run_) {
    reports.back() = run_->report();
    if (reports.back().state == Report::State::kRunning) return;
    if (reports.back().state != Report::State::kDone) queue_.clear();
    thread_.join();
    run_.reset();
  }
  if (queue_.empty()) {
    lesson_ = nullptr;
    return;
  }
  run_ = std::make_unique<LessonRun>(std::move(queue_.front()));
  queue_.pop_front();
  reports.push_back(run_->report());
  thread_ = std::jthread([run = run_.get()] { run->run(); });
}

}  // namespace metamarch::tutorial
