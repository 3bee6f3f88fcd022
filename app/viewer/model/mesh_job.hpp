// What to mesh, and by which way.
#pragma once

#include <functional>
#include <memory>
#include <tuple>

#include "metamarch/mesher.hpp"

namespace metamarch::viewer {

struct MeshJob {
  std::shared_ptr<const Source> source;  ///< Never changed, so the same pointer is the same source.
  MeshOptions options;

  bool operator==(const MeshJob& other) const {
    const auto members = [](const MeshJob& job) {
      const MeshOptions& o = job.options;
      return std::tie(job.source, o.samples, o.level, o.inside, o.open, o.time);
    };
    return members(*this) == members(other);
  }
};

/// The job for any time, in seconds. It may read a file, so call it off the interface thread.
using Animation = std::function<MeshJob(double)>;

struct MeshRoute {
  Backend backend = Backend::kCpu;  ///< kCuda or kCpu.
  int threads = 0;
  bool force_copy = false;  ///< Takes CUDA's meshes through the host even if interop would work.
  bool operator==(const MeshRoute&) const = default;
};

}  // namespace metamarch::viewer
