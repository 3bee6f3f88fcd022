// What a benchmark needs of a back end's memory.
#pragma once

#include <memory>

#include "metamarch/mesher.hpp"

namespace metamarch::bench {

class Rig {
 public:
  virtual ~Rig() = default;

  /// Moves a volume's or particles' arrays to the back end's memory.
  virtual void place(Source& source) = 0;

  /// Meshes into the back end's memory.
  virtual MeshInfo mesh(Mesher& mesher, const Source& source, const MeshOptions& options) = 0;

  /// Bytes read plus bytes written in a millisecond, by a large copy.
  virtual double copyBandwidth() = 0;

  /// The GPU memory in use, as the driver counts it. 0 for the CPU.
  virtual std::size_t gpuBytesInUse() = 0;
};

inline std::size_t bytesOf(const Volume& volume) {
  return sizeOf(volume.type) * volume.dims[0] * volume.dims[1] * volume.dims[2];
}

/// Far more than any cache holds.
inline constexpr std::size_t kCopyBytes = std::size_t{512} << 20;

std::unique_ptr<Rig> makeCpuRig(int threads);
std::unique_ptr<Rig> makeCudaRig();

}  // namespace metamarch::bench
