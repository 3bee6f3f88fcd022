// Finds the bricks that a field's surface may cross, with a warp for each block: from bounds over
// the whole block, and then over each of its bricks.
#include "cuda/launch.cuh"
#include "cuda/nearby.cuh"
#include "cuda/slots.cuh"

namespace metamarch::gpu {
namespace {

using scalar::Cube;
using scalar::FieldBounds;
using scalar::sampleAt;

/// Bounds two bricks in each lane.
template <class Field>
struct BrickPair {
  FieldBounds<Field> halves[2];

  __device__ __forceinline__ void operator()(const typename Field::Element& element) {
    halves[0](element);
    halves[1](element);
  }
};

template <class Field, class List>
__device__ __forceinline__ bool mayCrossBlock(const Setting& setting, Nearby<Field, List>& nearby,
                                              Int3 first) {
  FieldBounds<Field> whole{Cube::at(sampleAt(setting.lattice.inField(first)), kBlockSamples)};
  if (!Field::kBounded || nearby.size() != 0) {
    nearby.forEach(whole, laneIndex(), kWarpLanes);
    whole.values = {warpSum(whole.values.low), warpSum(whole.values.high)};
  }
  return setting.lattice.mayCross(first, kBlockSamples, whole.values.mayBeInside(setting.level),
                                  whole.values.mayBeOutside(setting.level));
}

template <class Field, class List>
__device__ __forceinline__ Bits findBricks(const Setting& setting, const FieldView<Field>& field,
                                           const Candidates& candidates, Int3 block, List& list) {
  const Lattice& lattice = setting.lattice;
  const Level& level = setting.level;
  const auto first_of = [&](int half) {
    return lattice.firstSample(brickAt(block, laneIndex() + kWarpLanes * half));
  };
  BrickPair<Field> pair{};

  // A crowded block is not bounded here. The warps that classify its bricks share out the work
  // better, and bound the field more tightly.
  const bool crowded = candidates.areMany();
  if (!crowded) {
    const Int3 first = lattice.firstSample(brickAt(block, 0));
    Nearby<Field, List> nearby(field, candidates, lattice.inField(first), kBlockSamples, list);
    if (!mayCrossBlock(setting, nearby, first)) return 0;
#pragma unroll
    for (int half = 0; half < 2; ++half)
      pair.halves[half].cube = Cube::at(sampleAt(lattice.inField(first_of(half))), kBrickSamples);
    nearby.forEach(pair);
  }

  Bits bricks = 0;
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    const bool crossed = lattice.mayCross(first_of(half), kBrickSamples,
                                          crowded || pair.halves[half].values.mayBeInside(level),
                                          crowded || pair.halves[half].values.mayBeOutside(level));
    bricks |= Bits{__ballot_sync(kAllLanes, crossed)} << kWarpLanes * half;
  }
  return bricks;
}

template <class Field, class List>
__global__ void __launch_bounds__(kThreads)
    cullFieldKernel(Setting setting, Surface surface, FieldView<Field> field, Turn turn) {
  followLastKernel();
  assumeSuited<List>(setting.lattice, field);
  __shared__ List lists[kWarps];
  const std::uint32_t index = turn.take(sameInWarp(warpInGrid()));
  if (index >= setting.lattice.blockCount()) return;
  const Candidates candidates(field, index);
  if (field.is_crowd && candidates.areMany()) return;  // It is left to cullCrowd.
  const Int3 block = setting.lattice.blockAt(index);
  giveSlots(setting.lattice, surface, index,
            findBricks(setting, field, candidates, block, ofThisWarp(lists)));
}

/// For solids, pruning has found the bricks. One with a long list takes many times as long as most,
/// and would hold up the end of each later kernel, so such blocks get the first slots: each row of
/// the grid takes lists half as long as the row before, which starts earlier.
__global__ void __launch_bounds__(kThreads)
    cullSolidsKernel(Setting setting, Surface surface, const PrunedNode* blocks) {
  followLastKernel();
  const std::uint32_t index = warpInGrid();
  if (index >= setting.lattice.blockCount()) return;
  const int doublings = 32 - __clz(static_cast<int>(blocks[index].count / 16));
  const int row = max(static_cast<int>(gridDim.y) - 1 - doublings, 0);
  if (row == blockIdx.y) giveSlots(setting.lattice, surface, index, blocks[index].crossed);
}

template <class Field>
void cullField(const Run& run, const FieldView<Field>& field, Turn turn) {
  launchOverBlocks("bound the field",
                   ShortList::suits(run.setting.lattice, field)
                       ? cullFieldKernel<Field, ShortList>
                       : cullFieldKernel<Field, NearbyList>,
                   run, turn, field, turn);
  if constexpr (std::is_same_v<Field, CubicBalls>) {
    if (field.is_crowd && field.bins.starts != nullptr) cullCrowd(run, field, turn);
  }
}

void cullField(const Run& run, const FieldView<SolidField>& solids, Turn turn) {
  constexpr unsigned kRows = 4;
  if (turn.index != 0) return;  // It is always quick.
  launchChained("list the bricks", cullSolidsKernel,
                dim3(blocksFor(run.setting.lattice.blockCount(), kWarps), kRows), kThreads, run,
                run.setting, run.surface, solids.blocks);
}

}  // namespace

void survey(const Run& run, const AnyField& field, Turn turn) {
  std::visit([&](const auto& view) { cullField(run, view, turn); }, field);
}

}  // namespace metamarch::gpu
