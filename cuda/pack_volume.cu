// Reads a volume once, at the speed of memory, and keeps one bit of each sample.
//
// Where the samples along x are neighbours in memory, a warp takes 128 of them from each of 8 rows:
// every lane has 8 wide loads in flight, and ends up with 4 bits of each row. A transpose among 8
// lanes turns those into whole words.
//
// In C order the neighbours are along z. A lane then loads 4 of them at each of 32 values of x, for
// 4 words, and those pass through shared memory so that they too are stored side by side. For any
// other layout each lane builds one word, and the lanes lie along the faster of y and z.
#include <cstring>
#include <type_traits>

#include "cuda/launch.cuh"
#include "cuda/pack.cuh"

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

template <class Sample, bool Aligned>
__global__ void __launch_bounds__(kThreads) packRowsKernel(Slab<Sample> slab) {
  releaseNextKernel();
  const Int3 dims = slab.dims;
  const std::uint32_t tiles_x = (dims.x + kTileWidth - 1) / kTileWidth;
  const int x = warpInGrid() % tiles_x * kTileWidth + laneIndex() * kLaneSamples;
  const int y = warpInGrid() / tiles_x * kTileRows;
  const int z = blockIdx.y;
  if (y >= dims.y) return;

  Quad<Sample> quads[kTileRows];
#pragma unroll
  for (int row = 0; row < kTileRows; ++row) {
    const Sample* samples =
        slab.data + sampleOffset(slab.strides, {0, min(y + row, dims.y - 1), z});
    quads[row] = loadQuad<Sample, Aligned>(samples, x, dims.x);
  }

  std::uint32_t nibbles = 0;
#pragma unroll
  for (int bit = 0; bit < kTileRows * kLaneSamples; ++bit) {
    if (slab.isInside(quads[bit / kLaneSamples].samples[bit % kLaneSamples])) nibbles |= 1U << bit;
  }
  const std::uint32_t word = transpose<kLaneSamples>(nibbles);
  if ((x & ~31) < dims.x) slab.store(x / 32, y + laneIndex() % kTileRows, z, word);
}

/// A thread block takes 32 x 8 x 128 samples, with a warp for each y.
template <class Sample>
__global__ void __launch_bounds__(kTileRows* kWarpLanes) packColumnsKernel(Slab<Sample> slab) {
  releaseNextKernel();
  constexpr int kLoadsAtOnce = 8;
  // The spare words put a warp's reads, of 8 rows and 4 columns, in different banks.
  __shared__ uint4 tile[kTileRows][kWarpLanes + 1];
  const Int3 dims = slab.dims;
  const Int3 first{static_cast<int>(blockIdx.z) * 32, static_cast<int>(blockIdx.y) * kTileRows,
                   static_cast<int>(blockIdx.x) * kTileWidth};
  const int row = threadIdx.x / kWarpLanes;
  const Sample* samples =
      slab.data + sampleOffset(slab.strides, {first.x, min(first.y + row, dims.y - 1), 0});
  const int count = min(dims.x - first.x, 32);

  std::uint32_t words[kLaneSamples] = {};
#pragma unroll 1
  for (int x = 0; x < count; x += kLoadsAtOnce) {
    Quad<Sample> quads[kLoadsAtOnce];
#pragma unroll
    for (int i = 0; i < kLoadsAtOnce; ++i) {
      quads[i] =
          loadQuad<Sample, true>(samples + std::ptrdiff_t{min(x + i, count - 1)} * slab.strides.x,
                                 first.z + laneIndex() * kLaneSamples, dims.z);
    }
#pragma unroll
    for (int z = 0; z < kLaneSamples; ++z) {
      std::uint32_t byte = 0;
#pragma unroll
      for (int i = 0; i < kLoadsAtOnce; ++i) {
        if (slab.isInside(quads[i].samples[z])) byte |= 1U << i;
      }
      words[z] |= byte << x;
    }
  }
  tile[row][laneIndex()] = {words[0], words[1], words[2], words[3]};
  __syncthreads();

  const int y = threadIdx.x % kTileRows;
  for (int z = threadIdx.x / kTileRows; z < min(kTileWidth, dims.z - first.z); z += kWarpLanes) {
    slab.store(blockIdx.z, first.y + y, first.z + z,
               reinterpret_cast<const std::uint32_t*>(tile[y])[z]);
  }
}

template <class Sample>
__global__ void __launch_bounds__(kThreads) packWordsKernel(Slab<Sample> slab, bool z_is_faster) {
  releaseNextKernel();
  const Int3 dims = slab.dims;
  const int fast = threadInGrid();
  const int slow = blockIdx.y;
  const Int3 at{static_cast<int>(blockIdx.z) * 32, z_is_faster ? slow : fast,
                z_is_faster ? fast : slow};
  if (at.y >= dims.y || at.z >= dims.z) return;

  const Sample* first = slab.data + sampleOffset(slab.strides, at);
  const int count = min(dims.x - at.x, 32);
  Sample samples[32];
#pragma unroll
  for (int i = 0; i < 32; ++i)
    samples[i] = first[std::ptrdiff_t{min(i, count - 1)} * slab.strides.x];
  std::uint32_t word = 0;
#pragma unroll
  for (int i = 0; i < 32; ++i) {
    if (slab.isInside(samples[i])) word |= 1U << i;
  }
  slab.store(blockIdx.z, at.y, at.z, word);
}

template <class Sample>
void pack(const Run& run, const Slab<Sample>& slab) {
  const Int3 dims = slab.dims;
  const Int3 strides = slab.strides;
  if (strides.x != 1 && slab.hasWholeLoads(2, kLaneSamples)) {
    const dim3 blocks(blocksFor(dims.z, kTileWidth), blocksFor(dims.y, kTileRows),
                      blocksFor(dims.x, 32));
    return launch(kReadAction, packColumnsKernel<Sample>, blocks, kTileRows * kWarpLanes,
                  run.stream, slab);
  }
  if (strides.x != 1) {
    const Int3 places = AxisOrder::of(strides).inverse().axes;
    const bool z_is_faster = places.z < places.y;
    const dim3 blocks(blocksFor(z_is_faster ? dims.z : dims.y, kThreads),
                      z_is_faster ? dims.y : dims.z, blocksFor(dims.x, 32));
    return launch(kReadAction, packWordsKernel<Sample>, blocks, kThreads, run.stream, slab,
                  z_is_faster);
  }
  const bool aligned = slab.hasWholeLoads(0, kLaneSamples);
  const unsigned tiles = blocksFor(dims.x, kTileWidth) * blocksFor(dims.y, kTileRows);
  launch(kReadAction, aligned ? packRowsKernel<Sample, true> : packRowsKernel<Sample, false>,
         dim3(blocksFor(tiles, kWarps), dims.z), kThreads, run.stream, slab);
}

}  // namespace

void survey(const Run& run, const VolumeView& volume) {
  if (packBytes(run, volume)) return;
  visitSampleType(volume.type, [&]<class Sample>(Sample) {
    pack(run, Slab<Sample>::of(volume, run.setting.level));
  });
}

}  // namespace metamarch::gpu
