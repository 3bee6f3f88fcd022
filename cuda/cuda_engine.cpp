// Queues the CUDA stages and waits once, at the end. Sizes are never read back on the way: kernels
// work within the room they have, and a run that needed more is repeated with more.
#include "cuda/cuda_engine.hpp"

#include <algorithm>
#include <optional>

#include "cuda/bins.hpp"
#include "cuda/device_mesh.hpp"
#include "cuda/particles.hpp"
#include "cuda/stages.hpp"

namespace metamarch::gpu {
namespace {

/// Enough for a typical scene at 512 samples, in 6 MB.
constexpr std::size_t kFirstSlots = 65536;

/// Binning costs a wait and a sort. Without it, every brick tests every element.
bool isWorthBinning(std::uint32_t elements, const Lattice& lattice) {
  return elements > 96 &&
         std::uint64_t{elements} * std::max(lattice.blockCount(), 2048U) > 1U << 22;
}

/// Events between the stages, if they are timed.
class StageClock {
 public:
  enum Mark { kStart, kSurveyed, kClassified, kScanned, kGenerating, kGenerated, kMarks };

  explicit StageClock(const MesherOptions& options) : stream_(options.stream) {
    if (options.time_stages) events_.emplace();
  }

  void mark(Mark mark) {
    if (events_) (*events_)[mark].record(stream_);
  }

  StageTimes times() const {
    if (!events_) return {};
    const auto before = [&events = *events_](Mark end) {
      return events[end].millisecondsSince(events[end - 1]);
    };
    return {before(kSurveyed), before(kClassified), before(kScanned), before(kGenerated)};
  }

 private:
  cudaStream_t stream_;
  std::optional<std::array<Event, kMarks>> events_;
};

class CudaEngine final : public Engine {
 public:
  explicit CudaEngine(const MesherOptions& options)
      : stream_(options.stream), clock_(options), staging_(options.stream, options.threads) {
    check(cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, device_),
          "query the device");
  }

  ParticleArrays adopt(const Particles& particles) override {
    const DeviceScope scope(device_);
    ParticleArrays arrays = ParticleArrays::of(particles);
    if (particles.memory == Memory::kDevice) return arrays;
    arrays.positions = staging_.upload(arrays.positions, arrays.count, source_);
    arrays.radii = staging_.upload(arrays.radii, arrays.count, radii_);
    arrays.colors = staging_.upload(arrays.colors, arrays.count, colors_);
    return arrays;
  }

  ParticleExtent measure(const ParticleArrays& particles) override {
    const DeviceScope scope(device_);
    return measureParticles(particles, extents_, stream_);
  }

  void run(const Job& job, MeshOutput& output, MeshInfo& info) override {
    const DeviceScope scope(device_);
    const bool on_device = output.memory() == Memory::kDevice;
    MeshOutput& target = on_device ? output : staged_;
    std::visit([&, this](const auto& source) { this->mesh(job, source, target); }, job.source);

    info.vertices = report_->total.vertices;
    info.triangles = report_->total.triangles;
    info.stage_ms = clock_.times();
    info.working_bytes = elements_.bytes() + bits_.bytes() + bins_.bytes() + extents_.bytes() +
                         blocks_.bytes() + bricks_.bytes() + groups_.bytes();
    if (on_device) return;
    staged_.copyTo(reserveOutput(output, info.vertices, info.triangles, job.colored), info,
                   staging_);
  }

 private:
  template <class Source>
  void mesh(const Job& job, const Source& source, MeshOutput& output) {
    MeshBuffers out = reserveOutput(output, 0, 0, job.colored);
    Run run{job.setting, surfaceFor(job.setting.lattice, kFirstSlots), stream_, multiprocessors_};
    clock_.mark(StageClock::kStart);
    const auto view = prepare(run, source);
    count(run, view);
    generateAndWait(run, view, out);

    if (report_->slots > run.surface.capacity) {
      run.surface = surfaceFor(job.setting.lattice, report_->slots);
      count(run, view);
      generateAndWait(run, view, out);
    }
    const auto [vertices, triangles] = report_->total;
    checkVertexCount(vertices);
    if (vertices > out.vertex_capacity || triangles > out.triangle_capacity) {
      generateAndWait(run, view, reserveOutput(output, vertices, triangles, job.colored));
    }
  }

