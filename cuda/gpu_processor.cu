// A sheet's memory, scans and sorts.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <functional>

#include "cuda/gpu_processor.hpp"
#include "cuda/launch.cuh"
#include "cuda/scratch.cuh"

namespace metamarch::gpu {
namespace {

using sheet::Index;
using sheet::Tally;

class SheetBuffer final : public sheet::Buffer {
 public:
  void* reserve(std::size_t bytes) override { return memory_.reserve<char>(bytes); }
  std::size_t bytes() const override { return memory_.bytes(); }

 private:
  DeviceBuffer memory_;
};

/// The items and then a zero, so that an exclusive scan of one more ends with their total.
struct ItemOrZero {
  const Tally* items;
  Index count;

  __host__ __device__ Tally operator()(Index i) const { return i < count ? items[i] : Tally{}; }
};

__global__ void countUpKernel(Index* indices, Index count) {
  const Index i = threadInGrid();
  if (i < count) indices[i] = i;
}

__global__ void __launch_bounds__(kThreads)
    seedsKernel(Setting setting, Surface surface, sheet::Seed* seeds, sheet::BlockSeeds* blocks) {
  followLastKernel();
  const std::uint32_t index = warpInGrid();
  if (index >= setting.lattice.blockCount()) return;
  const Block block = surface.blocks[index];
  const Brick* bricks = surface.bricks + block.first_slot;
  const auto first = static_cast<Index>(
      block.bricks != 0 ? surface.groups[index / kGroupBlocks].triangles + bricks->first.triangles
                        : 0);
  Bits seeded = 0;
#pragma unroll
  for (int half = 0; half < kBricksInBlock; half += kWarpLanes) {
    const int bit = half + laneIndex();
    const Brick& brick = bricks[countBits(block.bricks & lowBits(bit))];
    const bool has_seed = hasBit(block.bricks, bit) && !isEmpty(brick.counts);
    seeded |= Bits{__ballot_sync(kAllLanes, has_seed)} << half;
    if (has_seed) seeds[first + countBits(seeded & lowBits(bit))] = {brick.bits, brick.at};
  }
  if (laneIndex() == 0) blocks[index] = {seeded, first};
}

}  // namespace

void writeSeeds(const Run& run, sheet::Seed* seeds, sheet::BlockSeeds* blocks) {
  launchOverBlocks("list the bricks", seedsKernel, run, Turn{}, seeds, blocks);
}

std::unique_ptr<sheet::Buffer> GpuProcessor::makeBuffer() {
  return std::make_unique<SheetBuffer>();
}

void GpuProcessor::toHost(const void* from, void* to, std::size_t bytes) {
  queue_.download(from, to, bytes);
}

void GpuProcessor::fromHost(const void* from, void* to, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, queue_.stream), "finish the mesh");
}

void GpuProcessor::scan(Tally* items, std::size_t count) {
  const auto padded = thrust::make_transform_iterator(thrust::counting_iterator<Index>(0),
                                                      ItemOrZero{items, static_cast<Index>(count)});
  runWithScratch("scan the counts", scratch_, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveScan(scratch, bytes, padded, items, std::plus<>{}, Tally{},
                                          static_cast<int>(count + 1), queue_.stream);
  });
}

void GpuProcessor::sort(const Key* keys, Index count, int bits, Key* sorted, Index* order) {
  constexpr const char* kAction = "sort the keys";
  if (count == 0) return;
  Index* indices = indices_.reserve<Index>(count);
  launch(kAction, countUpKernel, blocksFor(count, kThreads), kThreads, queue_.stream, indices,
         count);
  runWithScratch(kAction, scratch_, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, sorted, indices, order,
                                           static_cast<int>(count), 0, bits, queue_.stream);
  });
}

void GpuProcessor::finish() {
  wait(queue_.stream, "finish the mesh");
}

}  // namespace metamarch::gpu
