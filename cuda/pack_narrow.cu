// Packs 8-bit and 16-bit integers, which are too small to be compared one by one at the speed of
// memory. A lane loads 16 bytes at a time, and compares all the samples in a register at once.
#include <limits>
#include <type_traits>

#include "core/layout.hpp"
#include "core/sample_type.hpp"
#include "cuda/launch.cuh"
#include "cuda/pack.cuh"

namespace metamarch::gpu {
namespace {

/// Whether each of the samples in a register is inside: sample ^ flip >= least, without signs.
template <class Sample>
struct PackedTest {
  static constexpr int kCount = 4 / sizeof(Sample);
  static constexpr int kBits = 32 / kCount;
  static constexpr std::uint32_t kOnes = kCount == 4 ? 0x01010101 : 0x00010001;
  static constexpr std::uint32_t kTops = kOnes << (kBits - 1);

  std::uint32_t flip;
  std::uint32_t least;

  /// One end of the range must be the type's own. Flipping the top bit orders signed numbers like
  /// unsigned ones, and flipping all turns them round.
  static PackedTest between(Sample low, Sample high) {
    const bool above = high == std::numeric_limits<Sample>::max();
    const std::uint32_t flip = (std::is_signed_v<Sample> ? kTops : 0) ^ (above ? 0 : ~0U);
    return {flip, static_cast<std::make_unsigned_t<Sample>>(above ? low : high) * kOnes ^ flip};
  }