  template <class View>
  void count(const Run& run, const View& view) {
    check(cudaMemsetAsync(run.surface.counters, 0, sizeof(Counters), stream_), "start a run");
    survey(run, view);
    clock_.mark(StageClock::kSurveyed);
    classify(run, view);
    clock_.mark(StageClock::kClassified);
    scan(run, report_.get());
    clock_.mark(StageClock::kScanned);
  }

  template <class View>
  void generateAndWait(const Run& run, const View& view, const MeshBuffers& out) {
    clock_.mark(StageClock::kGenerating);
    generate(run, view, out);
    clock_.mark(StageClock::kGenerated);
    check(cudaStreamSynchronize(stream_), "run the mesher");
  }

  Surface surfaceFor(const Lattice& lattice, std::size_t slots) {
    const std::size_t blocks = lattice.blockCount();
    const std::size_t most = blocks * kBricksInBlock;
    return {blocks_.reserve<Block>(blocks), bricks_.reserve<Brick>(std::min(slots, most)),
            groups_.reserve<Counts<std::uint64_t>>(blocks / kGroupBlocks + 1),
            counters_.reserve<Counters>(1),
            static_cast<std::uint32_t>(std::min(bricks_.bytes() / sizeof(Brick), most))};
  }

  VolumeView prepare(const Run& run, const VolumeSource& volume) {
    const Int3 dims = run.setting.lattice.dims;
    VolumeView view{volume.data, volume.type, BitGrid::of(dims)};
    if (volume.memory == Memory::kHost) {
      view.data = staging_.upload(static_cast<const char*>(volume.data),
                                  sizeOf(volume.type) * dims.x * dims.y * dims.z, source_);
    }
    view.bits.words = bits_.reserve<std::uint32_t>(view.bits.index(0, 0, dims.z));
    return view;
  }

  template <class Element>
  AnyField prepare(const Run& run, const ElementSource<Element>& source) {
    const auto count = static_cast<std::uint32_t>(source.elements.size());
    return fieldOf(run, staging_.upload(source.elements.data(), count, elements_), count,
                   source.falloff);
  }

  AnyField prepare(const Run& run, const ParticleSource& particles) {
    Ball* balls = elements_.reserve<Ball>(particles.arrays.count);
    makeBalls(particles, balls, stream_);
    return fieldOf<Ball>(run, balls, particles.arrays.count, Falloff::kCubic);
  }

  template <class Element>
  AnyField fieldOf(const Run& run, const Element* elements, std::uint32_t count, Falloff falloff) {
    const Lattice& lattice = run.setting.lattice;
    return visitFalloff<Element>(falloff, [&]<class Field>(Field) -> AnyField {
      const bool binned = Field::kBounded && isWorthBinning(count, lattice);
      return FieldView<Field>{elements, count,
                              binned ? bins_.fill(lattice, elements, count, stream_) : BinLists{}};
    });
  }

  int device_ = currentDevice();
  int multiprocessors_ = 0;
  cudaStream_t stream_;
  StageClock clock_;
  Staging staging_;
  Pinned<Counters> report_ = makePinned<Counters>();

  // Copies of a source or for an output in host memory.
  DeviceBuffer source_;
  DeviceBuffer radii_;
  DeviceBuffer colors_;
  DeviceMesh staged_;

  DeviceBuffer extents_;
  DeviceBuffer elements_;
  Bins bins_;
  DeviceBuffer bits_;
  DeviceBuffer blocks_;
  DeviceBuffer bricks_;
  DeviceBuffer groups_;
  DeviceBuffer counters_;
};

}  // namespace

std::unique_ptr<Engine> makeEngine(const MesherOptions& options) {
  return std::make_unique<CudaEngine>(options);
}

}  // namespace metamarch::gpu
