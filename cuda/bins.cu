#include <bit>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "core/reach.hpp"
#include "cuda/bins.hpp"
#include "cuda/launch.cuh"
#include "cuda/scratch.cuh"
#include "plan/engine.hpp"

namespace metamarch::gpu {
namespace {

constexpr int kBinThreads = 256;

/// Stops just past the limit, so that a 32-bit sum can tell when it is exceeded.
struct SaturatingSum {
  __host__ __device__ std::uint32_t operator()(std::uint32_t a, std::uint32_t b) const {
    return std::uint64_t{a} + b > kMaxBinEntries ? kMaxBinEntries + 1 : a + b;
  }
};

/// The slices of a block, along one axis, that are not among `size` bricks from brick `first`.
__device__ __forceinline__ std::uint32_t missedSlices(int block, int first, int size) {
  const int from = clampInt(first - block * kBlockBricks, 0, kBlockBricks);
  const int to = clampInt(first + size - block * kBlockBricks, 0, kBlockBricks);
  return ~((1U << to) - (1U << from)) & 0xF;
}

template <class Element>
__global__ void countKernel(Lattice lattice, const Element* elements, std::uint32_t count,
                            std::uint32_t* counts) {
  const std::uint32_t i = threadInGrid<kBinThreads>();
  if (i < count) counts[i] = blocksReached(lattice, Element(elements[i])).count();
}

/// A warp takes 32 elements and shares out their entries, so that elements of all sizes keep its
/// lanes busy. Where they are large, the rows of the grid share out those entries too.
///
/// An entry's key has its block in the low `block_bits` bits, and above them the slices of the
/// block that the element misses, as far as they fit.
template <class Element>
__global__ void listKernel(Lattice lattice, const Element* elements, std::uint32_t count,
                           const std::uint32_t* ends, int block_bits, std::uint32_t* keys,
                           std::uint32_t* entries) {
  const std::uint32_t first_element = threadInGrid<kBinThreads>() - laneIndex();
  if (first_element >= count) return;
  const std::uint32_t own = min(threadInGrid<kBinThreads>(), count - 1);
  const std::uint32_t own_end = ends[own];
  const IndexBox own_bricks = bricksReached(lattice, Element(elements[own]));
  const std::uint32_t end = __shfl_sync(kAllLanes, own_end, kWarpLanes - 1);
  std::uint32_t done = first_element == 0 ? 0 : ends[first_element - 1];
  for (done += blockIdx.y * kWarpLanes; done < end; done += gridDim.y * kWarpLanes) {
    const std::uint32_t entry = min(done + laneIndex(), end - 1);
    int lane = 0;
#pragma unroll
    for (int step = kWarpLanes / 2; step > 0; step /= 2) {
      if (__shfl_sync(kAllLanes, own_end, lane + step - 1) <= entry) lane += step;
    }
    const auto fetch = [&](Int3 value) {
      return Int3{__shfl_sync(kAllLanes, value.x, lane), __shfl_sync(kAllLanes, value.y, lane),
                  __shfl_sync(kAllLanes, value.z, lane)};
    };
    const IndexBox bricks{fetch(own_bricks.first), fetch(own_bricks.size)};
    const IndexBox blocks = blocksHolding(bricks);
    const Int3 block =
        blocks.first + unflatten(__shfl_sync(kAllLanes, own_end, lane) - 1 - entry, blocks.size);
    const std::uint32_t missed = missedSlices(block.x, bricks.first.x, bricks.size.x) |
                                 missedSlices(block.y, bricks.first.y, bricks.size.y) << 4 |
                                 missedSlices(block.z, bricks.first.z, bricks.size.z) << 8;
    if (done + laneIndex() >= end) continue;
    keys[entry] = lattice.blockIndex(block) | missed << block_bits;
    entries[entry] = first_element + lane;
  }
}

/// From the sorted keys: where each block's entries start, and the bits of BinLists::misses.
__global__ void indexKernel(const std::uint32_t* keys, std::uint32_t entry_count, int block_bits,
                            std::uint32_t block_count, std::uint32_t* starts, std::uint32_t* misses,
                            std::size_t pitch) {
  const std::uint32_t i = threadInGrid<kBinThreads>();
  const std::uint32_t slice = transpose<1>(i < entry_count ? keys[i] >> block_bits : 0);
  if (laneIndex() < BinLists::kSlices && i / 32 < pitch)
    misses[laneIndex() * pitch + i / 32] = slice;
  if (i > block_count) return;
  starts[i] = firstWhere(0, entry_count, [&](std::uint32_t entry) {
    return (keys[entry] & (1U << block_bits) - 1) >= i;
  });
}

}  // namespace

template <class Element>
BinLists Bins::fill(const Lattice& lattice, const Element* elements, std::uint32_t count,
                    const Queue& queue) {
  constexpr const char* kAction = "sort the elements into blocks";
  cudaStream_t stream = queue.stream;
  auto* ends = ends_.reserve<std::uint32_t>(count);
  launch(kAction, countKernel<Element>, blocksFor(count, kBinThreads), kBinThreads, stream, lattice,
         elements, count, ends);
  runWithScratch(kAction, scratch_, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveScan(scratch, bytes, ends, ends, SaturatingSum{},
                                          static_cast<int>(count), stream);
  });
  const std::uint32_t total = queue.download(ends + count - 1);
  checkBinEntries(total);
  entry_count_ = total;

  const auto room = [&](DeviceBuffer& buffer) { return buffer.reserve<std::uint32_t>(total + 1); };
  cub::DoubleBuffer<std::uint32_t> keys(room(keys_[0]), room(keys_[1]));
  cub::DoubleBuffer<std::uint32_t> entries(room(entries_[0]), room(entries_[1]));
  const std::uint32_t block_count = lattice.blockCount();
  const auto block_bits = static_cast<int>(std::bit_width(block_count));
  if (total > 0) {
    const dim3 blocks(blocksFor(count, kBinThreads), std::min(total / count / 16 + 1, 1024U));
    launch(kAction, listKernel<Element>, blocks, kBinThreads, stream, lattice, elements, count,
           ends, block_bits, keys.Current(), entries.Current());
    runWithScratch(kAction, scratch_, [&](void* scratch, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, entries, static_cast<int>(total),
                                             0, block_bits, stream);
    });
  }
  auto* starts = starts_.reserve<std::uint32_t>(block_count + 1);
  const std::size_t pitch = blocksFor(total, 32);
  auto* misses = misses_.reserve<std::uint32_t>(BinLists::kSlices * pitch);
  launch(kAction, indexKernel, blocksFor(std::max(total, block_count + 1), kBinThreads),
         kBinThreads, stream, keys.Current(), total, block_bits, block_count, starts, misses,
         pitch);
  return {starts, entries.Current(), misses, pitch};
}

template BinLists Bins::fill(const Lattice&, const Ball*, std::uint32_t, const Queue&);
template BinLists Bins::fill(const Lattice&, const Shape*, std::uint32_t, const Queue&);

std::size_t Bins::bytes() const {
  return ends_.bytes() + keys_[0].bytes() + keys_[1].bytes() + entries_[0].bytes() +
         entries_[1].bytes() + starts_.bytes() + misses_.bytes() + scratch_.bytes();
}

}  // namespace metamarch::gpu
