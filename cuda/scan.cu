// Turns the bricks' counts into first indices, in one launch: each thread block scans a group of
// the lattice's blocks, and whichever finishes last scans the groups.
#include <cub/block/block_scan.cuh>
#include <functional>

#include "cuda/launch.cuh"

namespace metamarch::gpu {
namespace {

constexpr int kScanThreads = 256;
constexpr int kThreadsPerBlock = kScanThreads / kGroupBlocks;
constexpr int kBricksPerThread = kBricksInBlock / kThreadsPerBlock;
constexpr int kGroupsPerThread = 4;

using Small = Counts<std::uint32_t>;
using Large = Counts<std::uint64_t>;
using BrickScan = cub::BlockScan<Small, kScanThreads, cub::BLOCK_SCAN_WARP_SCANS>;
using GroupScan = cub::BlockScan<Large, kScanThreads, cub::BLOCK_SCAN_WARP_SCANS>;

/// Scans this thread block's group, and returns its total.
__device__ __forceinline__ Small scanBricks(const Surface& surface, std::uint32_t block_count,
                                            bool usable, bool rank) {
  __shared__ BrickScan::TempStorage storage;
  const std::uint32_t index = blockIdx.x * kGroupBlocks + threadIdx.x / kThreadsPerBlock;
  // Read whether or not it is usable, so that the two reads overlap.
  const Block block = index < block_count ? surface.blocks[index] : Block{};
  const int skipped = threadIdx.x % kThreadsPerBlock * kBricksPerThread;
  const int own = usable ? countBits(block.bricks) - skipped : 0;
  Brick* bricks = surface.bricks + block.first_slot + skipped;

  Small counts[kBricksPerThread] = {};
#pragma unroll
  for (int i = 0; i < kBricksPerThread; ++i) {
    if (i >= own) continue;
    const Counts<std::uint16_t> stored = bricks[i].counts;
    counts[i] = {stored.vertices, rank ? (isEmpty(stored) ? 0U : 1U) : stored.triangles};
  }
  Small total;
  BrickScan(storage).ExclusiveScan(counts, counts, Small{}, std::plus<>{}, total);
#pragma unroll
  for (int i = 0; i < kBricksPerThread; ++i) {
    if (i < own) bricks[i].first = counts[i];
  }
  return total;
}

/// Scans all the groups, and returns their total.
__device__ __forceinline__ Large scanGroups(Large* groups) {
  __shared__ GroupScan::TempStorage storage;
  Large before{};
  for (std::uint32_t tile = 0; tile < gridDim.x; tile += kScanThreads * kGroupsPerThread) {
    const std::uint32_t first = tile + threadIdx.x * kGroupsPerThread;
    Large counts[kGroupsPerThread] = {};
#pragma unroll
    for (int i = 0; i < kGroupsPerThread; ++i) {
      // Other thread blocks wrote these during this launch, so they are read past the L1 cache.
      if (first + i >= gridDim.x) continue;
      counts[i] = {__ldcg(&groups[first + i].vertices), __ldcg(&groups[first + i].triangles)};
    }
    Large total;
    GroupScan(storage).ExclusiveScan(counts, counts, before, std::plus<>{}, total);
#pragma unroll
    for (int i = 0; i < kGroupsPerThread; ++i) {
      if (first + i < gridDim.x) groups[first + i] = counts[i];
    }
    before = before + total;
    __syncthreads();
  }
  return before;
}

__global__ void __launch_bounds__(kScanThreads)
    scanKernel(Surface surface, std::uint32_t block_count, bool rank, Counters* report) {
  followLastKernel();
  const std::uint32_t slots = surface.counters->slots;
  const Small own = scanBricks(surface, block_count, slots <= surface.capacity, rank);
  Large total{own.vertices, own.triangles};
  if (gridDim.x == 1) {
    if (threadIdx.x == 0) surface.groups[0] = {};
  } else {
    bool last = false;
    if (threadIdx.x == 0) {
      surface.groups[blockIdx.x] = total;
      __threadfence();
      last = atomicAdd(&surface.counters->groups_scanned, 1) == gridDim.x - 1;
      __threadfence();
    }
    if (__syncthreads_or(last) == 0) return;
    total = scanGroups(surface.groups);
  }
  if (threadIdx.x == 0) {
    const Counters result{total, slots, gridDim.x, 0};
    *report = result;
    *surface.scanned = result;
    *surface.counters = {};
  }
}

}  // namespace

void scan(const Run& run, bool rank, Counters* report) {
  const std::uint32_t blocks = run.setting.lattice.blockCount();
  launchChained("scan the counts", scanKernel, blocksFor(blocks, kGroupBlocks), kScanThreads, run,
                run.surface, blocks, rank, report);
}

}  // namespace metamarch::gpu
