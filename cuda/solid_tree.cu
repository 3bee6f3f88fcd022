// Prunes a tape, with a launch for each level of the tree, a warp for each node and two of its
// children in each lane. Lists take their room from one pool, by an atomic.
#include <vector>

#include "cuda/solid_list.cuh"
#include "cuda/solid_tree.hpp"
#include "plan/engine.hpp"

namespace metamarch::gpu {
namespace {

/// Enough for a thousand solids at 512 samples, in 16 MB.
constexpr std::size_t kFirstItems = std::size_t{1} << 19;

struct Pool {
  Listed* items;
  unsigned long long* taken;  ///< It counts on when there is no more room.
  std::size_t capacity;
};

struct Growth {
  const Step* steps;
  std::uint32_t step_count;
  TreeLevel level;
  PrunedNode* nodes;
  const PrunedNode* parents;  ///< Null at the top.
  Pool pool;
};

/// A node's own list, for the forward pass.
struct NodeList {
  const Step* steps;
  Listed* items;
  std::uint32_t count;
  std::uint32_t position = 0;
  Entry own_entry = 0;

  __device__ __forceinline__ bool next(Entry& entry) {
    if (position == count) return false;
    if (position % kWarpLanes == 0) {
      own_entry = items[min(position + laneIndex(), count - 1)].entry;
      // The steps are taken one after another, and each would wait for its own memory.
      const char* step = reinterpret_cast<const char*>(steps + (own_entry & kStepIndex));
      for (unsigned sector = 0; sector < sizeof(Step); sector += 32) {
        asm volatile("prefetch.global.L1 [%0];" ::"l"(step + sector));
      }
    }
    entry = __shfl_sync(kAllLanes, own_entry, position++ % kWarpLanes);
    return true;
  }

  static __device__ __forceinline__ Bits maskOf(const bool (&votes)[2]) {
    return __ballot_sync(kAllLanes, votes[0]) | Bits{__ballot_sync(kAllLanes, votes[1])} << 32;
  }

