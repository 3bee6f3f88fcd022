#include "app/tutorial/lesson_run.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "app/tutorial/live_scene.hpp"
#include "app/tutorial/machine.hpp"
#include "cuda/tutorial/lessons.hpp"
#include "metamarch/error.hpp"

namespace metamarch::tutorial {
namespace {

template <class Predicate>
const Result* firstResult(const std::vector<Result>& results, Predicate predicate) {
  const auto found = std::find_if(results.begin(), results.end(), predicate);
  return found == results.end() ? nullptr : &*found;
}

bool ranOnDevice(const Result& result) {
  return result.on_device && result.error.empty();
}

bool isWrong(const Result& result) {
  return !result.verified.value_or(true);
}

}  // namespace

const Result* Report::host() const {
  return firstResult(results, [](const Result& result) { return !result.on_device; });
}

const Result* Report::device() const {
  const Result* featured =
      firstResult(results, [](const Result& r) { return r.featured && ranOnDevice(r); });
  return featured != nullptr ? featured : firstResult(results, ranOnDevice);
}

std::optional<bool> Report::verified() const {
  if (device() == nullptr) return std::nullopt;
  return firstResult(results, isWrong) == nullptr;
}

std::optional<bool> Report::verifiedInEmulator() const {
  if (firstResult(emulated, ranOnDevice) == nullptr) return std::nullopt;
  return firstResult(emulated, isWrong) == nullptr;
}

LessonRun::LessonRun(Request request) : request_(std::move(request)) {
  report_.values = request_.values;
}

void LessonRun::run() {
  auto state = Report::State::kFailed;
  std::string failure;
  try {
    prepare();
    runHalves();
    const Result* wrong = firstResult(report_.results, isWrong);
    if (wrong == nullptr) wrong = firstResult(report_.emulated, isWrong);
    if (wrong == nullptr) {
      state = Report::State::kDone;
    } else {
      failure = '"' + wrong->name + "\" gave a wrong result";
    }
  } catch (const Cancelled&) {
    state = Report::State::kCancelled;
  } catch (const std::bad_alloc&) {
    failure = "out of memory; try a smaller size";
  } catch (const std::exception& error) {
    failure = report_.work.empty() ? error.what() : report_.work + ": " + error.what();
  }
  update([&](Report& report) {
    report.state = state;
    report.failure = failure;
  });
}

void LessonRun::prepare() {
  const Lesson& lesson = *request_.lesson;
  requireMemory(lesson, request_.values[0], false);  // Before CUDA's start, which may be slow.

  Stopwatch watch;
  const BackendStatus gpu = request_.mesher.backend == Backend::kCpu
                                ? BackendStatus{false, "--backend cpu was given"}
                                : backendStatus(Backend::kCuda);
  update([&](Report& report) { report.gpu = gpu; });
  if (gpu.available) {
    startGpu();
    update([&](Report& report) { report.start_up_ms = watch.lap(); });
    requireMemory(lesson, request_.values[0], true);
  } else if (request_.mesher.backend == Backend::kCuda) {
    throw Error(Error::Kind::kDevice, "CUDA is not available: " + gpu.description);
  }
}

// The host's time is always for the size that was asked for. Where that is too much for the
// emulator, the lesson is run again for its kernels alone.
void LessonRun::runHalves() {
  const Lesson& lesson = *request_.lesson;
  const Values smaller = lesson.forEmulator(request_.values);
  const bool needs_emulator = !hasGpu() && request_.mesher.backend != Backend::kCpu;
  emulates_ = needs_emulator && smaller == request_.values;
  callLesson(request_.values);
  if (!needs_emulator || emulates_) return;

  std::string settings = "The emulator runs the kernels at a smaller size.";
  for (std::size_t i = 0; i < smaller.size(); ++i) {
    if (smaller[i] == request_.values[i]) continue;
    settings.append(" ").append(lesson.controls[i].label).append(text(": %d.", smaller[i]));
  }
  print(settings);
  emulates_ = repeats_ = true;
  callLesson(smaller);
}

void LessonRun::callLesson(const Values& v) {
  EntryPoints code = emulated::entryPoints();
#if METAMARCH_HAS_CUDA
  if (hasGpu()) code = entryPoints();
#endif
  switch (request_.lesson->id) {
    case LessonId::kHello:
      return code.hello(*this, v[0]);
    case LessonId::kVectorAdd:
      return code.vector_add(*this, v[0], v[1]);
    case LessonId::kPinnedMemory:
      return code.pinned_memory(*this, v[0], v[1], v[2]);
    case LessonId::kGrid2d: {
      Pixels image = code.grid_2d(*this, v[0], v[1], v[2], v[3]);
      return update([&](Report& report) { report.image = std::move(image); });
    }
    case LessonId::kDotProduct:
      return code.dot_product(*this, v[0], v[1]);
    case LessonId::kBlockSize:
      return code.block_size(*this, v[0], v[1]);
    case LessonId::kComplexComputation:
      return code.complex_computation(*this, v[0]);
    case LessonId::kMarchingCubes:
      return marchScene(*this, code, SampledScene(request_.scene, request_.options, v[0]),
                        request_.mesher.threads);
  }
}

Report LessonRun::report() const {
  const std::scoped_lock lock(mutex_);
  return report_;
}

void LessonRun::print(const std::string& line) {
  if (repeats_) return;
  update([&](Report& report) { report.lines.push_back(line); });
  printed(line);
}

void LessonRun::begin(const std::string& work) {
  update([&](Report& report) { report.work = work; });
  progress(0);
}

// Timed loops call this, so it takes no lock.
void LessonRun::progress(double share) {
  share_.store(share, std::memory_order_relaxed);
  if (cancelled_.load(std::memory_order_relaxed)) throw Cancelled();
}

void LessonRun::record(const Result& result) {
  if (repeats_ && !result.on_device) return;
  Result kept = result;
  if (result.on_device && emulates_) {
    kept = {result.name, result.blocks, result.threads, result.featured};
    kept.emulated = true;
    kept.verified = result.verified;
    kept.error = result.error;
  }
  update(
      [&](Report& report) { (kept.emulated ? report.emulated : report.results).push_back(kept); });
  recorded(kept);
}

}  // namespace metamarch::tutorial
