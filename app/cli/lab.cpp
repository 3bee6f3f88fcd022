#include "app/cli/lab.hpp"

#include <iomanip>
#include <iostream>

#include "app/cli/console.hpp"
#include "app/cli/json.hpp"
#include "app/cli/usage_error.hpp"
#include "app/lab/run.hpp"
#include "app/lab/source.hpp"
#include "app/tutorial/guide.hpp"
#include "base/text.hpp"
#include "metamarch/io.hpp"

namespace metamarch {
namespace {

using emulator::Access;
using lab::Exercise;

std::ostream& proseOf(const LabArguments& arguments) {
  return arguments.json ? std::cerr : std::cout;
}

Json jsonOfExercise(const Exercise& exercise) {
  return {{"name", exercise.name},
          {"title", tutorial::readChapter(exercise).title},
          {"kernel", exercise.declaration()}};
}

void listExercises(const LabArguments& arguments) {
  std::vector<Json> entries;
  for (const Exercise& exercise : lab::exercises()) {
    entries.push_back(jsonOfExercise(exercise));
    proseOf(arguments) << "  " << std::left << std::setw(12) << exercise.name
                       << tutorial::readChapter(exercise).title << '\n';
  }
  proseOf(arguments) << "\nRead one with:   metamarch lab add\n"
                        "Start it with:   metamarch lab add --save add.cu\n"
                        "Check it with:   metamarch lab add add.cu\n"
                        "For free play:   metamarch lab play\n"
                        "With an editor and pictures: metamarch view --tab tutorial\n";
  if (arguments.json) printJson({{"exercises", entries}});
}

void describeExercise(const LabArguments& arguments, const Exercise& exercise) {
  const tutorial::Chapter chapter = tutorial::readChapter(exercise);
  proseOf(arguments) << chapter.title << "\n\n  " << exercise.declaration() << "\n\n";
  for (const tutorial::Section& section : chapter.sections) {
    proseOf(arguments) << tutorial::asPlainText(section);
  }
  if (arguments.json) printJson(jsonOfExercise(exercise));
}

void saveStartingFile(const LabArguments& arguments, const Exercise& exercise) {
  std::error_code missing;
  const bool holds_work = std::filesystem::file_size(arguments.save, missing) > 0 && !missing;
  if (holds_work && lab::readSource(arguments.save) != exercise.startingFile()) {
    throw Error(
        Error::Kind::kIo,
        arguments.save + " exists, and may hold your work: remove it, or give another name");
  }
  writeFile(arguments.save, exercise.startingFile());
  proseOf(arguments) << "Wrote " << printable(arguments.save) << ". Check it with: metamarch lab "
                     << exercise.name << " FILE\n";
  if (arguments.json) printJson({{"exercise", exercise.name}, {"file", arguments.save}});
}

Json jsonOfVerdict(const Exercise& exercise, const lab::Verdict& verdict) {
  Json findings = Json::array();
  for (const lab::Finding& finding : verdict.findings) {
    findings.push_back({{"kind", emulator::kFindingNames[static_cast<int>(finding.kind)]},
                        {"line", finding.line > 0 ? Json(finding.line) : Json()},
                        {"message", finding.message}});
  }
  const auto if_ran = [&](const Json& value) { return verdict.ran() ? value : Json(); };
  const auto counts = [&](Access access) {
    const emulator::Totals global = totalsOf(verdict.trace, false, access);
    return if_ran({{"requests", global.requests},
                   {"sectors", global.cost},
                   {"bank_conflicts", totalsOf(verdict.trace, true, access).cost}});
  };
  const std::optional<lab::Timing>& timing = verdict.timing;
  return {{"exercise", exercise.name},
          {"passed", verdict.passed()},
          {"ran_on", timing ? "gpu" : "emulator"},
          {"findings", findings},
          {"sectors_per_request", valueOrNull(verdict.sectorsPerRequest())},
          {"bank_conflicts", if_ran(verdict.bankConflicts())},
          {"loads", counts(Access::kRead)},
          {"stores", counts(Access::kWrite)},
          {"active_lanes", if_ran(emulator::kLanes * verdict.laneUse())},
          {"output", verdict.output},
          {"device", timing ? Json(timing->gpu) : Json()},
          {"kernel_ms", timing ? Json(timing->kernel_ms) : Json()}};
}

/// Findings are laid out like a compiler's, so that an editor can jump to them.
void printVerdict(std::ostream& out, const std::string& file, const lab::Verdict& verdict) {
  if (!verdict.output.empty()) {
    out << "The kernel printed:\n"
        << printable(verdict.output) << (verdict.output.ends_with('\n') ? "" : "\n");
  }
  for (const lab::Finding& finding : verdict.findings) {
    out << printable(file) << (finding.line > 0 ? ':' + std::to_string(finding.line) : "") << ": "
        << emulator::kFindingNames[static_cast<int>(finding.kind)] << ": "
        << printable(finding.message) << '\n';
  }
  if (verdict.ran()) out << verdict.describeRun() << '\n' << verdict.describeCounts() << '\n';
  if (verdict.passed()) out << "Passed.\n";
  out.flush();
}

void checkAnswer(const LabArguments& arguments, const Exercise& exercise) {
  const lab::Submission submission{&exercise, lab::readSource(arguments.file)};
  if (!arguments.output.empty()) {
    checkExportOptions(arguments.output, {});
    checkOutputPaths({arguments.output}, {arguments.file});
  }
  const InterruptGuard guard;
  lab::Run run(submission, arguments.backend, [] { return InterruptGuard::caught() != 0; });
  const lab::Verdict& verdict = run.verdict();
  printVerdict(proseOf(arguments), arguments.file, verdict);
  Json report = jsonOfVerdict(exercise, verdict);
  if (verdict.passed() && !arguments.output.empty()) {
    run.prepareFrames({});
    const ExportResult result = run.exportDensity(arguments.time, arguments.output);
    proseOf(arguments) << "Wrote " << printable(arguments.output) << ": "
                       << showCount(result.triangles) << " triangles.\n";
    report["triangles"] = result.triangles;
  }
  if (arguments.json) printJson(report);
  if (!verdict.passed()) throw std::runtime_error(arguments.file + " did not pass");
}

}  // namespace

void runLab(const LabArguments& arguments) {
  const Exercise* exercise = lab::findExercise(arguments.exercise);
  const bool exports = exercise == &lab::freePlay() && !arguments.file.empty();
  if (!exports && (!arguments.output.empty() || arguments.time != 0)) {
    throw UsageError("--output and --time are for free play: metamarch lab play FILE -o MESH");
  }
  if (arguments.exercise.empty() && arguments.save.empty()) return listExercises(arguments);
  if (exercise == nullptr) {
    std::string names;
    for (const Exercise& known : lab::exercises()) (names += known.name) += ", ";
    throw UsageError('"' + arguments.exercise + "\" is not an exercise; the exercises are " +
                     names + "and play");
  }
  if (!arguments.save.empty() && !arguments.file.empty()) {
    throw UsageError("give either a file to check, or --save for a file to start from");
  }
  if (!arguments.save.empty()) return saveStartingFile(arguments, *exercise);
  if (arguments.file.empty()) return describeExercise(arguments, *exercise);
  checkAnswer(arguments, *exercise);
}

}  // namespace metamarch
