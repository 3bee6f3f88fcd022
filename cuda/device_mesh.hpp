// A mesh in device memory, for callers who want theirs on the host.
#pragma once

#include "cuda/staging.hpp"
#include "metamarch/mesher.hpp"

namespace metamarch::gpu {

class DeviceMesh final : public MeshOutput {
 public:
  Memory memory() const override { return Memory::kDevice; }
  MeshBuffers reserve(std::size_t vertices, std::size_t triangles, bool colored) override;

  /// Copies the mesh that `info` describes to host memory, and waits for it.
  void copyTo(const MeshBuffers& host, const MeshInfo& info, Staging& staging) const;

 private:
  DeviceBuffer positions_;
  DeviceBuffer normals_;
  DeviceBuffer colors_;
  DeviceBuffer triangles_;
};

}  // namespace metamarch::gpu
