// What the kernels that reduce a volume to its inside bits have in common.
#pragma once

#include "core/layout.hpp"
#include "core/sample_type.hpp"
#include "core/scalar.hpp"
#include "cuda/warp.cuh"

namespace metamarch::gpu {

inline constexpr const char* kReadAction = "read the volume";

/// A slab as if it were the whole volume: `data` and `grid` start at its first sample.
template <class Sample>
struct Slab {
  const Sample* data;
  Int3 dims;
  Int3 strides;
  ValueOf<Sample> low;
  ValueOf<Sample> high;
  BitGrid grid;

  static Slab of(const VolumeView& volume, const Level& level) {
    const auto [first, dims] = volume.slab;
    BitGrid grid = volume.bits;
    grid.words += grid.index(first.x / 32, first.y, first.z);
    return {static_cast<const Sample*>(volume.data) + sampleOffset(volume.strides, first),
            dims,
            volume.strides,
            static_cast<ValueOf<Sample>>(level.low),
            static_cast<ValueOf<Sample>>(level.high),
            grid};
  }

  /// Whether rows run along this axis in memory, and can be loaded so many samples at a time.
  bool hasWholeLoads(int axis, int samples) const {
    const int sizes = component(dims, axis) | component(strides, (axis + 1) % 3) |
                      component(strides, (axis + 2) % 3);
    const std::size_t alignment = std::min(samples * sizeof(Sample), sizeof(uint4));
    return component(strides, axis) == 1 && sizes % samples == 0 &&
           reinterpret_cast<std::uintptr_t>(data) % alignment == 0;
  }

  __device__ __forceinline__ bool isInside(Sample sample) const {
    return scalar::isInside<ValueOf<Sample>>(sample, low, high);
  }

  /// The bits of a word that are not past the end of the row. The others must be stored as 0.
  __device__ __forceinline__ std::uint32_t inRow(int word) const {
    return ~0U >> max(32 * word + 32 - dims.x, 0);
  }

  __device__ __forceinline__ void store(int word, int y, int z, std::uint32_t bits) const {
    grid.words[grid.index(word, y, z)] = bits & inRow(word);
  }
};

/// Returns false, and does nothing, unless the samples are bytes that can be loaded 16 at a time.
bool packBytes(const Run& run, const VolumeView& volume);

}  // namespace metamarch::gpu
