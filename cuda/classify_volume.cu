// Cuts the bricks that the surface crosses out of a volume's bits, a block at a time.
#include "cuda/launch.cuh"
#include "cuda/slots.cuh"

namespace metamarch::gpu {
namespace {

/// A block's inside bits by z and y. The extra word spreads a brick's layers over the banks.
using BlockRows = std::uint32_t[kBlockSamples][kWarpLanes + 1];

/// Reads 32 samples along x from `first` in each of a block's planes. Beyond the grid is outside.
__device__ __forceinline__ void readRows(const BitGrid& grid, Int3 dims, Int3 first,
                                         std::uint32_t (&rows)[kBlockSamples]) {
  // Each row is cut from two words. One that is beyond the grid is read from its edge and masked.
  const int word = first.x >> 5;
  const int y = clampInt(first.y, 0, dims.y - 1);
  const std::uint32_t* left = grid.words + grid.index(max(word, 0), y, first.z);
  const std::uint32_t* right = grid.words + grid.index(min(word + 1, grid.words_x - 1), y, first.z);
  const std::uint32_t kept =
      y != first.y
          ? 0
          : __funnelshift_r(word >= 0 ? ~0U : 0, word + 1 < grid.words_x ? ~0U : 0, first.x);
  const int plane = grid.words_x * grid.pitch_y;
  const auto read = [&](int z) {
    return __funnelshift_r(__ldg(left + z * plane), __ldg(right + z * plane), first.x) & kept;
  };
  if (first.z >= 0 && first.z + kBlockSamples <= dims.z) {
#pragma unroll
    for (int z = 0; z < kBlockSamples; ++z) rows[z] = read(z);
  } else {
#pragma unroll
    for (int z = 0; z < kBlockSamples; ++z)
      rows[z] = first.z + z >= 0 && first.z + z < dims.z ? read(z) : 0;
  }
}

/// Bit i is set if any of the 8 bits from bit 7 i is.
__device__ __forceinline__ Bits anyInEachBrick(std::uint32_t row) {
  unsigned bricks = 0;
#pragma unroll
  for (int i = 0; i < kBlockBricks; ++i) {
    if ((row & 0xFFU << kBrickCells * i) != 0) bricks |= 1U << i;
  }
  return bricks;
}

/// The bricks with both inside and outside samples, given row y of each plane in each lane.
__device__ __forceinline__ Bits findMixedBricks(const Lattice& lattice, Int3 first, int y,
                                                const std::uint32_t (&rows)[kBlockSamples]) {
  // Most blocks are all outside or all inside.
  std::uint32_t some = 0;
  std::uint32_t every = ~0U;
#pragma unroll
  for (const std::uint32_t row : rows) {
    some |= row;
    every &= row;
  }
  if (__all_sync(kAllLanes, some == 0) || __all_sync(kAllLanes, every == ~0U)) return 0;

  // Only a closed mesh has a surface against what is beyond the grid.
  const Int3 room = lattice.border != 0 ? Int3{32, 1, 32} : lattice.dims - first;
  const auto counted = static_cast<std::uint32_t>(room.y > 0 ? lowBits(min(room.x, 32)) : 0);
  Bits inside = 0;
  Bits outside = 0;
#pragma unroll
  for (int layer = 0; layer < kBlockBricks; ++layer) {
    std::uint32_t any = 0;
    std::uint32_t all = ~0U;
#pragma unroll
    for (int z = layer * kBrickCells; z <= (layer + 1) * kBrickCells; ++z) {
      any |= rows[z];
      if (z < room.z) all &= rows[z];
    }
    inside |= anyInEachBrick(any) << 16 * layer;
    outside |= anyInEachBrick(~all & counted) << 16 * layer;
  }
  // A row on a face between two bricks belongs to both.
  const Bits rows_of_bricks =
      1U << 4 * min(y / kBrickCells, kBlockBricks - 1) | 1U << 4 * ((y - 1) / kBrickCells);
  return warpOr(inside * rows_of_bricks) & warpOr(outside * rows_of_bricks);
}

__device__ __forceinline__ Bits cutOwnLayer(const BlockRows& rows, int brick) {
  const Int3 from = brickAt({}, brick) * kBrickCells;
  const std::uint32_t* row = &rows[from.z + ownLayer()][from.y];
  const auto four_rows = [&](int y) {
    return __byte_perm(__byte_perm(row[y] >> from.x, row[y + 1] >> from.x, 0x40),
                       __byte_perm(row[y + 2] >> from.x, row[y + 3] >> from.x, 0x40), 0x5410);
  };
  return four_rows(0) | Bits{four_rows(4)} << 32;
}

/// A block's rows, and the bricks in it that the surface crosses.
struct Found {
  BlockRows rows;
  Int3 block;
  Bits bricks;
  std::uint32_t first_slot;
};

/// Gives slots to the bricks of a block. Returns false if that leaves none to fill.
__device__ __forceinline__ bool findBricks(const Lattice& lattice, const Surface& surface,
                                           const BitGrid& grid, std::uint32_t index, Found& found) {
  const Int3 block = lattice.blockAt(index);
  const int y = min(laneIndex(), kBlockCells);
  const Int3 first = lattice.firstSample(brickAt(block, 0)) + Int3{0, y, 0};
  std::uint32_t rows[kBlockSamples];
  followLastKernel();
  readRows(grid, lattice.dims, first, rows);
  const Bits bricks = findMixedBricks(lattice, first, y, rows);
  const std::uint32_t first_slot = takeSlots(surface, index, bricks);
  if (bricks == 0 || first_slot + countBits(bricks) > surface.capacity) return false;
#pragma unroll
  for (int z = 0; z < kBlockSamples; ++z) found.rows[z][laneIndex()] = rows[z];
  if (laneIndex() == 0) {
    found.block = block;
    found.bricks = bricks;
    found.first_slot = first_slot;
  }
  return true;
}

/// Fills the slots from number `from` of the block's, four at a time with this `step`.
__device__ __forceinline__ void fillSlots(const Lattice& lattice, const Surface& surface,
                                          const Found& found, int from, int step) {
  const int count = countBits(found.bricks);
  for (int done = from; done < count; done += step) {
    const int n = done + laneIndex() / kBrickSamples;
    const int brick = nthBit(found.bricks, min(n, count - 1));
    fillSlot(lattice, brickAt(found.block, brick), cutOwnLayer(found.rows, brick),
             n < count ? &surface.bricks[found.first_slot + n] : nullptr);
  }
}

/// A thread block takes `Blocks` of the lattice's. A warp reads each, and then all the warps share
/// out their bricks, since one may have 64 and the next none.
template <int Blocks>
__global__ void __launch_bounds__(kThreads)
    classifyVolumeKernel(Setting setting, Surface surface, BitGrid grid) {
  __shared__ Found found[Blocks];
  setting.lattice.listed = {};
  const Lattice& lattice = setting.lattice;
  const int warp = sameInWarp(warpIndex());
  const std::uint32_t index = blockIdx.x * Blocks + warp;
  if (warp < Blocks) {
    const bool any =
        index < lattice.blockCount() && findBricks(lattice, surface, grid, index, found[warp]);
    if (!any && laneIndex() == 0) found[warp].bricks = 0;
  }
  __syncthreads();  // Through this, the warps that read no block also follow the last kernel.
#pragma unroll 1
  for (int i = 0; i < Blocks; ++i) {
    fillSlots(lattice, surface, found[i], (warp + i) % kWarps * kBricksAtOnce,
              kWarps * kBricksAtOnce);
  }
}

}  // namespace

void classify(const Run& run, const VolumeView& volume) {
  const std::uint32_t blocks = run.setting.lattice.blockCount();
  const auto launch = [&](auto kernel, int each) {
    launchChained("classify the volume", kernel, blocksFor(blocks, each), kThreads, run,
                  run.setting, run.surface, volume.bits);
  };
  // A small grid cannot fill the GPU, so each of its blocks gets all the warps of a thread block.
  if (blocks <= 16U * run.multiprocessors) return launch(classifyVolumeKernel<1>, 1);
  launch(classifyVolumeKernel<kWarps>, kWarps);
}

}  // namespace metamarch::gpu
