// Exporting many frames to numbered files. Reading, meshing and writing each have a thread.
#include <atomic>
#include <chrono>
#include <future>

#include "export/empty_surface.hpp"
#include "export/export_mesh.hpp"

namespace metamarch {
namespace {

class RangeExport {
 public:
  RangeExport(const Input& input, const std::filesystem::path& pattern, ExportOptions options,
              bool resume, ExportListener& listener, RangeResult& result)
      : input_(input),
        pattern_(pattern),
        options_(std::move(options)),
        listener_(listener),
        result_(result),
        part_files_(resume) {
    options_.inputs.insert(options_.inputs.end(), input.paths().begin(), input.paths().end());
  }

  void run(const std::vector<std::size_t>& frames) {
    total_ = frames.size();
    std::optional<Mesher> mesher;
    startLoading(frames[0]);
    for (std::size_t i = 0; i < frames.size(); ++i) {
      const LoadedFrame loaded = await(loading_);
      if (i + 1 < frames.size()) startLoading(frames[i + 1]);
      tell([&] { listener_.loaded(frames[i], loaded); });
      ExportOptions options = options_;
      if (options.units.empty()) options.units = loaded.units;
      ExportJob job(loaded.source, loaded.options, options, meshFormatOf(pattern_),
                    isPartPattern(pattern_));
      if (!mesher) {
        mesher =
            mesherFor(loaded.source, job.mesh_options, frames.size(), options_.mesher, listener_);
        result_.backend = mesher->backend();
      }
      Mesh& mesh = meshes_[i % 2];
      ExportResult begun =
          makeMesh(*mesher, loaded.source, job.mesh_options, mesh,
                   [&](double share) { report(static_cast<double>(i) + share / 2); });
      if (mesh.triangles.empty()) {
        Warning& why =
            begun.warnings.emplace_back(explainEmptySurface(loaded.source, loaded.options));
        why.text.insert(0, "frame " + std::to_string(frames[i]) + ": ");
      }
      finishWriting();
      startWriting(mesh, std::move(job.options),
                   {frames[i], numberedPath(pattern_, frames[i]), std::move(begun)});
    }
    finishWriting();
    report(static_cast<double>(frames.size()));
  }

 private:
  /// If the listener throws, the frame that is being written is given up too.
  template <class Call>
  void tell(const Call& call) {
    try {
      call();
    } catch (...) {
      cancelled_ = true;
      throw;
    }
  }

  void report(double done) {
    done_ = std::max(done_, done);
    tell([&] { listener_.framesDone(done_, total_); });
  }

  template <class Value>
  Value await(std::future<Value>& work) {
    while (work.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) report(done_);
    return work.get();
  }

  void startLoading(std::size_t frame) {
    loading_ = std::async(std::launch::async, [this, frame] { return input_.load(frame); });
  }

  void startWriting(Mesh& mesh, ExportOptions options, WrittenFrame frame) {
    writing_ = std::async(std::launch::async, [this, &mesh, options = std::move(options),
                                               frame = std::move(frame)]() mutable {
      const auto progress = [this](ExportStage) {
        return [this](double) {
          if (cancelled_) throw Cancelled();
        };
      };
      finishMesh(mesh, meshFormatOf(frame.path), options, progress, frame.result);
      const bool wrote = writeExport(mesh, frame.path, options, part_files_,
                                     progress(ExportStage::kWriting), frame.result);
      return wrote ? std::optional(frame) : std::nullopt;
    });
  }

  void finishWriting() {
    if (!writing_.valid()) return;
    if (const std::optional<WrittenFrame> frame = await(writing_)) {
      listener_.written(result_.written.emplace_back(*frame));
    } else {
      ++result_.skipped;
    }
  }

  const Input& input_;
  const std::filesystem::path& pattern_;
  ExportOptions options_;
  ExportListener& listener_;
  RangeResult& result_;
  PartFiles part_files_;
  std::size_t total_ = 0;
  double done_ = 0;
  std::atomic<bool> cancelled_ = false;
  std::array<Mesh, 2> meshes_;  ///< One is written while the other is made.
  // A future waits in its destructor, so if a frame fails, the one before it is still finished.
  std::future<std::optional<WrittenFrame>> writing_;
  std::future<LoadedFrame> loading_;
};

std::vector<std::size_t> framesOf(const Input& input, const FrameRange& range) {
  const auto refuse = [&](const std::string& cause) {
    throw Error(Error::Kind::kInvalidInput, cause, {{Parameter::kFrames, "0:99"}}).at(input.name());
  };
  constexpr std::size_t kMostFrames = std::size_t{1} << 24;
  if (range.step == 0 || range.shard >= range.shards ||
      std::max(range.step, range.shards) > kMostFrames) {
    refuse("a range needs a step of at least 1, and a shard below the number of shards");
  }
  if (input.moves() && !range.last) refuse("a moving scene has no last frame; give a range");
  const std::size_t last = range.last.value_or(std::max(range.first, input.frames() - 1));
  const std::size_t limit = input.moves() ? kMostFrames : input.frames() - 1;
  if (std::max(range.first, last) > limit) {
    throw Error(Error::Kind::kInvalidInput, "there is no frame " +
                                                std::to_string(std::max(range.first, last)) +
                                                "; the last is " + std::to_string(limit))
        .at(input.name());
  }
  std::vector<std::size_t> frames;
  for (std::size_t k = range.first + range.shard * range.step; k <= last;
       k += range.shards * range.step) {
    frames.push_back(k);
  }
  return frames;
}

}  // namespace

RangeResult exportFrames(const Input& input, const FrameRange& range,
                         const std::filesystem::path& pattern, const ExportOptions& options,
                         ExportListener* listener) {
  checkExportOptions(pattern, options);
  std::vector<std::size_t> frames = framesOf(input, range);
  std::vector<std::filesystem::path> outputs;
  outputs.reserve(frames.size());
  for (const std::size_t frame : frames) outputs.push_back(numberedPath(pattern, frame));
  checkOutputPaths(outputs, input.paths());

  RangeResult result;
  if (options.mesher.backend != Backend::kAuto) result.backend = options.mesher.backend;
  // A file gets its name only when it is whole.
  result.skipped = std::erase_if(frames, [&](std::size_t frame) {
    return range.resume && std::filesystem::exists(numberedPath(pattern, frame));
  });
  if (frames.empty()) return result;
  ExportListener nobody;
  RangeExport(input, pattern, options, range.resume, listener != nullptr ? *listener : nobody,
              result)
      .run(frames);
  return result;
}

}  // namespace metamarch
