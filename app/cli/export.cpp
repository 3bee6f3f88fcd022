#include "app/cli/export.hpp"

#include <tbb/global_control.h>

#include <algorithm>
#include <iostream>

#include "app/cli/console.hpp"
#include "app/cli/export_sequence.hpp"
#include "app/cli/json.hpp"
#include "app/cli/usage_error.hpp"
#include "app/common/numbered_files.hpp"
#include "app/common/output_path.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"

namespace metamarch {
namespace {

Json membersOf(const std::string& output, const ExportResult& result) {
  return {{"output", output},
          {"vertices", result.vertices},
          {"triangles", result.triangles},
          {"area", result.measures.area},
          {"volume", result.measures.volume},
          {"closed", result.measures.closed}};
}

Mesher makeMesher(MesherOptions options) {
  options.backend = resolveBackend(options.backend);
  return Mesher(options);
}

ExportResult runJob(const ExportArguments& arguments, Mesher& mesher, const LoadedFrame& loaded,
                    const std::string& output) {
  ProgressBar bar;
  std::optional<InterruptGuard> guard;  // Before writing, Ctrl-C has nothing to tidy up.
  const auto progress = [&](std::string_view stage, double share) {
    if (stage == "Writing" && !guard) guard.emplace();
    bar.update(stage, share);
    return InterruptGuard::caught() == 0;
  };
  try {
    return exportMesh(mesher, loaded.source, loaded.options, output, arguments.options, progress);
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::kIo) throw;  // That names the output.
    throw Error(error.kind(), arguments.input.name + ": " + error.what());
  }
}

void printSummary(const std::string& output, const ExportResult& result) {
  const MeshMeasures& measures = result.measures;
  std::cout << printable(output) << ": " << showCount(result.vertices) << " vertices, "
            << showCount(result.triangles) << " triangles, area " << showNumber(measures.area)
            << (measures.closed ? ", volume " + showNumber(measures.volume) + ", closed"
                                : ", not closed");
  if (result.dropped_parts > 0) std::cout << ", parts dropped: " << showCount(result.dropped_parts);
  std::cout << '\n';
}

void exportOne(const ExportArguments& arguments, const Input& input, const std::string& output,
               Stopwatch& stopwatch) {
  checkOutputPath(output, input.paths());
  const LoadedFrame loaded = input.load(arguments.input.frame);
  const double read_ms = stopwatch.lap();
  printRemarks(loaded);
  if (input.frames() > 1 && !arguments.one_frame) {
    printNote("took frame 0 of " + std::to_string(input.frames()) +
              " (choose with --frame K, or write them all with --frames all)");
  }
  Mesher mesher = makeMesher(arguments.mesher);
  const ExportResult result = runJob(arguments, mesher, loaded, output);
  for (const std::string& warning : result.warnings) printWarning(warning);
  if (!arguments.json) return printSummary(output, result);

  const auto* particles = std::get_if<Particles>(&loaded.source);
  const auto* scene = std::get_if<Scene>(&loaded.source);
  const double level = scene != nullptr ? scene->threshold : Scene().threshold;
  const bool one_radius = particles != nullptr && particles->radii.empty();
  const bool sampled = scene != nullptr || particles != nullptr;
  Json members = {{"backend", backendName(mesher.backend())}};
  members.update(membersOf(output, result));
  members.update({{"bbox_min", result.measures.bounds.min},
                  {"bbox_max", result.measures.bounds.max},
                  {"iso", loaded.options.level.value_or(level)},
                  {"inside", insideName(loaded.options.inside)},
                  {"samples", sampled ? Json(loaded.options.samples) : Json()},
                  {"radius", one_radius ? Json(particles->radius) : Json()},
                  {"dropped_parts", result.dropped_parts},
                  {"read_ms", read_ms},
                  {"mesh_ms", result.mesh_ms},
                  {"check_ms", result.check_ms},
                  {"write_ms", result.write_ms}});
  printJson(members);
}

void exportRange(const ExportArguments& arguments, const Input& input) {
  std::vector<std::size_t> frames = arguments.range.select(input);
  std::vector<std::filesystem::path> outputs;
  outputs.reserve(frames.size());
  for (const std::size_t frame : frames) outputs.push_back(numberedPath(arguments.output, frame));
  checkOutputPaths(outputs, input.paths());
  // A file gets its name only when it is whole.
  const std::size_t skipped = std::erase_if(frames, [&](std::size_t frame) {
    return arguments.resume && std::filesystem::exists(numberedPath(arguments.output, frame));
  });
  if (arguments.options.size_mm) printWarning("--size-mm scales each frame by its own size");
  Mesher mesher = makeMesher(arguments.mesher);
  const std::vector<WrittenFrame> written =
      exportSequence(mesher, input, frames, arguments.output, arguments.options);

  ExportResult total;
  std::vector<Json> list;
  for (const auto& [frame, path, result] : written) {
    total.vertices += result.vertices;
    total.triangles += result.triangles;
    total.measures.area += result.measures.area;
    total.measures.volume += result.measures.volume;
    total.measures.closed = total.measures.closed && result.measures.closed;
    Json members = {{"frame", frame}};
    members.update(membersOf(path, result));
    list.push_back(members);
  }
  if (arguments.json) {
    Json members = {{"backend", backendName(mesher.backend())}};
    members.update(membersOf(arguments.output, total));
    members.update({{"written", written.size()}, {"skipped", skipped}, {"frames", list}});
    return printJson(members);
  }
  std::cout << printable(arguments.output) << ": frames written: " << showCount(written.size());
  if (arguments.resume) std::cout << ", already there: " << showCount(skipped);
  if (!written.empty()) std::cout << (total.measures.closed ? ", all closed" : ", not all closed");
  std::cout << '\n';
}

}  // namespace

void runExport(const ExportArguments& arguments) {
  try {
    meshFormatOf(arguments.output);
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
  if (arguments.one_frame && (arguments.range.given || arguments.resume)) {
    throw UsageError("--frame picks one frame, so it cannot go with --frames, --shard or --resume");
  }
  std::optional<tbb::global_control> limit;  // Reading and writing keep to --threads too.
  if (arguments.mesher.threads > 0) {
    limit.emplace(tbb::global_control::max_allowed_parallelism, arguments.mesher.threads);
  }
  Stopwatch stopwatch;
  const Input input(arguments.input.name, arguments.input.options);
  const bool numbered = isPattern(arguments.output) && (input.frames() > 1 || input.moves());
  if (arguments.range.given || arguments.resume || (numbered && !arguments.one_frame))
    return exportRange(arguments, input);
  const std::string output =
      numbered ? numberedPath(arguments.output, arguments.input.frame).string() : arguments.output;
  exportOne(arguments, input, output, stopwatch);
}

}  // namespace metamarch
