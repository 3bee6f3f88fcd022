// Runs the CPU's stages on oneTBB. Every task's place in the output is fixed by the scan, so the
// mesh does not depend on which thread did what.
#include "cpu/cpu_engine.hpp"

#include <hwy/targets.h>
#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>
#include <tbb/task_arena.h>

#include <chrono>
#include <fstream>
#include <string>
#include <utility>

#include "base/host_memory.hpp"
#include "base/parallel.hpp"
#include "cpu/stages.hpp"

namespace metamarch::cpu {
namespace {

using Range = tbb::blocked_range<std::uint32_t>;

void requireHost(Memory memory) {
  if (memory == Memory::kHost) return;
  throw Error(Error::Kind::kInvalidInput, "the CPU back end cannot use device memory");
}

class Stopwatch {
 public:
  /// Milliseconds since the last lap.
  double lap() {
    const Clock::time_point start = std::exchange(start_, Clock::now());
    return std::chrono::duration<double, std::milli>(start_ - start).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

class CpuEngine final : public Engine {
 public:
  CpuEngine(int threads, bool time_stages) : arena_(threads), time_stages_(time_stages) {
    surface_.threads.resize(threads);
    for (int i = 0; i < threads; ++i) surface_.threads[i].index = i;
  }

  ParticleArrays adopt(const Particles& particles) override {
    requireHost(particles.memory);
    return ParticleArrays::of(particles);
  }

  ParticleExtent measure(const ParticleArrays& particles) override {
    const auto add = [&](const Range& range, ParticleExtent extent) {
      for (std::uint32_t i = range.begin(); i != range.end(); ++i) {
        extent = extent.merged(particles.extent(i));
      }
      return extent;
    };
    const auto merge = [](const ParticleExtent& a, const ParticleExtent& b) { return a.merged(b); };
    return arena_.execute([&] {
      return tbb::parallel_reduce(Range(0, particles.count, kParticleGrain), ParticleExtent{}, add,
                                  merge);
    });
  }

  void run(const Job& job, MeshOutput& output, MeshInfo& info) override {
    requireHost(output.memory());
    std::visit([&, this](const auto& source) { this->mesh(job, source, output, info); },
               job.source);
    info.working_bytes = workingBytes();
  }

 private:
  static constexpr std::size_t kParticleGrain = 4096;

  template <class Source>
  void mesh(const Job& job, const Source& source, MeshOutput& output, MeshInfo& info) {
    const Setting& setting = job.setting;
    Stopwatch watch;
    StageTimes times;
    const auto view = arena_.execute([&] { return prepare(setting.lattice, source); });
    times.field = watch.lap();

    surface_.blocks.resize(setting.lattice.blockCount());
    for (ThreadStorage& storage : surface_.threads) {
      storage.bricks.clear();
      storage.elements.clear();
    }
    arena_.execute([&] { classify(setting, view); });
    times.classify = watch.lap();

    scan(info);
    times.scan = watch.lap();

    // Outside the arena, so that the output is called on the caller's thread.
    const MeshBuffers out = reserveOutput(output, info.vertices, info.triangles, job.colored);
    arena_.execute([&] {
      tbb::parallel_for(std::size_t{0}, crossed_.size(), [&](std::size_t i) {
        writeVertices(setting, view, surface_, crossed_[i], out);
        writeTriangles(setting, surface_, crossed_[i], out);
      });
    });
    times.generate = watch.lap();
    if (time_stages_) info.stage_ms = times;
  }

  static VolumeSource prepare(const Lattice&, const VolumeSource& volume) {
    requireHost(volume.memory);
    return volume;
  }

  template <class Element>
  AnyField prepare(const Lattice& lattice, const ElementSource<Element>& source) {
    return visitFalloff<Element>(source.falloff, [&]<class Field>(Field) -> AnyField {
      if (Field::kBounded) bins_.fill(lattice, source.elements);
      return FieldView<Field>{source.elements, &bins_};
    });
  }

  AnyField prepare(const Lattice& lattice, const ParticleSource& particles) {
    if (particles.arrays.count > balls_.capacity()) {
      requireHostMemory(particles.arrays.count * sizeof(Ball), "placing the particles",
                        "try fewer");
    }
    balls_.resize(particles.arrays.count);
    tbb::parallel_for(Range(0, particles.arrays.count, kParticleGrain), [&](const Range& range) {
      for (std::uint32_t i = range.begin(); i != range.end(); ++i) balls_[i] = particles.ball(i);
    });
    return prepare(lattice, ElementSource<Ball>{balls_, Falloff::kCubic});
  }

  ThreadStorage& ownStorage() {
    return surface_.threads[tbb::this_task_arena::current_thread_index()];
  }

  void classify(const Setting& setting, const VolumeSource& volume) {
    const Int3 blocks = setting.lattice.blocks;
    tbb::parallel_for(0, blocks.y * blocks.z, [&](int row) {
      classifyVolumeRow(setting, volume, row % blocks.y, row / blocks.y, ownStorage(),
                        &surface_.blocks[row * blocks.x]);
    });
  }

  void classify(const Setting& setting, const AnyField& field) {
    tbb::parallel_for(Range(0, setting.lattice.blockCount()), [&](const Range& range) {
      ThreadStorage& storage = ownStorage();
      for (std::uint32_t block = range.begin(); block != range.end(); ++block) {
        surface_.blocks[block] = classifyFieldBlock(setting, field, block, storage);
      }
    });
  }

  /// There is one block for 21,952 cells, too few to be worth scanning in parallel.
  void scan(MeshInfo& info) {
    crossed_.clear();
    for (std::uint32_t index = 0; index < surface_.blocks.size(); ++index) {
      Block& block = surface_.blocks[index];
      if (block.bricks == 0) continue;
      crossed_.push_back(index);
      info.vertices += std::exchange(block.vertices, info.vertices);
      info.triangles += std::exchange(block.triangles, info.triangles);
    }
  }

  std::size_t workingBytes() const {
    std::size_t bytes =
        bins_.bytes() + bytesHeld(balls_) + bytesHeld(crossed_) + bytesHeld(surface_.blocks);
    for (const ThreadStorage& storage : surface_.threads) {
      bytes += bytesHeld(storage.bricks) + bytesHeld(storage.elements) + bytesHeld(storage.words);
      for (const auto& list : storage.lists) bytes += bytesHeld(list);
    }
    return bytes;
  }

  tbb::task_arena arena_;
  bool time_stages_;
  std::vector<Ball> balls_;
  Bins bins_;
  Surface surface_;
  std::vector<std::uint32_t> crossed_;  ///< The blocks with any of the surface.
};

std::string processorName() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "CPU";
}

}  // namespace

BackendStatus status() {
  // Highway gives better instruction sets lower bits.
  const std::int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
  return {true, processorName() + ", " + std::to_string(threadCount(0)) + " cores, " +
                    hwy::TargetName(targets & -targets)};
}

std::unique_ptr<Engine> makeEngine(const MesherOptions& options) {
  return std::make_unique<CpuEngine>(threadCount(options.threads), options.time_stages);
}

}  // namespace metamarch::cpu
