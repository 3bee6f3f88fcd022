#include <bit>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "core/reach.hpp"
#include "cuda/bins.hpp"
#include "cuda/scratch.cuh"
#include "cuda/warp.cuh"
#include "plan/engine.hpp"

namespace metamarch::gpu {
namespace {

constexpr int kBinThreads = 256;

__device__ __forceinline__ std::uint32_t threadInGrid() {
  return blockIdx.x * kBinThreads + threadIdx.x;
}

/// Stops just past the limit, so that a 32-bit sum can tell when it is exceeded.
struct SaturatingSum {
  __host__ __device__ std::uint32_t operator()(std::uint32_t a, std::uint32_t b) const {
    return std::uint64_t{a} + b > kMaxBinEntries ? kMaxBinEntries + 1 : a + b;
  }
};

/// How many of the numbers are less than `limit` in the bits of `mask`, by which they are sorted.
__device__ __forceinline__ std::uint32_t countBelow(const std::uint32_t* sorted, std::uint32_t size,
                                                    std::uint32_t limit, std::uint32_t mask = ~0U) {
  std::uint32_t low = 0;
  while (low < size) {
    const std::uint32_t middle = low + (size - low) / 2;
    if ((sorted[middle] & mask) < limit) {
      low = middle + 1;
    } else {
      size = middle;
    }
  }
  return low;
}

/// The slices of a block, along one axis, that are not among `size` bricks from brick `first`.
__device__ __forceinline__ std::uint32_t missedSlices(int block, int first, int size) {
  const int from = clampInt(first - block * kBlockBricks, 0, kBlockBricks);
  const int to = clampInt(first + size - block * kBlockBricks, 0, kBlockBricks);
  return ~((1U << to) - (1U << from)) & 0xF;
}

template <class Element>
__global__ void countKernel(Lattice lattice, const Element* elements, std::uint32_t count,
                            std::uint32_t* counts) {
  const std::uint32_t i = threadInGrid();
  if (i < count) counts[i] = blocksReached(lattice, Element(elements[i])).count();
}

/// A thread for each entry, so that one huge element is no slower than many small ones.
template <class Element>
__global__ void listKernel(Lattice lattice, const Element* elements, std::uint32_t count,
                           const std::uint32_t* ends, int block_bits, std::uint32_t* keys,
                           std::uint32_t* entries) {
  const std::uint32_t entry = threadInGrid();
  if (entry >= ends[count - 1]) return;
  const std::uint32_t element = countBelow(ends, count, entry + 1);
  const IndexBox bricks = bricksReached(lattice, Element(elements[element]));
  const IndexBox blocks = blocksHolding(bricks);
  const Int3 block = blocks.first + unflatten(ends[element] - 1 - entry, blocks.size);
  const std::uint32_t missed = missedSlices(block.x, bricks.first.x, bricks.size.x) |
                               missedSlices(block.y, bricks.first.y, bricks.size.y) << 4 |
                               missedSlices(block.z, bricks.first.z, bricks.size.z) << 8;
  keys[entry] = lattice.blockIndex(block) | missed << block_bits;
  entries[entry] = element;
}

__global__ void startsKernel(const std::uint32_t* keys, std::uint32_t entry_count, int block_bits,
                             std::uint32_t block_count, std::uint32_t* starts) {
  const std::uint32_t block = threadInGrid();
  if (block > block_count) return;
  starts[block] = countBelow(keys, entry_count, block, (1U << block_bits) - 1);
}

}  // namespace

template <class Element>
BinLists Bins::fill(const Lattice& lattice, const Element* elements, std::uint32_t count,
                    cudaStream_t stream) {
  constexpr const char* kAction = "sort the elements into blocks";
  auto* ends = ends_.reserve<std::uint32_t>(count);
  launch(kAction, countKernel<Element>, blocksFor(count, kBinThreads), kBinThreads, stream, lattice,
         elements, count, ends);
  runWithScratch(kAction, scratch_, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveScan(scratch, bytes, ends, ends, SaturatingSum{},
                                          static_cast<int>(count), stream);
  });
  const std::uint32_t total = download(ends + count - 1, stream);
  checkBinEntries(total);
  entry_count_ = total;

  const auto room = [&](DeviceBuffer& buffer) { return buffer.reserve<std::uint32_t>(total + 1); };
  cub::DoubleBuffer<std::uint32_t> keys(room(keys_[0]), room(keys_[1]));
  cub::DoubleBuffer<std::uint32_t> entries(room(entries_[0]), room(entries_[1]));
  const std::uint32_t block_count = lattice.blockCount();
  const auto block_bits = static_cast<int>(std::bit_width(block_count));
  if (total > 0) {
    launch(kAction, listKernel<Element>, blocksFor(total, kBinThreads), kBinThreads, stream,
           lattice, elements, count, ends, block_bits, keys.Current(), entries.Current());
    runWithScratch(kAction, scratch_, [&](void* scratch, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, entries, static_cast<int>(total),
                                             0, block_bits, stream);
    });
  }
  auto* starts = starts_.reserve<std::uint32_t>(block_count + 1);
  launch(kAction, startsKernel, blocksFor(block_count + 1, kBinThreads), kBinThreads, stream,
         keys.Current(), total, block_bits, block_count, starts);
  return {starts, entries.Current(), keys.Current(), block_bits};
}

template BinLists Bins::fill(const Lattice&, const Ball*, std::uint32_t, cudaStream_t);
template BinLists Bins::fill(const Lattice&, const Shape*, std::uint32_t, cudaStream_t);

std::size_t Bins::bytes() const {
  return ends_.bytes() + keys_[0].bytes() + keys_[1].bytes() + entries_[0].bytes() +
         entries_[1].bytes() + starts_.bytes() + scratch_.bytes();
}

}  // namespace metamarch::gpu
