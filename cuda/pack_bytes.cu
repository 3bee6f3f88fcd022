// Packs 8-bit integers, which are too small to be compared one by one at the speed of memory. A
// lane loads 16 at a time, and compares the four in a register at once.
#include <limits>
#include <type_traits>

#include "core/layout.hpp"
#include "cuda/launch.cuh"
#include "cuda/pack.cuh"

namespace metamarch::gpu {
namespace {

/// Whether each of the bytes in a register is inside: byte ^ flip >= least, without signs.
struct ByteTest {
  static constexpr std::uint32_t kOnes = 0x01010101;
  static constexpr std::uint32_t kTops = 0x80808080;

  std::uint32_t flip;
  std::uint32_t least;

  /// One end of the range must be the type's own. Flipping the top bit orders signed numbers like
  /// unsigned ones, and flipping all turns them round.
  template <class Byte>
  static ByteTest between(Byte low, Byte high) {
    const bool above = high == std::numeric_limits<Byte>::max();
    const std::uint32_t flip = (std::is_signed_v<Byte> ? kTops : 0) ^ (above ? 0 : ~0U);
    return {flip, static_cast<std::uint8_t>(above ? low : high) * kOnes ^ flip};
  }

  /// Leaves each answer in its byte's top bit.
  __device__ __forceinline__ std::uint32_t operator()(std::uint32_t bytes) const {
    bytes ^= flip;
    // With its top bit set, no byte borrows from the next, and that bit stays if the rest is
    // large enough. That decides where the two top bits are alike.
    const std::uint32_t rest = (bytes | kTops) - (least & ~kTops);
    return ((bytes & ~least) | (~(bytes ^ least) & rest)) & kTops;
  }
};

constexpr int kInLoad = sizeof(uint4);

/// The words of this many values of y fill a sector of memory.
constexpr int kRows = 8;

template <class Byte>
__device__ __forceinline__ uint4 loadAt(const Slab<Byte>& slab, Int3 at) {
  return __ldcs(reinterpret_cast<const uint4*>(slab.data + sampleOffset(slab.strides, at)));
}

/// Where rows run along x, a lane makes one load in each of 8 rows, next to its neighbours'. That
/// is half a word, so pairs of lanes then swap halves, which leaves each with 4 rows' words.
template <class Byte>
__global__ void __launch_bounds__(kThreads)
    packByteRowsKernel(Slab<Byte> slab, ByteTest test, unsigned loads_in_row) {
  releaseNextKernel();
  const Int3 dims = slab.dims;
  const unsigned thread = threadInGrid();
  const int x = static_cast<int>(thread % loads_in_row) * kInLoad;
  const int y = static_cast<int>(thread / loads_in_row) * kRows;
  const int z = static_cast<int>(blockIdx.y);

  uint4 loads[kRows];
#pragma unroll
  for (int row = 0; row < kRows; ++row)
    loads[row] = loadAt(slab, {min(x, dims.x - kInLoad), min(y + row, dims.y - 1), z});

  std::uint32_t words[kRows / 2];
#pragma unroll
  for (int row = 0; row < kRows / 2; ++row) {
    // The product moves a register's answers side by side, to its highest bits.
    constexpr std::uint32_t kGather = 0x00204081;
    std::uint32_t halves = 0;
#pragma unroll
    for (int half = 1; half >= 0; --half) {
      const uint4 load = loads[half * kRows / 2 + row];
      for (const std::uint32_t bytes : {load.w, load.z, load.y, load.x})
        halves = __funnelshift_l(test(bytes) * kGather, halves, 4);
    }
    words[row] = transpose<kInLoad>(halves) & slab.inRow(x / 32);
  }
  if (y >= dims.y) return;
  const std::ptrdiff_t first = slab.grid.index(x / 32, y + laneIndex() % 2 * kRows / 2, z);
  *reinterpret_cast<uint4*>(slab.grid.words + first) = {words[0], words[1], words[2], words[3]};
}

/// Where they run along z, as in C order, a lane makes one load at each of 32 values of x. Each
/// byte of a register collects its own answers, for 8 of those at a time.
template <class Byte>
__global__ void __launch_bounds__(kThreads)
    packByteColumnsKernel(Slab<Byte> slab, ByteTest test, unsigned loads_in_row) {
  releaseNextKernel();
  const unsigned thread = threadInGrid();
  const int y = static_cast<int>(thread / kRows / loads_in_row * kRows + thread % kRows);
  const int first_z = static_cast<int>(thread / kRows % loads_in_row) * kInLoad;
  const int word = static_cast<int>(blockIdx.y);
  if (y >= slab.dims.y) return;

  std::uint32_t answers[4][4] = {};
#pragma unroll
  for (int i = 0; i < 32; ++i) {
    const uint4 load = loadAt(slab, {min(32 * word + i, slab.dims.x - 1), y, first_z});
    const std::uint32_t registers[] = {load.x, load.y, load.z, load.w};
#pragma unroll
    for (int n = 0; n < 4; ++n) {
      std::uint32_t& collected = answers[i / 8][n];
      collected = collected >> 1 | test(registers[n]);
    }
  }
#pragma unroll
  for (int z = 0; z < kInLoad; ++z) {
    std::uint32_t bits = 0;
#pragma unroll
    for (int part = 0; part < 4; ++part)
      bits = __funnelshift_r(bits, answers[part][z / 4] >> z % 4 * 8, 8);
    slab.store(word, y, first_z + z, bits);
  }
}

template <class Byte>
bool pack(const Run& run, const Slab<Byte>& slab) {
  const Int3 dims = slab.dims;
  const auto launch_rows = [&](auto kernel, unsigned loads_in_row, unsigned rows, unsigned layers) {
    launch(kReadAction, kernel, dim3(blocksFor(loads_in_row * rows, kThreads), layers), kThreads,
           run.stream, slab, ByteTest::between<Byte>(slab.low, slab.high), loads_in_row);
    return true;
  };
  if (slab.low > slab.high) return false;
  if (slab.hasWholeLoads(0, kInLoad)) {
    return launch_rows(packByteRowsKernel<Byte>, 2 * blocksFor(dims.x, 32),
                       blocksFor(dims.y, kRows), dims.z);
  }
  return slab.hasWholeLoads(2, kInLoad) &&
         launch_rows(packByteColumnsKernel<Byte>, dims.z / kInLoad,
                     blocksFor(dims.y, kRows) * kRows, blocksFor(dims.x, 32));
}

}  // namespace

bool packBytes(const Run& run, const VolumeView& volume) {
  return visitSampleType(volume.type, [&]<class Sample>(Sample) {
    if constexpr (sizeof(Sample) == 1) {
      return pack(run, Slab<Sample>::of(volume, run.setting.level));
    } else {
      return false;
    }
  });
}

}  // namespace metamarch::gpu
