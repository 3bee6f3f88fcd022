// metamarch tutorial [LESSON]: runs a lesson, saves it as one .cu file, or lists the lessons.
#include <algorithm>
#include <bit>
#include <iostream>
#include <map>
#include <sstream>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/cli/json.hpp"
#include "app/cli/shared_options.hpp"
#include "app/common/cancelled.hpp"
#include "app/tutorial/guide.hpp"
#include "app/tutorial/lesson_run.hpp"
#include "app/tutorial/machine.hpp"
#include "app/tutorial/sources.hpp"

namespace metamarch {
namespace {

using namespace tutorial;

/// Prints as it goes, shows a progress bar, and stops on Ctrl-C.
class TerminalRun : public LessonRun {
 public:
  TerminalRun(Request request, std::ostream& out) : LessonRun(std::move(request)), out_(out) {}

 private:
  void print(const std::string& line) override {
    bar_.clear();
    out_ << line << std::endl;
  }

  void record(const Result& result) override {
    LessonRun::record(result);
    print((result.on_device ? "[GPU] " : "[CPU] ") + result.summary());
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

void printWrapped(std::ostream& out, std::string text) {
  std::erase(text, '`');
  for (std::size_t mark = 0; (mark = text.find("**")) != std::string::npos;) text.erase(mark, 2);
  std::istringstream words(text);
  std::size_t column = 0;
  for (std::string word; words >> word; column += word.size() + 1) {
    if (column + word.size() > 80) column = 0, out << '\n';
    out << (column > 0 ? " " : "") << word;
  }
  out << '\n';
}

Json jsonOf(const Result& result) {
  const auto if_ran = [&](double ms) { return result.error.empty() ? Json(ms) : Json(); };
  Json::Members members{{"name", result.name},
                        {"side", result.on_device ? "device" : "host"},
                        {"total_ms", if_ran(result.total())},
                        {"verified", result.verified}};
  if (result.on_device) {
    const auto if_known = [](int count) { return count > 0 ? Json(count) : Json(); };
    members.insert(members.end(),
                   {{"blocks", if_known(result.blocks)},
                    {"block_size", if_known(result.threads)},
                    {"allocate_ms", if_ran(result.allocate)},
                    {"copy_in_ms", if_ran(result.copy_in)},
                    {"kernel_ms", if_ran(result.compute)},
                    {"copy_out_ms", if_ran(result.copy_out)},
                    {"longest_launch_ms", result.launches > 0 ? result.longest_launch : Json()},
                    {"error", result.error.empty() ? Json() : result.error}});
  }
  return Json::object(members);
}

void printReport(const Lesson& lesson, const Report& report) {
  const auto total = [](const Result* r) { return r != nullptr ? Json(r->total()) : Json(); };
  std::vector<Json> versions;
  versions.reserve(report.results.size());
  for (const Result& result : report.results) versions.push_back(jsonOf(result));
  printJson({{"lesson", lesson.name},
             {"host_ms", total(report.host())},
             {"device_ms", total(report.device())},
             {"verified", report.verified()},
             {"device", report.gpu.available ? report.gpu.description : Json()},
             {"start_up_ms", report.start_up_ms},
             {"versions", versions}});
}

class TutorialCommand : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<Option> all{
        textOption("LESSON", "LESSON", "The lesson to run. Without one, lists them", name_),
        textOption("--save", "F.cu", "Write the lesson as one standalone file instead", save_)};
    for (const Lesson& lesson : lessons()) {
      for (const Control& control : lesson.controls) {
        if (settings_.contains(control.option)) continue;
        all.push_back(numberOption("--" + std::string(control.option), "N",
                                   std::string(control.label), settings_[control.option], 0));
      }
    }
    all.push_back(textOption("--scene", "INPUT", "The scene for marching-cubes", scene_.name));
    all.push_back(numberOption("--time", "T", "Seconds into its motion", scene_.options.time));
    all.push_back(numberOption("--iso", "X", "Its level", scene_.options.level));
    return joinOptions({all, backendOptions(mesher_), {jsonOption(json_)}});
  }

