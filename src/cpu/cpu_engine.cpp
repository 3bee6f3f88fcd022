// Runs the CPU's stages on oneTBB. Every task's place in the output is fixed by the scan, so the
// mesh does not depend on which thread did what.
#include "cpu/cpu_engine.hpp"

#include <hwy/targets.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <utility>

#include "base/host_memory.hpp"
#include "base/parallel.hpp"
#include "base/stopwatch.hpp"
#include "cloud/cloud.hpp"
#include "core/layout.hpp"
#include "cpu/cpu_processor.hpp"
#include "cpu/stages.hpp"
#include "plan/grid_fit.hpp"
#include "sheet/sheet.hpp"

namespace metamarch::cpu {
namespace {

// The shares of a long job that are done after binning and after classifying.
constexpr double kBinned = 0.02;
constexpr double kClassified = 0.6;

/// Where the last stage writes.
struct Destination {
  VertexArrays vertices;
  std::span<float* const> attributes;
  Triangle* triangles;  ///< Null to do without.
};

class CpuEngine final : public Engine, CpuProcessor {
 public:
  CpuEngine(int threads, bool time_stages) : CpuProcessor(threads), time_stages_(time_stages) {
    surface_.threads.resize(threads);
    for (int i = 0; i < threads; ++i) surface_.threads[i].index = i;
  }

  ParticleArrays adopt(const Particles& particles, CUstream_st*) override {
    requireHost(particles.memory);
    return ParticleArrays::of(particles);
  }

  ParticleExtent measure(const ParticleArrays& particles, CUstream_st*) override {
    ParticleExtent extent;
    pool().run([&] { extent = extentOf(particles); });
    return extent;
  }

  void run(const Job& planned, CUstream_st*, const Progress& whole, MeshOutput& output,
           MeshInfo& info) override {
    requireHost(output.memory());
    const auto [job, progress, preparing] = cloud_.prepare(planned, whole, time_stages_);
    if (job.isPlain()) {
      mesh(job, progress, info, [&] {
        const MeshBuffers out =
            reserveOutput(output, info.vertices, info.triangles, planned.channels);
        return Destination{VertexArrays::of(out), out.attributes, out.triangles};
      });
    } else {
      sheets_.run(job, progress, time_stages_, output, info);
    }
    info.stage_ms.field += preparing;
    info.working_bytes = workingBytes();
  }

 private:
  using Reserve = std::function<Destination()>;

  void findLevel(const Job& job, const Progress& progress, const sheet::ReserveLevel& reserve,
                 const std::function<void()>& use_seeds) override {
    if (job.cloud.kind != ParticleSurface::kBlobs) {
      cloud_.findLevel(job, progress, reserve);
      return use_seeds();
    }
    MeshInfo info;
    mesh(job, progress, info, [&] {
      std::size_t seeds = 0;
      for (const ThreadStorage& storage : surface_.threads) seeds += storage.bricks.size();
      const sheet::LevelArrays arrays = reserve(seeds, info.vertices);
      writeSeeds(job.setting.lattice, arrays);
      return Destination{arrays.vertices(), arrays.attributes, nullptr};
    });
    use_seeds();
  }

  PrunedTape prunedTape() const override { return tree_.tape(); }

  void writeSeeds(const Lattice& lattice, const sheet::LevelArrays& out) {
    sheet::Index first = 0;
    for (std::size_t i = 0; i < surface_.blocks.size(); ++i) {
      out.blocks[i] = {surface_.blocks[i].bricks, first};
      if (out.blocks[i].bricks != 0) first += countBits(out.blocks[i].bricks);
    }
    const auto write = [&](std::size_t i) {
      const Block& block = surface_.blocks[crossed_[i]];
      const Int3 block_at = lattice.blockAt(crossed_[i]);
      const Brick* brick = &surface_.brick(block, 0);
      sheet::Seed* seed = out.seeds + out.blocks[crossed_[i]].first;
      for (Bits rest = block.bricks; rest != 0; rest &= rest - 1) {
        *seed++ = {brick++->bits, brickAt(block_at, lowestBit(rest))};
      }
    };
    pool().run([&] { parallelFor(crossed_.size(), write); });
  }

  /// Calls `reserve` once `info` has the counts.
  void mesh(const Job& job, const Progress& progress, MeshInfo& info, const Reserve& reserve) {
    std::visit([&, this](const auto& source) { this->mesh(job, source, progress, info, reserve); },
               job.source);
  }

  template <class Source>
  void mesh(const Job& job, const Source& source, const Progress& progress, MeshInfo& info,
            const Reserve& reserve) {
    const Setting& setting = job.setting;
    Stopwatch watch;
    StageTimes times;
    decltype(prepare(setting, source, progress)) view;
    pool().run([&] { view = prepare(setting, source, partOf(progress, 0, kBinned)); });
    times.field = watch.lap();

    surface_.blocks.resize(setting.lattice.blockCount());
    for (ThreadStorage& storage : surface_.threads) {
      storage.bricks.clear();
      storage.elements.clear();
    }
    Meter classified(partOf(progress, kBinned, kClassified), surface_.blocks.size());
    pool().run([&] { classify(setting, view, classified); });
    times.classify = watch.lap();

    scanBlocks(info);
    if constexpr (std::is_same_v<Source, VolumeSource>) followMemory(setting.lattice, source);
    times.scan = watch.lap();

    // Outside the pool, so that the output's own loops are not held to its threads.
    const Destination out = reserve();
    Meter written(partOf(progress, kClassified, 1), crossed_.size() * (1 + out.attributes.size()));
    const auto write = [&](const VertexArrays& arrays) {
      parallelFor(crossed_.size(), [&](std::size_t i) {
        writeVertices(setting, view, surface_, crossed_[i], arrays, written);
        if (arrays.attribute == nullptr && out.triangles != nullptr) {
          writeTriangles(setting, surface_, crossed_[i], ownStorage(), out.triangles);
        }
        written.add(1);
      });
    };
    pool().run([&] {
      write(out.vertices);
      if constexpr (std::is_same_v<Source, ParticleSource>) {
        for (std::size_t i = 0; i < out.attributes.size(); ++i) {
          const ParticleAttribute& attribute = job.channels.attributes[i];
          makeBalls(source.carrying(attribute.values.data(), attribute.components));
          write(VertexArrays::forAttribute(out.attributes[i], attribute.components));
        }
      }
    });
    times.generate = watch.lap();
    if (time_stages_) info.stage_ms = times;
  }

