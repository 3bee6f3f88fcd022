// What to mesh, and by which way.
#pragma once

#include <functional>
#include <memory>

#include "app/viewer/model/cut.hpp"

namespace metamarch::viewer {

struct MeshJob {
  std::shared_ptr<const Source> source;  ///< Never changed, so the same pointer is the same source.
  MeshOptions options;
  Cut cut{};
  bool fleeting = false;  ///< A frame of a sequence, which is likely to be meshed only once.
  bool operator==(const MeshJob&) const = default;

  /// What to mesh, given `source` or a copy of it.
  std::shared_ptr<const Source> shown(const std::shared_ptr<const Source>& whole) const {
    return cut == Cut{} ? whole : std::make_shared<const Source>(applyCut(*whole, cut));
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
