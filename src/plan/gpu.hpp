// What the library asks of the CUDA back end. It is defined under cuda/, or, in a build without
// CUDA, in without_cuda.cpp.
#pragma once

#include <memory>

#include "plan/engine.hpp"

namespace metamarch {
struct GradientJob;
}

namespace metamarch::gpu {

/// The current device's name, or why it cannot be used. This starts CUDA.
BackendStatus status();

// The rest needs a status that is available.

std::unique_ptr<Engine> makeEngine(const MesherOptions& options);

/// Copies of valid sources in host memory, as toDevice gives them.
Volume copyToDevice(const Volume& volume, CUstream_st* stream);
Particles copyToDevice(const Particles& particles, CUstream_st* stream);

/// Queues the work of addGradient.
void addGradient(const GradientJob& job, CUstream_st* stream);

/// A mesh's arrays in device memory, with room for each of `channels`.
class MeshStore : public MeshOutput {
 public:
  Memory memory() const final { return Memory::kDevice; }

  /// Copies the mesh that `info` describes to those of the arrays that are not null, and waits.
  virtual void download(const MeshInfo& info, const MeshBuffers& host, CUstream_st* stream) = 0;

  Channels channels;
};

std::unique_ptr<MeshStore> makeMeshStore();

}  // namespace metamarch::gpu
