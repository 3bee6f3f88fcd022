#include "app/cli/export.hpp"

#include <tbb/global_control.h>

#include <algorithm>
#include <iostream>
#include <set>

#include "app/cli/console.hpp"
#include "app/cli/json.hpp"
#include "app/cli/usage_error.hpp"
#include "app/cli/words.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "metamarch/export.hpp"
#include "metamarch/input.hpp"

namespace metamarch {
namespace {

Json jsonOf(const ExportedPart& exported) {
  const auto& [part, measures, path] = exported;
  const std::uint64_t magnitude = part.label.magnitude;
  Json members = {{"label", part.label.negative ? Json(static_cast<std::int64_t>(0 - magnitude))
                                                : Json(magnitude)},
                  {"name", part.name},
                  {"triangles", part.triangles},
                  {"volume", measures.volume},
                  {"closed", measures.closed}};
  if (!path.empty()) members["output"] = path.string();
  return members;
}

Json partsOf(const ExportResult& result) {
  Json parts = Json::array();
  for (const ExportedPart& part : result.parts) parts.push_back(jsonOf(part));
  return parts;
}

const char* methodOf(const ExportResult& result) {
  return result.method == Method::kDual ? "dual" : "cubes";
}

Json membersOf(const std::string& output, const ExportResult& result) {
  Json members = {{"output", output},
                  {"vertices", result.vertices},
                  {"triangles", result.triangles},
                  {"area", result.measures.area},
                  {"volume", result.measures.volume},
                  {"closed", result.measures.closed}};
  if (result.max_error) members["max_error"] = *result.max_error;
  return members;
}

/// Shows an export on standard error, and cancels it on Ctrl-C.
class Terminal final : public ExportListener {
 public:
  explicit Terminal(std::string input) : input_(std::move(input)) {}

  void choseBackend(const Choice<Backend>& choice) override { printChoice(choice); }

  void progress(ExportStage stage, double share) override {
    if (std::exchange(stage_, stage) != stage) bar_.beginStep();
    show(stageName(stage), share);
  }

  void framesDone(double done, std::size_t total) override {
    const std::size_t frame = std::min(static_cast<std::size_t>(done) + 1, total);
    show("frame " + std::to_string(frame) + " of " + std::to_string(total),
         done / static_cast<double>(total));
  }

  void loaded(std::size_t /*frame*/, const LoadedFrame& frame) override {
    warnOnce(warningsOf(input_, frame.warnings, frame.ignored));
    if (!std::exchange(has_loaded_, true)) printChoices(frame.choices);
  }

  void written(const WrittenFrame& frame) override { warnOnce(frame.result.warnings); }

 private:
  void show(const std::string& label, double share) {
    if (InterruptGuard::caught() != 0) throw Cancelled();
    bar_.update(label, share);
  }

  void warnOnce(const std::vector<Warning>& warnings) {
    for (const Warning& warning : warnings) {
      if (!said_.insert(warning.text).second) continue;
      bar_.clear();
      printWarnings({warning});
    }
  }

