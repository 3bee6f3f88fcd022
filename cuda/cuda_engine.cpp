// Queues the CUDA stages and waits once, at the end. Sizes are never read back on the way: kernels
// work within the room they have, and a run that needed more is repeated with more.
#include <algorithm>
#include <optional>
#include <utility>

#include "cloud/cloud.hpp"
#include "cuda/device_memory.hpp"
#include "cuda/field_pipeline.hpp"
#include "cuda/gpu_processor.hpp"
#include "cuda/particles.hpp"
#include "cuda/volume_pipeline.hpp"
#include "sheet/sheet.hpp"

namespace metamarch::gpu {
namespace {

/// Enough for a typical scene at 512 samples, in 6 MB.
constexpr std::size_t kFirstSlots = 65536;

/// Events between the stages, if they are timed.
class StageClock {
 public:
  enum Mark { kStart, kSurveyed, kClassified, kScanned, kGenerating, kGenerated, kMarks };

  explicit StageClock(bool timed) {
    if (timed) events_.emplace();
  }

  void mark(Mark mark, const Run& run) {
    if (events_) (*events_)[mark].record(run.stream);
  }

  StageTimes times() const {
    if (!events_) return {};
    const auto before = [&events = *events_](Mark end) {
      return events[end].millisecondsSince(events[end - 1]);
    };
    return {before(kSurveyed), before(kClassified), before(kScanned), before(kGenerated)};
  }

 private:
  std::optional<std::array<Event, kMarks>> events_;
};

class CudaEngine final : public Engine, GpuProcessor {
 public:
  explicit CudaEngine(const MesherOptions& options)
      : time_stages_(options.time_stages), clock_(options.time_stages), staged_(options.threads) {}

  ParticleArrays adopt(const Particles& particles, cudaStream_t stream) override {
    const DeviceScope scope(device_);
    ParticleArrays arrays = ParticleArrays::of(particles);
    if (particles.memory == Memory::kDevice) return arrays;
    Staging& staging = staged_.staging();
    arrays.positions = staging.upload(arrays.positions, arrays.count, positions_, stream);
    arrays.radii = staging.upload(arrays.radii, arrays.count, radii_, stream);
    arrays.colors = staging.upload(arrays.colors, arrays.count, colors_, stream);
    return arrays;
  }

  ParticleExtent measure(const ParticleArrays& particles, cudaStream_t stream) override {
    const DeviceScope scope(device_);
    setStream(stream);
    return measureParticles(particles, extents_, queue());
  }

  void run(const Job& planned, cudaStream_t stream, const Progress& whole, MeshOutput& output,
           MeshInfo& info) override {
    const DeviceScope scope(device_);
    const bool on_device = output.memory() == Memory::kDevice;
    staged_.channels = planned.channels;
    setStream(stream);
    try {
      MeshOutput& target = on_device ? output : staged_;
      const auto [job, progress, preparing] = cloud_.prepare(planned, whole, time_stages_);
      if (job.isPlain()) {
        mesh(job, progress, target, info);
      } else {
        sheets_.run(job, progress, time_stages_, target, info);
      }
      info.stage_ms.field += preparing;
    } catch (...) {
      // The caller may now free what the queued work uses.
      for (cudaStream_t used : {stream, side_.get()}) {
        if (cudaStreamSynchronize(used) != cudaSuccess) cudaGetLastError();
      }
      throw;
    }
    info.working_bytes = volume_.workingBytes() + field_.workingBytes() + extents_.bytes() +
                         blocks_.bytes() + bricks_.bytes() + groups_.bytes() +
                         sheets_.workingBytes() + cloud_.workingBytes() + scratchBytes();
    if (on_device) return;
    staged_.download(info, reserveOutput(output, info.vertices, info.triangles, planned.channels),
                     stream);
  }

 private:
  void mesh(const Job& job, const Progress& progress, MeshOutput& output, MeshInfo& info) {
    MeshBuffers out;
    bool asked = false;
    Run run = start(job);
    Pipeline& pipeline = begin(run, job, progress);
    // A quick job generates before it is known to fit, which saves a wait whenever it does.
    untilSlotsSuffice(run, [&] {
      count(run, pipeline, false);
      // Only now, so that the GPU is busy while the output finds its memory.
      if (!std::exchange(asked, true)) out = reserveOutput(output, 0, 0, job.channels);
      if (!pipeline.isLong()) generate(run, pipeline, out);
    });
    const auto [vertices, triangles] = report_->total;
    checkVertexCount(vertices);
    const bool fits = vertices <= out.vertex_capacity && triangles <= out.triangle_capacity;
    if (!fits || pipeline.isLong()) {
      generate(run, pipeline,
               fits ? out : reserveOutput(output, vertices, triangles, job.channels));
      wait(run.stream, "run the mesher");
    }
    info.vertices = vertices;
    info.triangles = triangles;
    info.stage_ms = clock_.times();
  }

