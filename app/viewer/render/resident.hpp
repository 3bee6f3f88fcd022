// Keeps the data on show in the GPU's memory, so that a new level, radius or cut copies nothing.
#pragma once

#include "app/viewer/model/mesh_job.hpp"

namespace metamarch::viewer {

class ResidentSource {
 public:
  /// Meshes the job with a CUDA mesher, from the copy if there is room for one.
  template <class Output>
  MeshInfo mesh(Mesher& mesher, const MeshJob& job, Output& output, const Progress& progress) {
    if (hold(job)) {
      try {
        return mesher.mesh(*job.shown(device_), job.options, output, {progress});
      } catch (const Error& error) {
        if (error.kind() != Error::Kind::kTooLarge) throw;
        giveUp();  // Without the copy, the mesh may fit.
      }
    }
    return mesher.mesh(*job.shown(job.source), job.options, output, {progress});
  }

 private:
  /// Returns whether `device_` is the job's source.
  bool hold(const MeshJob& job);
  void giveUp();

  std::shared_ptr<const Source> host_;
  std::shared_ptr<const Source> device_;
  bool too_large_ = false;
};

}  // namespace metamarch::viewer
