// One press of Run: the check, and then the moving surface, off the interface's thread.
#pragma once

#include <atomic>
#include <future>
#include <memory>
#include <optional>

#include "app/lab/run.hpp"
#include "base/stopwatch.hpp"

namespace metamarch::tutorial {

class Attempt {
 public:
  /// `others` are the mesher's other stages. `wake` is called from another thread when there is
  /// news for `poll`.
  Attempt(lab::Submission submission, std::vector<lab::Submission> others,
          std::function<void()> wake);
  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;
  ~Attempt() { stop(); }

  /// Takes in the news. Returns true once, when the verdict has come.
  bool poll();
  /// Asks for the next frame, unless it is busy. Nothing runs between calls of this.
  void advance();
  /// Of the density at the time on show. It follows whatever is under way.
  void exportTo(const std::filesystem::path& path) { export_path_ = path; }
  /// Ends the child process. The verdict and the last frame remain.
  void stop();

  bool busy() const { return work_.valid(); }
  bool checking() const { return busy() && !news_.verdict; }
  bool exporting() const { return exporting_; }
  bool onGpu() const { return news_.verdict->passed() && news_.verdict->timing; }
  bool live() const { return live_; }
  const lab::Submission& submission() const { return submission_; }
  const std::vector<lab::Submission>& others() const { return others_; }

  struct News {
    std::shared_ptr<const lab::Verdict> verdict{};
    std::shared_ptr<const Mesh> mesh{};
    std::string failure{};   ///< Of the machine, or of a frame.
    std::string exported{};  ///< How that went, or is going.
  };
  const News& news() const { return news_; }

  bool playing = true;

 private:
  void start(std::function<void(News&)> step);
  void makeFrame(News& news, double time, int samples);

  const lab::Submission submission_;
  const std::vector<lab::Submission> others_;
  const std::function<void()> wake_;
  News news_;
  bool live_ = false;
  bool exporting_ = false;
  double time_ = 0;
  metamarch::Stopwatch since_frame_;
  std::optional<std::filesystem::path> export_path_;

  std::atomic<bool> cancelled_ = false;
  std::atomic<bool> done_ = false;
  // These belong to the other thread while it runs.
  std::unique_ptr<lab::Run> run_;
  std::optional<Mesher> mesher_;
  std::future<News> work_;
};

}  // namespace metamarch::tutorial
