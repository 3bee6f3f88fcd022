// A volume's stages. One in host memory that does not fit on the device passes through it in slabs,
// twice: first to leave its inside bits there, and then for its vertices to be interpolated.
#pragma once

#include "cuda/pipeline.hpp"
#include "cuda/staging.hpp"

namespace metamarch::gpu {

class VolumePipeline final : public Pipeline {
 public:
  explicit VolumePipeline(Staging& staging) : staging_(staging) {}

  /// `progress` must outlast the job.
  void begin(const Run& run, const VolumeSource& volume, const Progress& progress);

  bool isLong() const override { return slab_count_ > 1; }
  void survey(const Run& run) override;
  void classify(const Run& run) override;
  void generate(const Run& run, const Output& out, std::span<float* const> attributes) override;

  /// All of a volume on the device at once. A copy lasts until another is made.
  VolumeSource whole(const VolumeSource& volume, Int3 dims, cudaStream_t stream);

  /// Beside the copy of the source.
  std::size_t workingBytes() const { return bits_.bytes(); }

 private:
  /// Makes `view_` this slab, which takes the job from share `from` to share `to`.
  void load(const Run& run, int slab, double from, double to);

  Staging& staging_;
  DeviceBuffer samples_;
  DeviceBuffer bits_;

  VolumeSource source_{};
  const Progress* progress_ = nullptr;
  VolumeView view_{};
  int slab_thickness_ = 0;  ///< Along the slowest axis in memory.
  int slab_count_ = 1;
  bool surveyed_ = false;
};

}  // namespace metamarch::gpu
