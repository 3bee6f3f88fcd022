// metamarch export: writes a mesh, or one for each of a range of frames.
#include <tbb/global_control.h>

#include <algorithm>
#include <iostream>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/cli/export_sequence.hpp"
#include "app/cli/frame_range.hpp"
#include "app/cli/json.hpp"
#include "app/cli/shared_options.hpp"
#include "app/common/numbered_files.hpp"
#include "app/common/output_path.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"

namespace metamarch {
namespace {

Json::Members membersOf(const std::string& output, const ExportResult& result) {
  return {{"output", output},
          {"vertices", result.vertices},
          {"triangles", result.triangles},
          {"area", result.measures.area},
          {"volume", result.measures.volume},
          {"closed", result.measures.closed}};
}

void append(Json::Members& members, const Json::Members& more) {
  members.insert(members.end(), more.begin(), more.end());
}

class ExportCommand : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<Option> input = inputOptions(input_, true);
    Option& frame = *std::ranges::find(input, "--frame", &Option::names);
    frame.set = [this, set = frame.set](const std::string& text) {
      set(text);
      one_frame_ = true;
    };
    return joinOptions({
        {required(textOption("-o,--output", "FILE", "A .ply, .stl, .obj or .glb file", output_))},
        input,
        {numberOption("--size-mm", "MM", "Scale the longest side to this many millimetres",
                      export_.size_mm, 1e-6, 1e9),
         numberOption("--simplify", "SHARE", "Keep about this share of the triangles, like 0.1",
                      export_.simplify, 1e-9, 1),
         numberOption("--drop-small", "SHARE",
                      "Drop parts with less than this share of the largest one's volume",
                      export_.drop_small, 0, 1),
         flagOption("--drop-inner", "Drop inner shells, so that cavities are filled",
                    export_.drop_inner),
         flagOption("--z-up", "Turn the mesh so that y becomes z, which is up in a slicer",
                    export_.z_up)},
        range_.options(),
        {flagOption("--resume", "Skip the frames whose files exist", resume_)},
        backendOptions(mesher_),
        {jsonOption(json_)},
    });
  }

  void run() override {
    try {
      meshFormatOf(output_);
    } catch (const Error& error) {
      throw UsageError(error.what());
    }
    if (one_frame_ && (range_.given || resume_)) {
      throw UsageError(
          "--frame picks one frame, so it cannot go with --frames, --shard or --resume");
    }
    std::optional<tbb::global_control> limit;  // Reading and writing keep to --threads too.
    if (mesher_.threads > 0) {
      limit.emplace(tbb::global_control::max_allowed_parallelism, mesher_.threads);
    }
    Stopwatch stopwatch;
    const Input input(input_.name, input_.options);
    const bool numbered = isPattern(output_) && (input.frames() > 1 || input.moves());
    if (range_.given || resume_ || (numbered && !one_frame_)) return exportRange(input);
    if (numbered) output_ = numberedPath(output_, input_.frame);
    exportOne(input, stopwatch);
  }

 private:
  Mesher makeMesher() {
    mesher_.backend = resolveBackend(mesher_.backend);
    return Mesher(mesher_);
  }

  void exportOne(const Input& input, Stopwatch& stopwatch) {
    checkOutputPath(output_, input.paths());
    const LoadedFrame loaded = input.load(input_.frame);
    const double read_ms = stopwatch.lap();
    printRemarks(loaded);
    if (input.frames() > 1 && !one_frame_) {
      printNote("took frame 0 of " + std::to_string(input.frames()) +
                " (choose with --frame K, or write them all with --frames all)");
    }
    const ExportResult result = runJob(loaded);
    for (const std::string& warning : result.warnings) printWarning(warning);
    if (!json_) return printSummary(result);

    const auto* particles = std::get_if<Particles>(&loaded.source);
    const auto* scene = std::get_if<Scene>(&loaded.source);
    const double level = scene != nullptr ? scene->threshold : Scene().threshold;
    const bool one_radius = particles != nullptr && particles->radii.empty();
    const bool sampled = scene != nullptr || particles != nullptr;
    Json::Members members = {{"backend", backendName(mesher_.backend)}};
    append(members, membersOf(output_, result));
    append(members, {{"bbox_min", result.measures.bounds.min},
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

  ExportResult runJob(const LoadedFrame& loaded) {
    Mesher mesher = makeMesher();
    ProgressBar bar;
    std::optional<InterruptGuard> guard;  // Before writing, Ctrl-C has nothing to tidy up.
    const auto progress = [&](std::string_view stage, double share) {
      if (stage == "Writing" && !guard) guard.emplace();
      bar.update(stage, share);
      return InterruptGuard::caught() == 0;
    };
    try {
      return exportMesh(mesher, loaded.source, loaded.options, output_, export_, progress);
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::kIo) throw;  // That names the output.
      throw Error(error.kind(), input_.name + ": " + error.what());
    }
  }

  void printSummary(const ExportResult& result) const {
    const MeshMeasures& measures = result.measures;
    std::cout << printable(output_) << ": " << showCount(result.vertices) << " vertices, "
              << showCount(result.triangles) << " triangles, area " << showNumber(measures.area)
              << (measures.closed ? ", volume " + showNumber(measures.volume) + ", closed"
                                  : ", not closed");
    if (result.dropped_parts > 0)
      std::cout << ", parts dropped: " << showCount(result.dropped_parts);
    std::cout << '\n';
  }

  void exportRange(const Input& input) {
    std::vector<std::size_t> frames = range_.select(input);
    std::vector<std::filesystem::path> outputs;
    outputs.reserve(frames.size());
    for (const std::size_t frame : frames) outputs.push_back(numberedPath(output_, frame));
    checkOutputPaths(outputs, input.paths());
    // A file gets its name only when it is whole.
    const std::size_t skipped = std::erase_if(frames, [&](std::size_t frame) {
      return resume_ && std::filesystem::exists(numberedPath(output_, frame));
    });
    if (export_.size_mm) printWarning("--size-mm scales each frame by its own size");
    Mesher mesher = makeMesher();
    const std::vector<WrittenFrame> written =
        exportSequence(mesher, input, frames, output_, export_);

    ExportResult total;
    std::vector<Json> list;
    for (const auto& [frame, path, result] : written) {
      total.vertices += result.vertices;
      total.triangles += result.triangles;
      total.measures.area += result.measures.area;
      total.measures.volume += result.measures.volume;
      total.measures.closed = total.measures.closed && result.measures.closed;
      Json::Members members = {{"frame", frame}};
      append(members, membersOf(path, result));
      list.push_back(Json::object(members));
    }
    if (json_) {
      Json::Members members = {{"backend", backendName(mesher_.backend)}};
      append(members, membersOf(output_, total));
      append(members, {{"written", written.size()}, {"skipped", skipped}, {"frames", list}});
      return printJson(members);
    }
    std::cout << printable(output_) << ": frames written: " << showCount(written.size());
    if (resume_) std::cout << ", already there: " << showCount(skipped);
    if (!written.empty())
      std::cout << (total.measures.closed ? ", all closed" : ", not all closed");
    std::cout << '\n';
  }

  InputArguments input_;
  std::string output_;
  ExportOptions export_;
  FrameRange range_;
  MesherOptions mesher_;
  bool one_frame_ = false;
  bool resume_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> makeExportCommand() {
  return std::make_unique<ExportCommand>();
}

}  // namespace metamarch
