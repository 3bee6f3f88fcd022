// Reads a volume once, at the speed of memory, and keeps one bit of each sample.
//
// A warp takes 128 samples from each of 8 rows: every lane has 8 wide loads in flight, and ends up
// with 4 bits of each row. A transpose among 8 lanes turns those into whole words.
#include <cstring>
#include <type_traits>

#include "core/sample_type.hpp"
#include "core/scalar.hpp"
#include "cuda/warp.cuh"

namespace metamarch::gpu {
namespace {

constexpr int kTileRows = 8;
constexpr int kLaneSamples = 4;
constexpr int kTileWidth = kWarpLanes * kLaneSamples;

template <class Sample>
struct Quad {
  Sample samples[kLaneSamples];
};

/// The widest load that a Quad allows.
template <class Sample>
using Chunk = std::conditional_t<sizeof(Sample) == 1, unsigned,
                                 std::conditional_t<sizeof(Sample) == 2, uint2, uint4>>;

/// Past the end of the row it repeats earlier samples, so that no load is behind a branch.
template <class Sample, bool Aligned>
__device__ __forceinline__ Quad<Sample> loadQuad(const Sample* row, int x, int width) {
  Quad<Sample> quad;
  if constexpr (Aligned) {
    constexpr int kChunks = sizeof(quad) / sizeof(Chunk<Sample>);
    const auto* from = reinterpret_cast<const Chunk<Sample>*>(row + min(x, width - kLaneSamples));
    Chunk<Sample> chunks[kChunks];
    // Streaming loads leave the L2 cache to the bits.
    for (int i = 0; i < kChunks; ++i) chunks[i] = __ldcs(from + i);
    memcpy(&quad, chunks, sizeof quad);
  } else {
    for (int i = 0; i < kLaneSamples; ++i) quad.samples[i] = row[min(x + i, width - 1)];
  }
  return quad;
}

/// Transposes an 8 x 8 matrix of nibbles held by 8 lanes, a row each.
__device__ __forceinline__ std::uint32_t transposeNibbles(std::uint32_t row) {
#pragma unroll
  for (int step = 4; step > 0; step /= 2) {
    const std::uint32_t low = step == 4 ? 0x0000FFFF : step == 2 ? 0x00FF00FF : 0x0F0F0F0F;
    const std::uint32_t other = __shfl_xor_sync(kAllLanes, row, step);
    row = (laneIndex() & step) == 0 ? (row & low) | (other & low) << 4 * step
                                    : (row & ~low) | (other & ~low) >> 4 * step;
  }
  return row;
}

template <class Sample, bool Aligned>
__global__ void __launch_bounds__(kThreads)
    packKernel(const Sample* data, Int3 dims, Sample low, Sample high, BitGrid grid) {
  const std::uint32_t tiles_x = (dims.x + kTileWidth - 1) / kTileWidth;
  const int x = warpInGrid() % tiles_x * kTileWidth + laneIndex() * kLaneSamples;
  const int y = warpInGrid() / tiles_x * kTileRows;
  const int z = blockIdx.y;
  if (y >= dims.y) return;

  const Sample* slice = data + std::size_t{1} * z * dims.y * dims.x;
  Quad<Sample> quads[kTileRows];
#pragma unroll
  for (int row = 0; row < kTileRows; ++row) {
    quads[row] = loadQuad<Sample, Aligned>(slice + min(y + row, dims.y - 1) * dims.x, x, dims.x);
  }

  std::uint32_t nibbles = 0;
#pragma unroll
  for (int bit = 0; bit < kTileRows * kLaneSamples; ++bit) {
    if (scalar::isInside(quads[bit / kLaneSamples].samples[bit % kLaneSamples], low, high)) {
      nibbles |= 1U << bit;
    }
  }
  nibbles &= 0x11111111U * ((1U << clampInt(dims.x - x, 0, kLaneSamples)) - 1);

  const std::uint32_t word = transposeNibbles(nibbles);
  if (x / 32 < grid.words_x) grid.words[grid.index(x / 32, y + laneIndex() % kTileRows, z)] = word;
}

template <class Sample>
void pack(const Run& run, const Sample* data, const BitGrid& grid) {
  const Int3 dims = run.setting.lattice.dims;
  const bool aligned = dims.x % kLaneSamples == 0 &&
                       reinterpret_cast<std::uintptr_t>(data) % sizeof(Chunk<Sample>) == 0;
  const unsigned tiles = blocksFor(dims.x, kTileWidth) * blocksFor(dims.y, kTileRows);
  launch("read the volume", aligned ? packKernel<Sample, true> : packKernel<Sample, false>,
         dim3(blocksFor(tiles, kWarps), dims.z), kThreads, run.stream, data, dims,
         static_cast<Sample>(run.setting.level.low), static_cast<Sample>(run.setting.level.high),
         grid);
}

}  // namespace

void survey(const Run& run, const VolumeView& volume) {
  visitSampleType(volume.type, [&](auto sample) {
    pack(run, static_cast<const decltype(sample)*>(volume.data), volume.bits);
  });
}

}  // namespace metamarch::gpu
