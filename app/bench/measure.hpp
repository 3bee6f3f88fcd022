// Times workloads on one back end.
#pragma once

#include <optional>

#include "app/bench/cases.hpp"

namespace metamarch::bench {

struct Measurement {
  MeshInfo info;  ///< With median stage times, from runs of their own.
  double median_ms = 0;
  std::optional<double> floor_ms;  ///< For a volume: its bytes and the mesh's, at copy speed.
  std::size_t gpu_bytes = 0;       ///< Source, working memory and mesh, beyond the CUDA context.
};

class Bench {
 public:
  /// The back end must be kCuda or kCpu. The source and the mesh are in its own memory, unless
  /// `host_memory` is set.
  Bench(const MesherOptions& options, bool host_memory);

  /// Host threads at work.
  int threads() const { return options_.threads; }

  Measurement measure(Workload workload);

 private:
  MesherOptions options_;
  bool host_memory_;
  double copy_bandwidth_ = 0;  ///< Measured when it is first needed.
};

}  // namespace metamarch::bench