  std::string input_;
  InterruptGuard guard_;
  ProgressBar bar_;
  std::optional<ExportStage> stage_;
  std::set<std::string> said_;
  bool has_loaded_ = false;
};

ExportResult runJob(const ExportArguments& arguments, const Input& input, const LoadedFrame& loaded,
                    const std::string& output) {
  ExportOptions options = arguments.options;
  options.units = loaded.units;
  options.inputs = input.paths();
  Terminal terminal(arguments.input.name);
  try {
    return exportMesh(loaded.source, loaded.options, output, options, &terminal);
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::kIo) throw;  // That names its file.
    throw error.at(arguments.input.name);
  }
}

void printSummary(const std::string& output, const ExportResult& result) {
  const MeshMeasures& measures = result.measures;
  std::cout << printable(output) << ": ";
  if (result.parts.size() > 1) std::cout << showCount(result.parts.size()) << " parts, ";
  std::cout << showCount(result.vertices) << " vertices, " << showCount(result.triangles)
            << " triangles, area " << showNumber(measures.area)
            << (measures.closed ? ", volume " + showNumber(measures.volume) + ", closed"
                                : ", not closed");
  if (result.max_error) std::cout << ", simplified within " << showNumber(*result.max_error, 3);
  if (result.dropped_parts > 0)
    std::cout << ", pieces dropped: " << showCount(result.dropped_parts);
  std::cout << '\n';
}

void exportOne(const ExportArguments& arguments, const Input& input, const std::string& output,
               Stopwatch& stopwatch) {
  checkOutputPaths({output}, input.paths());
  const LoadedFrame loaded = input.load(arguments.input.frame);
  const double read_ms = stopwatch.lap();
  printRemarks(input.name(), loaded);
  if (input.frames() > 1 && !arguments.one_frame) {
    printNote("took frame 0 of " + std::to_string(input.frames()) +
              " (choose with --frame K, or write them all with --frames all)");
  }
  const ExportResult result = runJob(arguments, input, loaded, output);
  printWarnings(result.warnings);
  if (result.parts.size() > 1 && result.parts[0].path.empty() && !arguments.options.one_object &&
      meshFormatOf(output) == MeshFormat::k3mf) {
    printNote(
        "PrusaSlicer sets each part on the bed by itself (keep them in place with --one-object)");
  }
  if (!arguments.json) return printSummary(output, result);

  const auto* particles = std::get_if<Particles>(&loaded.source);
  const auto* scene = std::get_if<Scene>(&loaded.source);
  // A fluid's level is half its density at rest, and a molecule's field is a distance.
  const ParticleSurface surface = loaded.options.surface;
  const double level = scene != nullptr                     ? levelOf(*scene)
                       : surface == ParticleSurface::kBlobs ? Scene().threshold
                       : surface == ParticleSurface::kFluid ? 0.5
                                                            : 0;
  const bool one_radius = particles != nullptr && particles->radii.empty();
  const bool sampled = scene != nullptr || particles != nullptr;
  Json members = {{"backend", backendName(result.backend)}};
  members.update(membersOf(output, result));
  members.update({{"bbox_min", result.measures.bounds.min},
                  {"bbox_max", result.measures.bounds.max},
                  {"iso", loaded.options.level.value_or(level)},
                  {"inside", insideName(loaded.options.inside)},
                  {"samples", sampled ? Json(std::ranges::max(result.grid.dims)) : Json()},
                  {"cell", sampled ? Json(result.grid.transform[0][0]) : Json()},
                  {"radius", one_radius ? Json(particles->radius) : Json()},
                  {"surface", particles != nullptr ? Json(surfaceName(surface)) : Json()},
                  {"method", methodOf(result)},
                  {"parts", partsOf(result)},
                  {"dropped_parts", result.dropped_parts},
                  {"read_ms", read_ms},
                  {"mesh_ms", result.mesh_ms},
                  {"check_ms", result.check_ms},
                  {"write_ms", result.write_ms}});
  printJson(members);
}

void exportRange(const ExportArguments& arguments, const Input& input) {
  if (input.moves() && !arguments.range.last) {
    throw UsageError("a moving scene has no last frame; give a range like --frames 0:99");
  }
  if (arguments.options.size_mm) printWarning("--size-mm scales each frame by its own size");
  if (arguments.options.height_mm) printWarning("--height-mm scales each frame by its own height");
  const auto [backend, written, skipped] = [&] {
    Terminal terminal(input.name());
    return exportFrames(input, arguments.range, arguments.output, arguments.options, &terminal);
  }();

  ExportResult total;
  std::vector<Json> list;
  for (const auto& [frame, path, result] : written) {
    total.vertices += result.vertices;
    total.triangles += result.triangles;
    total.measures.area += result.measures.area;
    total.measures.volume += result.measures.volume;
    total.measures.closed = total.measures.closed && result.measures.closed;
    total.max_error = std::max(total.max_error, result.max_error);
    Json members = {{"frame", frame}};
    members.update(membersOf(path, result));
    members.update({{"method", methodOf(result)}, {"parts", partsOf(result)}});
    list.push_back(members);
  }
  if (arguments.json) {
    Json members = {{"backend", backendName(backend)}};
    members.update(membersOf(arguments.output, total));
    members.update({{"written", written.size()}, {"skipped", skipped}, {"frames", list}});
    return printJson(members);
  }
  std::cout << printable(arguments.output) << ": frames written: " << showCount(written.size());
  if (arguments.range.resume) std::cout << ", already there: " << showCount(skipped);
  if (!written.empty()) std::cout << (total.measures.closed ? ", all closed" : ", not all closed");
  std::cout << '\n';
}

}  // namespace

void runExport(const ExportArguments& arguments) {
  try {
    checkExportOptions(arguments.output, arguments.options);
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
  if (arguments.one_frame && arguments.ranged) {
    throw UsageError("--frame picks one frame, so it cannot go with --frames, --shard or --resume");
  }
  const MesherOptions& mesher = arguments.options.mesher;
  if (mesher.backend == Backend::kCuda)
    resolveBackend(mesher.backend);          // Fails before any reading.
  std::optional<tbb::global_control> limit;  // Reading and writing keep to --threads too.
  if (mesher.threads > 0) {
    limit.emplace(tbb::global_control::max_allowed_parallelism, mesher.threads);
  }
  Stopwatch stopwatch;
  const Input input(arguments.input.name, arguments.input.options);
  // A pattern is a sequence even while only one file matches it.
  const bool sequence =
      input.frames() > 1 || input.moves() ||
      (isPattern(arguments.input.name) && !std::filesystem::exists(arguments.input.name));
  const bool numbered = sequence && isPattern(arguments.output);
  if (arguments.ranged || (numbered && !arguments.one_frame)) return exportRange(arguments, input);
  const std::string output =
      numbered ? numberedPath(arguments.output, arguments.input.frame).string() : arguments.output;
  exportOne(arguments, input, output, stopwatch);
}

}  // namespace metamarch
