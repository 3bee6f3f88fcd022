// Sources and meshes that own their device memory.
#pragma once

#include <vector>

#include "cuda/staging.hpp"
#include "plan/gpu.hpp"

namespace metamarch::gpu {

class DeviceArrays final : public MeshStore {
 public:
  /// `threads` is as in MesherOptions.
  explicit DeviceArrays(int threads = 0) : staging_(threads) {}

  MeshBuffers reserve(std::size_t vertices, std::size_t triangles, bool colored) override;
  void download(const MeshInfo& info, const MeshBuffers& host, CUstream_st* stream) override;

  /// For uploads too, which then need no page-locked memory of their own.
  Staging& staging() { return staging_; }

 private:
  Staging staging_;
  DeviceBuffer positions_;
  DeviceBuffer normals_;
  DeviceBuffer colors_;
  DeviceBuffer edges_;
  DeviceBuffer triangles_;
  std::vector<DeviceBuffer> attributes_;
  std::vector<float*> attribute_list_;
};

}  // namespace metamarch::gpu
