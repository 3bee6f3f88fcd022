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

/// The words of this many values of y fill a sector of memory.
constexpr int kRows = 8;

/// Where rows run along x, a lane makes one load in each of 8 rows, next to its neighbours'. The
/// lanes that have the pieces of a word then transpose, which leaves each with whole words.
template <class Sample>
__global__ void __launch_bounds__(kThreads)
    packNarrowRowsKernel(Slab<Sample> slab, PackedTest<Sample> test, unsigned loads_in_row) {
  constexpr int kPieces = 32 / kInLoad<Sample>;
  constexpr int kWords = kRows / kPieces;
  releaseNextKernel();
  const Int3 dims = slab.dims;
  const unsigned thread = blockIdx.x * kThreads + threadIdx.x;
  const int x = static_cast<int>(thread % loads_in_row) * kInLoad<Sample>;
  const int y = static_cast<int>(thread / loads_in_row) * kRows;
  const int z = static_cast<int>(blockIdx.y);

  uint4 loads[kRows];
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    const Int3 at{min(x, dims.x - kInLoad<Sample>), min(y + row, dims.y - 1), z};
    loads[row] = __ldcs(reinterpret_cast<const uint4*>(slab.data + sampleOffset(slab.strides, at)));
  }

  struct alignas(4 * kWords) Words {
    std::uint32_t of_rows[kWords];
  } words;
#pragma unroll
  for (int n = 0; n < kWords; ++n) {
    // The product moves a register's answers side by side, to its highest bits.
    constexpr std::uint32_t kGather = sizeof(Sample) == 1 ? 0x00204081 : 0x8001;
    std::uint32_t pieces = 0;
#pragma unroll
    for (int lane = kPieces - 1; lane >= 0; --lane) {
      const uint4 load = loads[lane * kWords + n];
      for (const std::uint32_t samples : {load.w, load.z, load.y, load.x})
        pieces = __funnelshift_l(test(samples) * kGather, pieces, test.kCount);
    }
    words.of_rows[n] = transpose<kInLoad<Sample>>(pieces) & slab.inRow(x / 32);
  }
  if (y >= dims.y) return;
  const std::ptrdiff_t first = slab.grid.index(x / 32, y + laneIndex() % kPieces * kWords, z);
  *reinterpret_cast<Words*>(slab.grid.words + first) = words;
}

/// Where they run along z, as in C order, a lane makes one load at each of 32 values of x. Each
/// sample's place in a register collects its answers for as many of those as it has bits.
template <class Sample>
__global__ void __launch_bounds__(kThreads)
    packNarrowColumnsKernel(Slab<Sample> slab, PackedTest<Sample> test, unsigned loads_in_row) {
  using Test = PackedTest<Sample>;
  releaseNextKernel();
  const unsigned thread = blockIdx.x * kThreads + threadIdx.x;
  const int y = static_cast<int>(thread / kRows / loads_in_row * kRows + thread % kRows);
  const int first_z = static_cast<int>(thread / kRows % loads_in_row) * kInLoad<Sample>;
  const int word = static_cast<int>(blockIdx.y);
  if (y >= slab.dims.y) return;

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
  const Int3 dims = slab.dims;
  const auto launch_rows = [&](auto kernel, unsigned loads_in_row, unsigned rows, unsigned layers) {
    launch(kReadAction, kernel, dim3(blocksFor(loads_in_row * rows, kThreads), layers), kThreads,
           run.stream, slab, PackedTest<Sample>::between(slab.low, slab.high), loads_in_row);
    return true;
  };
  if (slab.low > slab.high) return false;
  if (slab.hasWholeLoads(0, kInLoad<Sample>)) {
    return launch_rows(packNarrowRowsKernel<Sample>, blocksFor(dims.x, 32) * 32 / kInLoad<Sample>,
                       blocksFor(dims.y, kRows), dims.z);
  }
  // The general kernel already reads columns of 16 bits at the speed of memory.
  if constexpr (sizeof(Sample) == 1) {
    if (slab.hasWholeLoads(2, kInLoad<Sample>)) {
      return launch_rows(packNarrowColumnsKernel<Sample>, dims.z / kInLoad<Sample>,
                         blocksFor(dims.y, kRows) * kRows, blocksFor(dims.x, 32));
    }
  }
  return false;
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
