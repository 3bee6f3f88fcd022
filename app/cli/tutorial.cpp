#include "app/cli/tutorial.hpp"

#include <algorithm>
#include <bit>
#include <iostream>

#include "app/cli/console.hpp"
#include "app/cli/json.hpp"
#include "app/cli/usage_error.hpp"
#include "app/cli/words.hpp"
#include "app/tutorial/guide.hpp"
#include "app/tutorial/lesson_run.hpp"
#include "app/tutorial/machine.hpp"
#include "app/tutorial/sources.hpp"
#include "metamarch/error.hpp"

namespace metamarch {
namespace {

using namespace tutorial;

/// Prints as it goes, shows a progress bar, and stops on Ctrl-C.
class TerminalRun : public LessonRun {
 public:
  TerminalRun(Request request, std::ostream& out) : LessonRun(std::move(request)), out_(out) {}

 private:
  void printed(const std::string& line) override {
    bar_.clear();
    out_ << line << std::endl;
  }

  void recorded(const Result& result) override {
    const char* side = result.emulated ? "[emulator] " : result.on_device ? "[GPU] " : "[CPU] ";
    printed(side + result.summary());
  }

  void begin(const std::string& work) override {
    work_ = work;
    LessonRun::begin(work);
  }

  void progress(double done) override {
    if (InterruptGuard::caught() != 0) cancel();
    if (done != share()) bar_.update(work_, done);  // Reading the clock would slow a timed loop.
    LessonRun::progress(done);
  }