  static VolumeSource prepare(const Setting&, const VolumeSource& volume, const Progress&) {
    requireHost(volume.memory);
    return volume;
  }

  template <class Element>
  AnyField prepare(const Setting& setting, const ElementSource<Element>& source,
                   const Progress& progress) {
    return visitFalloff<Element>(source.falloff, [&]<class Field>(Field) -> AnyField {
      if (Field::kBounded) bins_.fill(setting.lattice, source.elements, progress);
      return FieldView<Field>{source.elements, &bins_};
    });
  }

  AnyField prepare(const Setting& setting, const SolidSource& solids, const Progress& progress) {
    tree_.grow(setting, solids.steps, progress);
    return FieldView<SolidField>{solids.steps, tree_.tape().blocks};
  }

  AnyField prepare(const Setting& setting, const ParticleSource& particles,
                   const Progress& progress) {
    if (particles.arrays.count > balls_.capacity()) {
      requireHostMemory(particles.arrays.count * sizeof(Ball), "placing the particles",
                        "try fewer");
    }
    balls_.resize(particles.arrays.count);
    makeBalls(particles);
    return prepare(setting, ElementSource<Ball>{balls_, Falloff::kCubic}, progress);
  }

  void makeBalls(const ParticleSource& particles) {
    parallelRanges(balls_.size(), 4096, [&](std::size_t first, std::size_t end) {
      for (auto i = static_cast<std::uint32_t>(first); i < end; ++i) balls_[i] = particles.ball(i);
    });
  }

  ThreadStorage& ownStorage() { return surface_.threads[threadIndex()]; }

  void classify(const Setting& setting, const VolumeSource& volume, Meter& meter) {
    const Int3 blocks = AxisOrder::of(volume.strides).toMemory(setting.lattice.blocks);
    parallelFor(blocks.y * blocks.z, [&](std::size_t index) {
      const auto row = static_cast<int>(index);
      classifyVolumeRow(setting, volume, row % blocks.y, row / blocks.y, ownStorage(),
                        surface_.blocks.data());
      meter.add(blocks.x);
    });
  }

  void classify(const Setting& setting, const AnyField& field, Meter& meter) {
    parallelRanges(surface_.blocks.size(), 1, [&](std::size_t first, std::size_t end) {
      // Most blocks are empty, and too quick for all the threads to count each in one place.
      constexpr std::size_t kMostUncounted = 64;
      ThreadStorage& storage = ownStorage();
      std::size_t uncounted = 0;
      for (auto index = static_cast<std::uint32_t>(first); index < end; ++index) {
        const Block& block = surface_.blocks[index] =
            classifyFieldBlock(setting, field, index, storage, meter);
        if (++uncounted == kMostUncounted || block.bricks != 0)
          meter.add(std::exchange(uncounted, 0));
      }
      meter.add(uncounted);
    });
  }

  /// Has the blocks generated in the order that their samples are stored, so that a file larger
  /// than memory is paged in once more and not many times.
  void followMemory(const Lattice& lattice, const VolumeSource& volume) {
    const AxisOrder order = AxisOrder::of(volume.strides);
    if (order.isPlain()) return;
    const Int3 strides = order.denseStrides(lattice.blocks);
    std::ranges::sort(crossed_, {}, [&](std::uint32_t index) {
      return sampleOffset(strides, lattice.blockAt(index));
    });
  }

  /// There is one block for 21,952 cells, too few to be worth scanning in parallel.
  void scanBlocks(MeshInfo& info) {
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
    std::size_t bytes = bins_.bytes() + tree_.bytes() + bytesHeld(balls_) + bytesHeld(crossed_) +
                        bytesHeld(surface_.blocks) + sheets_.workingBytes() +
                        cloud_.workingBytes() + scratchBytes();
    for (const ThreadStorage& storage : surface_.threads) {
      bytes += bytesHeld(storage.bricks) + bytesHeld(storage.elements) + bytesHeld(storage.words) +
               bytesHeld(storage.vertex_indices) + bytesHeld(storage.items);
      for (const auto& list : storage.lists) bytes += bytesHeld(list);
    }
    return bytes;
  }

  bool time_stages_;
  std::vector<Ball> balls_;
  Bins bins_;
  SolidTree tree_;
  Surface surface_;
  std::vector<std::uint32_t> crossed_;  ///< The blocks with any of the surface.
  cloud::Cloud cloud_{*this};
  sheet::SheetMesher sheets_{*this};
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