  void findLevel(const Job& job, const Progress& progress, const sheet::ReserveLevel& reserve,
                 const std::function<void()>& use_seeds) override {
    if (job.cloud.kind != ParticleSurface::kBlobs) {
      cloud_.findLevel(job, progress, reserve);
      return use_seeds();
    }
    Run run = start(job);
    Pipeline& pipeline = begin(run, job, progress);
    untilSlotsSuffice(run, [&] { count(run, pipeline, true); });
    const sheet::LevelArrays out = reserve(report_->total.triangles, report_->total.vertices);

    // The seeds' small kernels would leave most of the GPU idle, so they run beside this large one.
    // Its warps stay until the end, so it leaves 3/8 of their room free. For solids that would cost
    // more than it gains, and a long job has ended before the small kernels start.
    Run large = run;
    if (!std::holds_alternative<SolidSource>(job.source) && !pipeline.isLong())
      large.multiprocessors -= run.multiprocessors * 3 / 8;
    pipeline.generate(large, {out.vertices(), nullptr, report_->total}, out.attributes);
    Run aside = run;
    aside.stream = side_.get();
    setStream(aside.stream);
    writeSeeds(aside, out.seeds, out.blocks);
    use_seeds();
    setStream(run.stream);
    seeds_used_.record(aside.stream);
    seeds_used_.holdUp(run.stream);
  }

  PrunedTape prunedTape() const override { return field_.prunedTape(); }

  VolumeSource resident(const VolumeSource& volume, Int3 dims) override {
    return volume_.whole(volume, dims, queue().stream);
  }

  Run start(const Job& job) {
    const Run run{queue(), job.setting, surfaceFor(job.setting.lattice, kFirstSlots)};
    clock_.mark(StageClock::kStart, run);
    return run;
  }

  template <class Stages>
  void untilSlotsSuffice(Run& run, const Stages& stages) {
    while (true) {
      stages();
      wait(run.stream, "run the mesher");
      if (report_->slots <= run.surface.capacity) return;
      run.surface = surfaceFor(run.setting.lattice, report_->slots);
    }
  }

  Pipeline& begin(const Run& run, const Job& job, const Progress& progress) {
    if (const auto* volume = std::get_if<VolumeSource>(&job.source)) {
      volume_.begin(run, *volume, progress);
      return volume_;
    }
    field_.begin(run, job, progress);
    return field_;
  }

  void count(const Run& run, Pipeline& pipeline, bool rank) {
    if (!std::exchange(counters_are_zero_, false)) {
      check(cudaMemsetAsync(run.surface.counters, 0, sizeof(Counters), run.stream), "start a run");
    }
    pipeline.survey(run);
    clock_.mark(StageClock::kSurveyed, run);
    pipeline.classify(run);
    clock_.mark(StageClock::kClassified, run);
    gpu::scan(run, rank, report_.get());
    counters_are_zero_ = true;
    clock_.mark(StageClock::kScanned, run);
  }

  void generate(const Run& run, Pipeline& pipeline, const MeshBuffers& out) {
    clock_.mark(StageClock::kGenerating, run);
    pipeline.generate(run, Output::of(out), out.attributes);
    clock_.mark(StageClock::kGenerated, run);
  }

  Surface surfaceFor(const Lattice& lattice, std::size_t slots) {
    const std::size_t blocks = lattice.blockCount();
    const std::size_t most = blocks * kBricksInBlock;
    Counters* counters = counters_.reserve<Counters>(2);
    return {blocks_.reserve<Block>(blocks),
            bricks_.reserve<Brick>(std::min(slots, most)),
            groups_.reserve<Counts<std::uint64_t>>(blocks / kGroupBlocks + 1),
            counters,
            counters + 1,
            static_cast<std::uint32_t>(std::min(bricks_.bytes() / sizeof(Brick), most))};
  }

  int device_ = currentDevice();
  bool time_stages_;
  StageClock clock_;
  Stream side_ = makeUrgentStream();
  Event seeds_used_;
  Pinned<Counters> report_ = makePinned<Counters>();

  // Copies for an output in host memory, and of particles there.
  DeviceArrays staged_;
  DeviceBuffer positions_;
  DeviceBuffer radii_;
  DeviceBuffer colors_;

  VolumePipeline volume_{staged_.staging()};
  FieldPipeline field_{staged_.staging()};
  DeviceBuffer extents_;
  DeviceBuffer blocks_;
  DeviceBuffer bricks_;
  DeviceBuffer groups_;
  DeviceBuffer counters_;
  bool counters_are_zero_ = false;
  cloud::Cloud cloud_{*this};
  sheet::SheetMesher sheets_{*this};
};

}  // namespace

std::unique_ptr<Engine> makeEngine(const MesherOptions& options) {
  return std::make_unique<CudaEngine>(options);
}

}  // namespace metamarch::gpu