  /// Leaves each answer in its sample's top bit.
  __device__ __forceinline__ std::uint32_t operator()(std::uint32_t samples) const {
    samples ^= flip;
    // With its top bit set, no sample borrows from the next, and that bit stays if the rest is
    // large enough. That decides where the two top bits are alike.
    const std::uint32_t rest = (samples | kTops) - (least & ~kTops);
    return ((samples & ~least) | (~(samples ^ least) & rest)) & kTops;
  }
};

template <class Sample>
constexpr int kInLoad = sizeof(uint4) / sizeof(Sample);

// A warp takes 8 values of y, whose words are neighbours, and 4 pieces of each row in memory.
constexpr int kRows = 8;
constexpr int kPieces = kWarpLanes / kRows;

struct Place {
  int piece;
  int y;
};

__device__ __forceinline__ Place ownPlace(unsigned warps_in_row) {
  return {static_cast<int>(warpInGrid() % warps_in_row) * kPieces + laneIndex() / kRows,
          static_cast<int>(warpInGrid() / warps_in_row) * kRows + laneIndex() % kRows};
}

/// Where rows run along x, a piece is the 32 samples of a word. Bytes take two planes at once, to
/// keep as many loads in flight.
template <class Sample>
__global__ void __launch_bounds__(kThreads)
    packNarrowRowsKernel(Slab<Sample> slab, PackedTest<Sample> test, unsigned warps_in_row) {
  constexpr int kLoads = 32 / kInLoad<Sample>;
  constexpr int kPlanes = 2 / sizeof(Sample);
  releaseNextKernel();
  const auto [word, y] = ownPlace(warps_in_row);
  const Int3 dims = slab.dims;
  if (32 * word >= dims.x || y >= dims.y) return;
  const int first_z = static_cast<int>(blockIdx.y) * kPlanes;

  uint4 loads[kPlanes][kLoads];
#pragma unroll
  for (int z = 0; z < kPlanes; ++z) {
    const Sample* row =
        slab.data + sampleOffset(slab.strides, {0, y, min(first_z + z, dims.z - 1)});
#pragma unroll
    for (int i = 0; i < kLoads; ++i) {
      const int x = min(32 * word + i * kInLoad<Sample>, dims.x - kInLoad<Sample>);
      loads[z][i] = __ldg(reinterpret_cast<const uint4*>(row + x));
    }
  }
#pragma unroll
  for (int z = 0; z < kPlanes; ++z) {
    // The product moves a register's answers side by side, to its highest bits.
    constexpr std::uint32_t kGather = sizeof(Sample) == 1 ? 0x00204081 : 0x8001;
    std::uint32_t bits = 0;
#pragma unroll
    for (int i = kLoads - 1; i >= 0; --i) {
      const uint4 load = loads[z][i];
      for (const std::uint32_t samples : {load.w, load.z, load.y, load.x})
        bits = __funnelshift_l(test(samples) * kGather, bits, test.kCount);
    }
    slab.store(word, y, min(first_z + z, dims.z - 1), bits);
  }
}

/// Where they run along z, as in C order, a piece is one load, which a lane makes at 32 values of
/// x. Each sample's place in a register collects its answers for as many of those as it has bits.
template <class Sample>
__global__ void __launch_bounds__(kThreads)
    packNarrowColumnsKernel(Slab<Sample> slab, PackedTest<Sample> test, unsigned warps_in_row) {
  using Test = PackedTest<Sample>;
  releaseNextKernel();
  const auto [piece, y] = ownPlace(warps_in_row);
  const int first_z = piece * kInLoad<Sample>;
  const int word = static_cast<int>(blockIdx.y);
  if (first_z >= slab.dims.z || y >= slab.dims.y) return;

  std::uint32_t answers[Test::kCount][4] = {};
#pragma unroll
  for (int i = 0; i < 32; ++i) {
    const Int3 at{min(32 * word + i, slab.dims.x - 1), y, first_z};
    const uint4 load =
        __ldcs(reinterpret_cast<const uint4*>(slab.data + sampleOffset(slab.strides, at)));
    const std::uint32_t samples[] = {load.x, load.y, load.z, load.w};
#pragma unroll
    for (int n = 0; n < 4; ++n) {
      std::uint32_t& collected = answers[i / Test::kBits][n];
      collected = collected >> 1 | test(samples[n]);
    }
  }
#pragma unroll
  for (int z = 0; z < kInLoad<Sample>; ++z) {
    std::uint32_t bits = 0;
#pragma unroll
    for (int part = 0; part < Test::kCount; ++part) {
      const std::uint32_t collected = answers[part][z / Test::kCount];
      bits = __funnelshift_r(bits, collected >> z % Test::kCount * Test::kBits, Test::kBits);
    }
    slab.store(word, y, first_z + z, bits);
  }
}

template <class Sample>
bool pack(const Run& run, const Slab<Sample>& slab) {
  const auto launch_rows = [&](auto kernel, int piece_samples, int length, unsigned layers) {
    const unsigned warps_in_row = blocksFor(length, kPieces * piece_samples);
    const unsigned warps = warps_in_row * blocksFor(slab.dims.y, kRows);
    launch(kReadAction, kernel, dim3(blocksFor(warps, kWarps), layers), kThreads, run.stream, slab,
           PackedTest<Sample>::between(slab.low, slab.high), warps_in_row);
    return true;
  };
  if (slab.low > slab.high) return false;
  if (slab.hasWholeLoads(0, kInLoad<Sample>)) {
    return launch_rows(packNarrowRowsKernel<Sample>, 32, slab.dims.x,
                       blocksFor(slab.dims.z, 2 / sizeof(Sample)));
  }
  return slab.hasWholeLoads(2, kInLoad<Sample>) &&
         launch_rows(packNarrowColumnsKernel<Sample>, kInLoad<Sample>, slab.dims.z,
                     blocksFor(slab.dims.x, 32));
}

}  // namespace

bool packNarrow(const Run& run, const VolumeView& volume) {
  return visitSampleType(volume.type, [&]<class Sample>(Sample) {
    if constexpr (std::is_integral_v<Sample> && sizeof(Sample) <= 2) {
      return pack(run, Slab<Sample>::of(volume, run.setting.level));
    } else {
      return false;
    }
  });
}

}  // namespace metamarch::gpu
