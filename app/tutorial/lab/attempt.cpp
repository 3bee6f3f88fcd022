#include "app/tutorial/lab/attempt.hpp"

#include <thread>
#include <utility>

#include "base/text.hpp"

namespace metamarch::tutorial {
namespace {

using Shows = lab::Exercise::Shows;

constexpr double kLeastFrameMs = 20;
constexpr double kLongestFrameStep = 0.25;  ///< Seconds.

/// Chosen so that a frame takes a few hundredths of a second.
int samplesFor(Shows shows, bool on_gpu) {
  if (shows == Shows::kDensity) return on_gpu ? 96 : 56;
  return on_gpu ? 56 : 32;
}

}  // namespace

Attempt::Attempt(lab::Submission submission, std::vector<lab::Submission> others,
                 std::function<void()> wake)
    : submission_(std::move(submission)), others_(std::move(others)), wake_(std::move(wake)) {
  start([this](News& news) {
    run_ = std::make_unique<lab::Run>(submission_, Backend::kAuto,
                                      [this] { return cancelled_.load(); });
    news.verdict = std::make_shared<const lab::Verdict>(run_->verdict());
  });
}

void Attempt::start(std::function<void(News&)> step) {
  done_ = false;
  work_ = std::async(std::launch::async, [this, step = std::move(step), news = news_]() mutable {
    try {
      step(news);
    } catch (const Cancelled&) {
      news.exported.clear();
    } catch (const std::exception& error) {
      news.failure = error.what();
    }
    done_ = true;
    wake_();
    return news;
  });
}

bool Attempt::poll() {
  if (!busy() || !done_) return false;
  const bool was_checking = checking();
  news_ = work_.get();
  exporting_ = false;
  const lab::Verdict* verdict = news_.verdict.get();
  if (was_checking && verdict != nullptr) {
    // A mesher's stage is drawn right or wrong, as long as it comes to an end.
    const Shows shows = submission_.exercise->shows;
    live_ = shows == Shows::kDensity ? verdict->passed()
                                     : shows == Shows::kMetaballs && verdict->ran() &&
                                           !verdict->has(lab::Finding::Kind::kTimeout);
  }
  if (!live_ || !news_.failure.empty()) stop();
  return was_checking && verdict != nullptr;
}

void Attempt::stop() {
  cancelled_ = true;
  if (checking()) {
    work_.get();
    news_.failure = "it was cancelled";
  } else if (busy()) {
    news_ = work_.get();
  }
  live_ = false;
  run_.reset();
}

void Attempt::advance() {
  if (busy() || !live_) return;
  if (export_path_) {
    start([this, path = *export_path_, time = time_](News& news) {
      try {
        const ExportResult result = run_->exportDensity(time, path);
        news.exported =
            "Wrote " + path.string() + ", with " + showCount(result.triangles) + " triangles.";
      } catch (const Error& error) {
        news.exported = std::string("Nothing was written: ") + error.what() + '.';
      }
    });
    export_path_.reset();
    exporting_ = true;
    news_.exported = "Exporting…";
  } else if (playing || !news_.mesh) {
    const double step = std::min(since_frame_.lap() / 1000, kLongestFrameStep);
    if (news_.mesh) time_ += step;
    const int samples = samplesFor(submission_.exercise->shows, onGpu());
    start([this, time = time_, samples](News& news) { makeFrame(news, time, samples); });
  }
}

void Attempt::makeFrame(News& news, double time, int samples) {
  const metamarch::Stopwatch watch;
  if (!news.mesh) run_->prepareFrames(others_);
  auto mesh = std::make_shared<Mesh>();
  if (submission_.exercise->shows == Shows::kMetaballs) {
    *mesh = run_->metaballsAt(time, samples);
  } else {
    if (!mesher_)
      mesher_.emplace(MesherOptions{.backend = Backend::kCpu});  // Where the samples are.
    mesher_->mesh(run_->densityAt(time, samples), {.level = lab::kDensityLevel}, *mesh);
  }
  news.mesh = std::move(mesh);
  std::this_thread::sleep_for(
      std::chrono::duration<double, std::milli>(kLeastFrameMs - watch.milliseconds()));
}

}  // namespace metamarch::tutorial
