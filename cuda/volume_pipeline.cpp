#include "cuda/volume_pipeline.hpp"

#include <algorithm>

#include "core/layout.hpp"

namespace metamarch::gpu {
namespace {

/// A brick's vertices read one layer of samples before its first, and this many after.
constexpr int kLayersAfter = kBrickSamples;

/// The most that a copy of the source may take. The rest is for the bricks and the mesh.
std::size_t roomForSamples(const DeviceBuffer& held, std::size_t wanted) {
  if (wanted <= held.bytes()) return wanted;
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measure the free memory");
  return (free + held.bytes()) / 2;
}

}  // namespace

void VolumePipeline::begin(const Run& run, const VolumeSource& volume, const Progress& progress) {
  const Int3 dims = run.setting.lattice.dims;
  source_ = volume;
  progress_ = &progress;
  surveyed_ = false;
  view_ = {volume.data, volume.type, volume.strides, BitGrid::of(dims), {{}, dims}};
  view_.bits.words = bits_.reserve<std::uint32_t>(view_.bits.index(0, 0, dims.z));
  slab_count_ = 1;
  if (volume.memory == Memory::kDevice) return;

  const Int3 stored = AxisOrder::of(volume.strides).toMemory(dims);
  const std::size_t layer_bytes = sizeOf(volume.type) * stored.x * stored.y;
  const std::size_t layers = roomForSamples(samples_, layer_bytes * stored.z) / layer_bytes;
  slab_thickness_ = stored.z;
  if (layers >= static_cast<std::size_t>(stored.z)) return;
  const int spare = static_cast<int>(layers) - kLayersAfter - 1;
  slab_thickness_ = std::max(spare / kSlabAlignment, 1) * kSlabAlignment;
  slab_count_ = (stored.z + slab_thickness_ - 1) / slab_thickness_;
  samples_.reserve<char>(layer_bytes * std::min(slab_thickness_ + kLayersAfter + 1, stored.z));
}

VolumeSource VolumePipeline::whole(const VolumeSource& volume, Int3 dims, cudaStream_t stream) {
  return volume.memory == Memory::kDevice ? volume
                                          : staging_.upload(volume, dims, samples_, stream);
}

void VolumePipeline::load(const Run& run, int slab, double from, double to) {
  if (source_.memory == Memory::kDevice) return;
  const AxisOrder order = AxisOrder::of(source_.strides);
  const Int3 stored = order.toMemory(run.setting.lattice.dims);
  const auto layers = [&](int first, int end) {
    first = std::max(first, 0);
    return IndexBox{order.toGrid({0, 0, first}),
                    order.toGrid({stored.x, stored.y, std::min(end, stored.z) - first})};
  };
  const int first = slab * slab_thickness_;
  const IndexBox needed = layers(first - 1, first + slab_thickness_ + kLayersAfter);
  const auto bytes_to = [&](Int3 strides) {
    return sampleOffset(strides, needed.first) * static_cast<std::ptrdiff_t>(sizeOf(source_.type));
  };
  VolumeSource part = source_;
  part.data = static_cast<const char*>(source_.data) + bytes_to(source_.strides);
  const double share = (to - from) / slab_count_;
  part = staging_.upload(part, needed.size, samples_, run.stream,
                         partOf(*progress_, from + slab * share, from + (slab + 1) * share));
  view_.data = static_cast<const char*>(part.data) - bytes_to(part.strides);
  view_.strides = part.strides;
  view_.slab = layers(first, first + slab_thickness_);
}

void VolumePipeline::survey(const Run& run) {
  for (int slab = 0; slab < slab_count_ && !surveyed_; ++slab) {
    load(run, slab, 0, isLong() ? 0.5 : 1);
    gpu::survey(run, view_);
  }
  surveyed_ = true;
}

void VolumePipeline::classify(const Run& run) {
  gpu::classify(run, view_);
}

void VolumePipeline::generate(const Run& run, const Output& out, std::span<float* const>) {
  for (int slab = 0; slab < slab_count_; ++slab) {
    if (isLong()) load(run, slab, 0.5, 1);
    gpu::generate(run, view_, out);
  }
}

}  // namespace metamarch::gpu
