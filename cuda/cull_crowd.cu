// Finds the bricks that a crowd's surface may cross, in the blocks with many particles. Most of
// those lie deep in a liquid, and a floor under the field in each of their 512 octants proves it.
//
// Every particle adds to the field, so any of them give a floor, and the nearest give nearly all of
// it. A thread block therefore sorts its particles into *pens*, one for each octant and a layer
// more all round. Each thread then takes an octant, and the particles in the 27 pens about it.
//
// The order within a pen varies, and with it the floor's rounding. That may change which empty
// bricks get a slot, but never the mesh.
#include <cub/block/block_scan.cuh>

#include "cuda/classify_bricks.cuh"
#include "cuda/crowd.cuh"
#include "cuda/launch.cuh"

namespace metamarch::gpu {
namespace {

constexpr int kOctants = 8 * kBricksInBlock;
constexpr int kPensAlong = 2 * kBlockBricks + 2;

struct Pens {
  /// As many as fit in 48 KiB, which is about one for every 16 cells.
  static constexpr std::uint32_t kCapacity = 2800;

  ParticleFrame frames[kCapacity];
  std::uint32_t starts[2 * kOctants];  ///< Of each pen's frames, with x fastest.
  static_assert(kPensAlong * kPensAlong * kPensAlong < 2 * kOctants);
};

__device__ __forceinline__ int penAt(Int3 at) {
  return (at.z * kPensAlong + at.y) * kPensAlong + at.x;
}

/// Calls `visit(pen, ball)` for this thread's share of the particles that are in a pen. The block
/// starts at `corner` in the field.
template <class Visit>
__device__ __forceinline__ void forEachPenned(const Ball* balls, const Candidates& candidates,
                                              Int3 corner, const Visit& visit) {
  for (std::uint32_t i = candidates.first + threadIdx.x; i < candidates.end; i += kOctants) {
    const Ball ball = balls[__ldg(candidates.bins.entries + i)];
    const scalar::Triple apart = scalar::separation(ball, scalar::sampleAt(corner));
    const float to_pens = __fdividef(-2.0F / kBrickCells, ball.scale);
    const Int3 at{__float2int_rd(fmaf(apart.x, to_pens, 1)),
                  __float2int_rd(fmaf(apart.y, to_pens, 1)),
                  __float2int_rd(fmaf(apart.z, to_pens, 1))};
    if (isWideEnoughForFloors(ball) &&
        max(max(unsigned(at.x), unsigned(at.y)), unsigned(at.z)) < kPensAlong) {
      visit(penAt(at), ball);
    }
  }
}

/// A counting sort. Returns false if no particle is in a pen, or too many are.
__device__ __forceinline__ bool fillPens(const Ball* balls, const Candidates& candidates,
                                         Int3 corner, Pens& pens) {
  using Scan = cub::BlockScan<std::uint32_t, kOctants, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  std::uint32_t* own = pens.starts + 2 * threadIdx.x;
  own[0] = own[1] = 0;
  __syncthreads();
  // A pen counts in the entry after its own. Filling it then moves that from its start to its end.
  std::uint32_t* cursors = pens.starts + 1;
  forEachPenned(balls, candidates, corner,
                [&](int pen, const Ball&) { atomicAdd(cursors + pen, 1); });
  __syncthreads();
  std::uint32_t counts[] = {own[0], own[1]};
  std::uint32_t total = 0;
  Scan(storage).ExclusiveSum(counts, counts, total);
  if (total == 0 || total > Pens::kCapacity) return false;
  own[0] = counts[0];
  own[1] = counts[1];
  __syncthreads();
  forEachPenned(balls, candidates, corner, [&](int pen, const Ball& ball) {
    pens.frames[atomicAdd(cursors + pen, 1)] = {ball.scale, ball.offset};
  });
  __syncthreads();
  return true;
}

/// Hands `sum` the particles in the 3 x 3 x 3 pens from `first` on.
template <class Sum>
__device__ __forceinline__ void forEachAbout(const Pens& pens, Int3 first, Sum& sum) {
#pragma unroll
  for (int row = 0; row < 9; ++row) {
    const std::uint32_t* starts = pens.starts + penAt(first + Int3{0, row % 3, row / 3});
    const ParticleFrame* end = pens.frames + starts[3];
#pragma unroll 1
    for (const ParticleFrame* at = pens.frames + starts[0]; at < end; ++at) sum(at->ball());
    __syncwarp();
  }
}

__global__ void __launch_bounds__(kOctants)
    cullCrowdKernel(Setting setting, Surface surface, FieldView<CubicBalls> field, Turn turn) {
  followLastKernel();
  __shared__ Pens pens;
  __shared__ bool crossed[kBricksInBlock];
  const Lattice& lattice = setting.lattice;
  const std::uint32_t index = turn.take(blockIdx.x);
  if (index >= lattice.blockCount()) return;
  const Candidates candidates(field, index);
  if (!candidates.areMany()) return;

  const Int3 block = lattice.blockAt(index);
  const int brick = threadIdx.x / 8;
  const int octant = threadIdx.x % 8;
  const Int3 first = lattice.firstSample(brickAt(block, brick));
  scalar::FieldFloor<CubicBalls> floor{scalar::Cube::at(
      scalar::sampleAt(lattice.inField(first) + octantAt(octant)), kOctantSamples)};
  if (fillPens(field.elements, candidates, lattice.inField(lattice.firstSample(brickAt(block, 0))),
               pens)) {
    forEachAbout(pens, brickAt({}, brick) * 2 + octantAt(octant, 1), floor);
  }

  const auto in_any_octant = [](bool holds) {
    return (__ballot_sync(kAllLanes, holds) >> (laneIndex() & ~7) & 0xFF) != 0;
  };
  const scalar::Interval values = floor.values();
  const bool some_inside = in_any_octant(values.mayBeInside(setting.level));
  const bool some_outside = in_any_octant(values.mayBeOutside(setting.level));
  if (octant == 0)
    crossed[brick] = lattice.mayCross(first, kBrickSamples, some_inside, some_outside);
  __syncthreads();
  if (threadIdx.x >= kWarpLanes) return;
  const Bits low = __ballot_sync(kAllLanes, crossed[laneIndex()]);
  const Bits high = __ballot_sync(kAllLanes, crossed[kWarpLanes + laneIndex()]);
  giveSlots(lattice, surface, index, low | high << kWarpLanes);
}

}  // namespace

void cullCrowd(const Run& run, const FieldView<CubicBalls>& field, Turn turn) {
  launchChained("bound the field", cullCrowdKernel,
                blocksFor(run.setting.lattice.blockCount(), turn.count), kOctants, run, run.setting,
                run.surface, field, turn);
}

}  // namespace metamarch::gpu