  std::ostream& out_;
  std::string work_;
  ProgressBar bar_;
  InterruptGuard guard_;
};

Json jsonOf(const Result& result) {
  const auto if_ran = [&](double ms) { return result.error.empty() ? Json(ms) : Json(); };
  Json members = {{"name", result.name},
                  {"side", result.on_device ? "device" : "host"},
                  {"total_ms", if_ran(result.total())},
                  {"verified", valueOrNull(result.verified)}};
  if (result.on_device) {
    const auto if_known = [](int count) { return count > 0 ? Json(count) : Json(); };
    members.update(
        {{"blocks", if_known(result.blocks)},
         {"block_size", if_known(result.threads)},
         {"allocate_ms", if_ran(result.allocate)},
         {"copy_in_ms", if_ran(result.copy_in)},
         {"kernel_ms", if_ran(result.compute)},
         {"copy_out_ms", if_ran(result.copy_out)},
         {"longest_launch_ms", result.launches > 0 ? Json(result.longest_launch) : Json()},
         {"error", result.error.empty() ? Json() : Json(result.error)}});
  }
  return members;
}

/// The emulator's results have keys of their own, since the others speak of a GPU.
Json jsonOfEmulator(const Report& report) {
  if (report.emulated.empty()) return {};
  Json versions = Json::array();
  for (const Result& result : report.emulated) {
    versions.push_back({{"name", result.name},
                        {"blocks", result.blocks},
                        {"block_size", result.threads},
                        {"verified", valueOrNull(result.verified)},
                        {"error", result.error.empty() ? Json() : Json(result.error)}});
  }
  return {{"verified", valueOrNull(report.verifiedInEmulator())}, {"versions", versions}};
}

void printReport(const Lesson& lesson, const Report& report) {
  const auto total = [](const Result* r) { return r != nullptr ? Json(r->total()) : Json(); };
  std::vector<Json> versions;
  versions.reserve(report.results.size());
  for (const Result& result : report.results) versions.push_back(jsonOf(result));
  printJson({{"lesson", lesson.name},
             {"host_ms", total(report.host())},
             {"device_ms", total(report.device())},
             {"verified", valueOrNull(report.verified())},
             {"device", report.gpu.available ? Json(report.gpu.description) : Json()},
             {"start_up_ms", valueOrNull(report.start_up_ms)},
             {"versions", versions},
             {"emulator", jsonOfEmulator(report)}});
}

/// Where the words for people go.
std::ostream& prose(const TutorialArguments& arguments) {
  return arguments.json ? std::cerr : std::cout;
}

std::string optionsOf(const Lesson& lesson) {
  std::string names = std::string(lesson.name) + " takes";
  for (const Control& control : lesson.controls) (names += " --") += control.option;
  return names;
}

void list(const TutorialArguments& arguments) {
  std::vector<Json> entries;
  for (const Lesson& lesson : lessons()) {
    const std::string name(lesson.name);
    const std::string title = readChapter(name).title;
    entries.push_back({{"lesson", name}, {"title", title}});
    prose(arguments) << text("  %-21s%s\n", name.c_str(), title.c_str());
  }
  prose(arguments) << "\nRun one with: metamarch tutorial hello\n"
                      "With diagrams: metamarch view --tab tutorial\n";
  if (arguments.json) printJson({{"lessons", entries}});
}

Values valuesFor(const TutorialArguments& arguments, const Lesson& lesson) {
  auto unused = arguments.controls;
  Values values;
  for (const Control& control : lesson.controls) {
    const int value = unused.extract(control.option).mapped().value_or(control.initial);
    if (values.empty() && value > control.max) requireMemory(lesson, value, false);
    const bool powers = control.steps == Control::Steps::kPowersOfTwo;
    if (value < control.min || value > control.max ||
        (powers && !std::has_single_bit<std::uint64_t>(value))) {
      throw UsageError(text("--%s must be %sfrom %d to %d for this lesson",
                            std::string(control.option).c_str(), powers ? "a power of two " : "",
                            control.min, control.max));
    }
    values.push_back(static_cast<int>(value));
  }
  for (const auto& [option, value] : unused) {
    if (value)
      throw UsageError("--" + std::string(option) + " does not apply: " + optionsOf(lesson));
  }
  if (lesson.id != LessonId::kMarchingCubes &&
      (!arguments.scene.name.empty() || arguments.scene.options.level ||
       arguments.scene.options.time != 0)) {
    throw UsageError("--scene, --time and --iso are for marching-cubes: " + optionsOf(lesson));
  }
  return values;
}

void loadScene(const TutorialArguments& arguments, Request& request) {
  const LoadedFrame frame = Input(arguments.scene.name.empty() ? "classic" : arguments.scene.name,
                                  arguments.scene.options)
                                .load();
  printWarnings(frame.warnings);
  const Scene* scene = std::get_if<Scene>(&frame.source);
  if (scene == nullptr) {
    throw Error(Error::Kind::kInvalidInput,
                arguments.scene.name + ": the lesson needs a scene, not a volume or particles");
  }
  request.scene = *scene;
  request.options = frame.options;
}

void save(const TutorialArguments& arguments, const Request& request) {
  if (!arguments.save.ends_with(".cu"))
    throw UsageError("--save: nvcc needs a name that ends in .cu");
  const std::string name = std::filesystem::path(arguments.save).filename();
  writeFile(arguments.save, standaloneSource(*request.lesson, request.values, name));
  prose(arguments) << "Wrote " << printable(arguments.save) << ". Build and run it with:\n  "
                   << printable(buildCommand(arguments.save)) << '\n';
  if (arguments.json)
    printJson({{"lesson", arguments.lesson},
               {"file", arguments.save},
               {"command", buildCommand(arguments.save)}});
}

void runLesson(const TutorialArguments& arguments, const Request& request) {
  const Chapter chapter = readChapter(arguments.lesson);
  prose(arguments) << chapter.title << "\n\n" << asPlainText(chapter.sections[0]) << std::flush;

  const Report report = [&] {
    TerminalRun run(request, prose(arguments));
    run.run();
    return run.report();
  }();
  if (report.state == Report::State::kCancelled) throw Cancelled();
  if (report.start_up_ms) {
    prose(arguments) << text(
        "Starting CUDA on the %s took %.1f ms, which no time above includes.\n",
        report.gpu.description.c_str(), *report.start_up_ms);
  }
  const bool failed = report.state == Report::State::kFailed;
  if (arguments.json &&
      (!failed || report.verified() == false || report.verifiedInEmulator() == false))
    printReport(*request.lesson, report);
  if (failed) throw std::runtime_error(arguments.lesson + ": " + report.failure);
  if (report.gpu.available) return;
  printNote((report.emulated.empty() ? "only the CPU half ran: "
                                     : "the kernels ran in the emulator, which gives no times: ") +
            report.gpu.description);
}

}  // namespace

void runTutorial(const TutorialArguments& arguments) {
  if (arguments.lesson.empty() && arguments.save.empty()) return list(arguments);
  const Lesson* lesson = findLesson(arguments.lesson);
  if (lesson == nullptr) {
    std::string names;
    for (const Lesson& known : lessons()) (names += names.empty() ? "" : ", ") += known.name;
    throw UsageError("\"" + arguments.lesson + "\" is not a lesson; the lessons are " + names);
  }
  Request request{lesson, valuesFor(arguments, *lesson), arguments.mesher};
  if (!arguments.save.empty()) return save(arguments, request);
  if (lesson->id == LessonId::kMarchingCubes) {
    loadScene(arguments, request);
  } else if (arguments.mesher.threads != 0) {
    printWarning("--threads sets the CPU mesher's threads, which this lesson does not use; " +
                 optionsOf(*lesson));
  }
  runLesson(arguments, request);
}

}  // namespace metamarch