  __device__ __forceinline__ void record(const bool (&matters)[2], const bool (&overrides)[2]) {
    const Bits masks[] = {maskOf(matters), maskOf(overrides)};
    if (laneIndex() != 0) return;
    items[position - 1].matters = masks[0];
    items[position - 1].overrides = masks[1];
  }
};

/// Counts the steps that a node takes from its parent, and lists them too unless `to` is null.
__device__ __forceinline__ std::uint32_t inherit(const Growth& growth, PrunedNode parent, int child,
                                                 Listed* to) {
  std::uint32_t count = 0;
  for (std::uint32_t done = 0; done < parent.count; done += kWarpLanes) {
    const std::uint32_t own = min(done + laneIndex(), static_cast<std::uint32_t>(parent.count) - 1);
    const Listed* item = growth.parents != nullptr ? parent.items + own : nullptr;
    const bool kept =
        own == done + laneIndex() && (item == nullptr || hasBit(item->matters, child));
    const unsigned ballot = __ballot_sync(kAllLanes, kept);
    if (kept && to != nullptr) {
      to[count + votesBefore(ballot)] = {
          0, 0, 0, item != nullptr ? item->entry : growth.steps[own].entry, 0};
    }
    count += __popc(ballot);
  }
  return count;
}

/// The forward pass. Returns the children that the surface may cross.
__device__ __forceinline__ Bits boundChildren(const Setting& setting, const Growth& growth, Int3 at,
                                              NodeList list) {
  const Lattice& lattice = setting.lattice;
  const int samples = growth.level.childSamples();
  const auto first = [&](int half) {
    return growth.level.firstSample(lattice, at, half * kWarpLanes + laneIndex());
  };
  const auto cube = [&](int half) {
    return scalar::Cube::at(scalar::sampleAt(lattice.inField(first(half))), samples);
  };
  const scalar::BoundsOver<2, NodeList> bounds{
      {cube(0).centre, cube(1).centre}, cube(0).half, list};
  const auto result = scalar::fold(growth.steps, list, bounds);
  const auto crossed = [&](int half) {
    return lattice.mayCross(first(half), samples, result.values[half].mayBeInside(setting.level),
                            result.values[half].mayBeOutside(setting.level));
  };
  return NodeList::maskOf({crossed(0), crossed(1)});
}

/// The backward pass is serial, so one lane makes it, through items that all lanes fetch for it.
__device__ __forceinline__ void pruneBackwards(Listed* items, std::uint32_t count, Bits children) {
  __shared__ Pruner pruner;
  __shared__ Listed staged[kWarpLanes];
  if (laneIndex() == 0) pruner.start(children);
  while (count > 0) {
    const int taken = min(count, std::uint32_t{kWarpLanes});
    count -= taken;
    __syncwarp();
    if (laneIndex() < taken) staged[laneIndex()] = items[count + laneIndex()];
    __syncwarp();
    if (laneIndex() == 0) {
      for (int i = taken - 1; i >= 0; --i) pruner(staged[i]);
    }
    __syncwarp();
    if (laneIndex() < taken) items[count + laneIndex()] = staged[laneIndex()];
  }
}

/// A thread block is one warp.
__global__ void __launch_bounds__(kWarpLanes) growKernel(Setting setting, Growth growth) {
  const Int3 at = unflatten(blockIdx.x, growth.level.nodes);
  const int child = indexInBlock(at);
  const PrunedNode parent = growth.parents != nullptr
                                ? growth.parents[growth.level.parentOf(at)]
                                : PrunedNode{~Bits{0}, nullptr, growth.step_count};
  PrunedNode node{};
  if (hasBit(parent.crossed, child)) {
    const std::uint32_t count = inherit(growth, parent, child, nullptr);
    unsigned long long first = 0;
    if (laneIndex() == 0) first = atomicAdd(growth.pool.taken, count);
    first = __shfl_sync(kAllLanes, first, 0);
    if (first + count <= growth.pool.capacity) {
      Listed* items = growth.pool.items + first;
      inherit(growth, parent, child, items);
      __syncwarp();
      node = {boundChildren(setting, growth, at, {growth.steps, items, count}), items, count};
      if (node.crossed != 0) pruneBackwards(items, count, node.crossed);
    }
  }
  if (laneIndex() == 0) growth.nodes[blockIdx.x] = node;
}

}  // namespace

FieldView<SolidField> SolidTree::grow(const Run& run, const Step* steps, std::uint32_t count) {
  constexpr const char* kAction = "prune the solids";
  const std::vector<TreeLevel> levels = treeLevels(run.setting.lattice, count);
  std::size_t node_count = 0;
  for (const TreeLevel& level : levels) node_count += level.count();
  PrunedNode* const all_nodes = nodes_.reserve<PrunedNode>(node_count);

  for (std::size_t room = kFirstItems;;) {
    const Pool pool{pool_.reserve<Listed>(room), taken_.reserve<unsigned long long>(1),
                    pool_.bytes() / sizeof(Listed)};
    check(cudaMemsetAsync(pool.taken, 0, sizeof(*pool.taken), run.stream), kAction);
    PrunedNode* nodes = all_nodes;
    const PrunedNode* parents = nullptr;
    for (const TreeLevel& level : levels) {
      launch(kAction, growKernel, level.count(), kWarpLanes, run.stream, run.setting,
             Growth{steps, count, level, nodes, parents, pool});
      parents = nodes;
      nodes += level.count();
    }
    const std::uint64_t taken = download(pool.taken, run.stream);
    checkListed(taken);
    listed_ = static_cast<std::uint32_t>(taken);
    if (taken <= pool.capacity) return {steps, parents};
    room = std::min(2 * taken, kMaxListed);  // Nodes that had no room also had no children.
  }
}

}  // namespace metamarch::gpu
