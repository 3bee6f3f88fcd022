// Lets CUDA write a mesh straight into OpenGL's buffers.
#pragma once

#include <memory>

#include "app/viewer/render/gpu_mesh.hpp"
#include "app/viewer/render/resident.hpp"

namespace metamarch::viewer {

/// CUDA works, but cannot share buffers with this OpenGL context.
class InteropError : public Error {
 public:
  explicit InteropError(const std::string& reason) : Error(Kind::kDevice, reason) {}
};

/// A CUDA mesher whose output is a GpuMesh. No mesh data passes through the host. It keeps the
/// buffers registered with CUDA, so nothing else may resize them while it lives.
class InteropMesher {
 public:
  /// Throws InteropError, and leaves no CUDA error pending.
  explicit InteropMesher(GpuMesh& target);
  ~InteropMesher();

  /// Throws InteropError, or what Mesher::mesh throws.
  void mesh(ResidentSource& source, const MeshJob& job, const Progress& progress);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace metamarch::viewer