  void run() override {
    if (name_.empty() && save_.empty()) return list();
    const Lesson* lesson = findLesson(name_);
    if (lesson == nullptr) {
      std::string names;
      for (const Lesson& known : lessons()) (names += names.empty() ? "" : ", ") += known.name;
      throw UsageError("\"" + name_ + "\" is not a lesson; the lessons are " + names);
    }
    Request request{lesson, valuesFor(*lesson), mesher_};
    if (!save_.empty()) return save(request);
    if (lesson->id == LessonId::kMarchingCubes) {
      loadScene(request);
    } else if (mesher_.threads != 0) {
      printWarning("--threads sets the CPU mesher's threads, which this lesson does not use; " +
                   optionsOf(*lesson));
    }
    runLesson(request);
  }

 private:
  std::ostream& out() const { return json_ ? std::cerr : std::cout; }

  static std::string optionsOf(const Lesson& lesson) {
    std::string names = std::string(lesson.name) + " takes";
    for (const Control& control : lesson.controls) (names += " --") += control.option;
    return names;
  }

  void list() const {
    std::vector<Json> entries;
    for (const Lesson& lesson : lessons()) {
      const std::string name(lesson.name);
      const std::string title = readChapter(name).title;
      entries.push_back(Json::object({{"lesson", name}, {"title", title}}));
      out() << text("  %-21s%s\n", name.c_str(), title.c_str());
    }
    out() << "\nRun one with: metamarch tutorial hello\n"
             "With diagrams: metamarch view --tab tutorial\n";
    if (json_) printJson({{"lessons", entries}});
  }

  Values valuesFor(const Lesson& lesson) const {
    auto unused = settings_;
    Values values;
    for (const Control& control : lesson.controls) {
      const std::int64_t value = unused.extract(control.option).mapped().value_or(control.initial);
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
        (!scene_.name.empty() || scene_.options.level || scene_.options.time != 0)) {
      throw UsageError("--scene, --time and --iso are for marching-cubes: " + optionsOf(lesson));
    }
    return values;
  }

  void loadScene(Request& request) const {
    const LoadedFrame frame =
        Input(scene_.name.empty() ? "classic" : scene_.name, scene_.options).load();
    printRemarks(frame);
    const Scene* scene = std::get_if<Scene>(&frame.source);
    if (scene == nullptr) {
      throw Error(Error::Kind::kInvalidInput,
                  scene_.name + ": the lesson needs a scene, not a volume or particles");
    }
    request.scene = *scene;
    request.options = frame.options;
  }

  void save(const Request& request) const {
    if (!save_.ends_with(".cu")) throw UsageError("--save: nvcc needs a name that ends in .cu");
    const std::string name = std::filesystem::path(save_).filename();
    writeFile(save_, standaloneSource(*request.lesson, request.values, name));
    out() << "Wrote " << printable(save_) << ". Build and run it with:\n  "
          << printable(buildCommand(save_)) << '\n';
    if (json_) printJson({{"lesson", name_}, {"file", save_}, {"command", buildCommand(save_)}});
  }

  void runLesson(const Request& request) const {
    const Chapter chapter = readChapter(name_);
    out() << chapter.title << "\n\n";
    for (const Paragraph& paragraph : chapter.sections[0].paragraphs) {
      printWrapped(out(), (paragraph.bullet ? "- " : "") + paragraph.text);
      out() << std::endl;
    }

    const Report report = [&] {
      TerminalRun run(request, out());
      run.run();
      return run.report();
    }();
    if (report.state == Report::State::kCancelled) throw Cancelled();
    if (report.start_up_ms) {
      out() << text("Starting CUDA on the %s took %.1f ms, which no time above includes.\n",
                    report.gpu.description.c_str(), *report.start_up_ms);
    }
    const bool failed = report.state == Report::State::kFailed;
    if (json_ && (!failed || report.verified() == false)) printReport(*request.lesson, report);
    if (failed) throw std::runtime_error(name_ + ": " + report.failure);
    if (!report.gpu.available) printNote("only the CPU half ran: " + report.gpu.description);
  }

  std::string name_;
  std::string save_;
  std::map<std::string_view, std::optional<std::int64_t>> settings_;
  InputArguments scene_;
  MesherOptions mesher_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> makeTutorialCommand() {
  return std::make_unique<TutorialCommand>();
}

}  // namespace metamarch
