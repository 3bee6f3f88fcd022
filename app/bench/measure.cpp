#include "app/bench/measure.hpp"

#include <algorithm>

#include "app/bench/rig.hpp"
#include "app/bench/timing.hpp"
#include "base/parallel.hpp"

namespace metamarch::bench {
namespace {

std::unique_ptr<Rig> makeRig(const MesherOptions& options) {
#if METAMARCH_HAS_CUDA
  if (options.backend == Backend::kCuda) return makeCudaRig();
#endif
  return makeCpuRig(options.threads);
}

double bytesMoved(const Volume& volume, const MeshInfo& info) {
  return static_cast<double>(bytesOf(volume) + info.vertices * 2 * sizeof(Vec3f) +
                             info.triangles * sizeof(Triangle));
}

StageTimes medianStageTimes(MesherOptions options, Rig& rig, const Workload& workload) {
  options.time_stages = true;
  Mesher mesher(options);
  rig.mesh(mesher, workload.source, workload.options);
  std::vector<StageTimes> runs(5);
  for (StageTimes& run : runs) run = rig.mesh(mesher, workload.source, workload.options).stage_ms;

  StageTimes result;
  for (const auto stage : {&StageTimes::field, &StageTimes::classify, &StageTimes::scan,
                           &StageTimes::generate, &StageTimes::smooth}) {
    std::ranges::sort(runs, {}, stage);
    result.*stage = runs[runs.size() / 2].*stage;
  }
  return result;
}

}  // namespace

Bench::Bench(const MesherOptions& options, bool host_memory)
    : options_(options), host_memory_(host_memory) {
  const bool host_works = options.backend == Backend::kCpu || host_memory;
  options_.threads = host_works ? threadCount(options.threads) : 1;
}

Measurement Bench::measure(Workload workload) {
  const std::unique_ptr<Rig> rig = makeRig(options_);
  const auto* volume = std::get_if<Volume>(&workload.source);
  if (volume != nullptr && copy_bandwidth_ == 0) copy_bandwidth_ = rig->copyBandwidth();

  const std::size_t gpu_bytes_before = rig->gpuBytesInUse();
  if (!host_memory_) rig->place(workload.source);
  // The CPU's rig meshes into host memory, whatever the mesher.
  const std::unique_ptr<Rig> host_rig = makeCpuRig(options_.threads);
  Rig& output = host_memory_ ? *host_rig : *rig;
  Measurement result;
  {
    Mesher mesher(options_);
    const auto run = [&] { result.info = output.mesh(mesher, workload.source, workload.options); };
    run();
    result.median_ms = medianMilliseconds(run);
    result.gpu_bytes = std::max(rig->gpuBytesInUse(), gpu_bytes_before) - gpu_bytes_before;
  }
  result.info.stage_ms = medianStageTimes(options_, output, workload);
  if (volume != nullptr && !host_memory_)
    result.floor_ms = bytesMoved(*volume, result.info) / copy_bandwidth_;
  return result;
}

}  // namespace metamarch::bench
