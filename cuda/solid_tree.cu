// Prunes a tape, with a launch for each level of the tree and a thread block for each node. Lists
// take their room from one pool, by an atomic.
//
// Both passes are serial, and a lone warp is slow. So the first warps do only what must be in
// order, and all of them share the rest: fetching the steps and measuring their distances.
#include <vector>

#include "cuda/launch.cuh"
#include "cuda/solid_list.cuh"
#include "cuda/solid_tree.hpp"
#include "plan/engine.hpp"

namespace metamarch::gpu {
namespace {

/// Enough for a thousand solids at 512 samples, in 16 MB.
constexpr std::size_t kFirstItems = std::size_t{1} << 19;

/// If the lists could not have more items than this, in 64 MB, there is no need to count them.
constexpr std::size_t kUncountedItems = std::size_t{1} << 21;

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

/// The warps of a node at the top, which has a multiprocessor to itself, and of any other.
constexpr int kTopWarps = 32;
constexpr int kLowerWarps = 4;

/// The part of a list that a pass is working on.
template <int Warps>
struct Chunk {
  static constexpr int kItems = Warps == kTopWarps ? 64 : 32;

  Step steps[kItems];
  float distances[kItems][kBricksInBlock];
  Listed items[kItems];
};

/// A node's list, while it is being made.
struct Items {
  Listed* at;
  std::uint32_t count;
};

/// Lists the steps that a node takes from its parent, or none if there is no room. Each warp takes
/// a run of the parent's, and goes through it twice: to count, and then to copy.
template <int Warps>
__device__ __forceinline__ Items inherit(const Growth& growth, PrunedNode parent, int child) {
  __shared__ std::uint32_t counts[Warps];
  __shared__ unsigned long long first;
  const auto total = static_cast<std::uint32_t>(parent.count);
  const std::uint32_t run = blocksFor(total, Warps);
  const std::uint32_t end = min(run * (warpIndex() + 1), total);
  const auto go_through = [&](Listed* to) {
    std::uint32_t count = 0;
#pragma unroll 4
    for (std::uint32_t done = run * warpIndex(); done < end; done += kWarpLanes) {
      const std::uint32_t own = min(done + laneIndex(), end - 1);
      const bool top = parent.items == nullptr;
      const bool kept =
          (top || hasBit(parent.items[own].matters, child)) & (done + laneIndex() < end);
      const unsigned ballot = __ballot_sync(kAllLanes, kept);
      if (kept && to != nullptr) {
        to[count + votesBefore(ballot)] = {
            0, 0, 0, top ? growth.steps[own].entry : parent.items[own].entry, 0};
      }
      count += __popc(ballot);
    }
    return count;
  };
  const std::uint32_t own_count = go_through(nullptr);
  if (laneIndex() == 0) counts[warpIndex()] = own_count;
  __syncthreads();
  const std::uint32_t count = warpSum(laneIndex() < Warps ? counts[laneIndex()] : 0);
  const std::uint32_t before = warpSum(laneIndex() < warpIndex() ? counts[laneIndex()] : 0);
  if (threadIdx.x == 0) first = atomicAdd(growth.pool.taken, count);
  __syncthreads();
  if (first + count > growth.pool.capacity) return {};
  go_through(growth.pool.items + first + before);
  __syncthreads();
  return {growth.pool.items + first, sameInWarp(count)};
}

/// Writes one warp's half of an item's masks.
struct Recorder {
  Listed* item;
  int half;

  __device__ __forceinline__ void store(unsigned matters, unsigned overrides) const {
    if (laneIndex() != 0) return;
    reinterpret_cast<unsigned*>(&item->matters)[half] = matters;
    reinterpret_cast<unsigned*>(&item->overrides)[half] = overrides;
  }
  __device__ __forceinline__ void record(const bool (&matters)[1],
                                         const bool (&overrides)[1]) const {
    store(__ballot_sync(kAllLanes, matters[0]), __ballot_sync(kAllLanes, overrides[0]));
  }
  __device__ __forceinline__ void recordFirst() const { store(kAllLanes, kAllLanes); }
};

/// Bounds from a distance that has already been measured.
struct ChunkBounds : scalar::BoundsOver<1, Recorder> {
  float measured;

  __device__ __forceinline__ State shape(const Step& step) const {
    return around(step, {{measured, {}}});
  }
};

/// Each pair of warps takes a step at a time.
template <int Warps>
__device__ __forceinline__ void measureChunk(const Step* steps, const Listed* items, int count,
                                             const scalar::Triple (&centre)[1],
                                             Chunk<Warps>& chunk) {
  constexpr int kParts = sizeof(Step) / sizeof(float4);
  for (int i = threadIdx.x; i < count * kParts; i += Warps * kWarpLanes) {
    const Step* step = steps + (items[i / kParts].entry & kStepIndex);
    reinterpret_cast<float4*>(chunk.steps)[i] = reinterpret_cast<const float4*>(step)[i % kParts];
  }
  __syncthreads();
  for (int i = sameInWarp(warpIndex()) / 2; i < count; i += Warps / 2) {
    scalar::Distance distance[1]{};
    if ((chunk.steps[i].entry & (kOpens | kCloses)) == 0) {
      scalar::measure<true>(chunk.steps[i], centre, distance);
    }
    chunk.distances[i][threadIdx.x % kBricksInBlock] = distance[0].value;
  }
  __syncthreads();
}

/// The forward pass, with a child in each lane of the first two warps. It returns the children that
/// the surface may cross.
template <int Warps>
__device__ __forceinline__ Bits boundChildren(const Setting& setting, const Growth& growth, Int3 at,
                                              Items items, Chunk<Warps>& chunk) {
  __shared__ unsigned crossed[2];
  const Lattice& lattice = setting.lattice;
  const int warp = sameInWarp(warpIndex());
  const int samples = growth.level.childSamples();
  const Int3 first = growth.level.firstSample(lattice, at, threadIdx.x % kBricksInBlock);
  const auto cube = scalar::Cube::at(scalar::sampleAt(lattice.inField(first)), samples);
  Recorder recorder{nullptr, warp};
  ChunkBounds bounds{{{cube.centre}, scalar::radiusRound(cube.half), recorder}, 0};
  scalar::Folding<ChunkBounds>::Stack stack;
  scalar::Folding<ChunkBounds> folding{stack, bounds.constant(kNothing)};
  for (std::uint32_t done = 0; done < items.count; done += Chunk<Warps>::kItems) {
    const int count = min(items.count - done, std::uint32_t{Chunk<Warps>::kItems});
    measureChunk(growth.steps, items.at + done, count, bounds.centres, chunk);
    if (warp < 2) {
#pragma unroll 2
      for (int i = 0; i < count; ++i) {
        const Step step = chunk.steps[i];
        bounds.measured = chunk.distances[i][threadIdx.x];
        recorder.item = chunk.items + i;
        if (folding.started && (step.entry & (kOpens | kCloses | kHollows)) == 0) {
          bounds.apply(step, bounds.shape(step),
                       folding.result);  // The usual case, with one branch.
        } else {
          folding.take(step.entry, step, bounds);
        }
      }
    }
    __syncthreads();
    if (static_cast<int>(threadIdx.x) < count) {
      items.at[done + threadIdx.x].matters = chunk.items[threadIdx.x].matters;
      items.at[done + threadIdx.x].overrides = chunk.items[threadIdx.x].overrides;
    }
  }
  const scalar::Interval& values = folding.result.values[0];
  const unsigned own =
      __ballot_sync(kAllLanes, lattice.mayCross(first, samples, values.mayBeInside(setting.level),
                                                values.mayBeOutside(setting.level)));
  if (warp < 2 && laneIndex() == 0) crossed[warp] = own;
  __syncthreads();
  return Bits{crossed[1]} << 32 | crossed[0];
}

/// The backward pass, by one warp: lane 0 for the value and lane 1 for the colour, through items
/// that all lanes fetch. It returns those that matter to any child, which it moves to the end of
/// the list.
__device__ __forceinline__ Items pruneAndPack(Items items, Bits children, Listed* staged) {
  __shared__ Pruner::Group stacks[2][kMaxOpenGroups];
  __shared__ Bits verdicts[kWarpLanes][2];
  const int colored = laneIndex() % 2;
  Pruner pruner(colored != 0, children, stacks[colored]);
  Listed* const end = items.at + items.count;
  Listed* kept = end;
  const auto fetch = [&](int left) {
    return laneIndex() < left ? items.at[left - 1 - laneIndex()] : Listed{};
  };
  Listed next = fetch(static_cast<int>(items.count));
  for (int left = static_cast<int>(items.count); left > 0; left -= kWarpLanes) {
    const Entry entry = next.entry;
    staged[laneIndex()] = next;
    next = fetch(left - kWarpLanes);
    __syncwarp();
    // Past the list's start the items are blank, and nothing keeps them.
    constexpr int kAtOnce = 4;
    for (int done = 0; done < min(left, kWarpLanes) && laneIndex() < 2; done += kAtOnce) {
      Listed some[kAtOnce];
#pragma unroll
      for (int i = 0; i < kAtOnce; ++i) some[i] = staged[done + i];
#pragma unroll
      for (int i = 0; i < kAtOnce; ++i) {
        verdicts[done + i][colored] = pruner(some[i].entry, some[i].matters, some[i].overrides);
      }
    }
    __syncwarp();
    const Bits* own = verdicts[laneIndex()];
    const bool keeps = laneIndex() < left && own[1] != 0;
    const unsigned ballot = __ballot_sync(kAllLanes, keeps);
    if (keeps) kept[-1 - votesBefore(ballot)] = {own[1], 0, own[0], entry, 0};
    kept -= __popc(ballot);
  }
  return {kept, static_cast<std::uint32_t>(end - kept)};
}

template <int Warps>
__global__ void __launch_bounds__(Warps* kWarpLanes, 32 / Warps)
    growKernel(Setting setting, Growth growth) {
  followLastKernel();
  __shared__ Chunk<Warps> chunk;
  const Int3 at = unflatten(blockIdx.x, growth.level.nodes);
  const int child = indexInBlock(at);
  const PrunedNode parent = growth.parents != nullptr
                                ? growth.parents[growth.level.parentOf(at)]
                                : PrunedNode{~Bits{0}, nullptr, growth.step_count};
  PrunedNode node{};
  if (hasBit(parent.crossed, child)) {
    const Items items = inherit<Warps>(growth, parent, child);
    const Bits crossed = boundChildren(setting, growth, at, items, chunk);
    if (sameInWarp(warpIndex()) == 0 && crossed != 0) {
      const Items kept = pruneAndPack(items, crossed, chunk.items);
      node = {crossed, kept.at, kept.count};
    }
  }
  if (threadIdx.x == 0) growth.nodes[blockIdx.x] = node;
}

}  // namespace

FieldView<SolidField> SolidTree::grow(const Run& run, const Step* steps, std::uint32_t count) {
  constexpr const char* kAction = "prune the solids";
  const std::vector<TreeLevel> levels = treeLevels(run.setting.lattice, count);
  std::size_t node_count = 0;
  for (const TreeLevel& level : levels) node_count += level.count();
  PrunedNode* const all_nodes = nodes_.reserve<PrunedNode>(node_count);

  const std::size_t most = node_count * count;
  const bool counted = most > kUncountedItems;
  for (std::size_t room = counted ? kFirstItems : most;;) {
    const Pool pool{pool_.reserve<Listed>(room), taken_.reserve<unsigned long long>(1),
                    pool_.bytes() / sizeof(Listed)};
    check(cudaMemsetAsync(pool.taken, 0, sizeof(*pool.taken), run.stream), kAction);
    PrunedNode* nodes = all_nodes;
    const PrunedNode* parents = nullptr;
    for (const TreeLevel& level : levels) {
      const bool top = parents == nullptr;
      launchChained(kAction, top ? growKernel<kTopWarps> : growKernel<kLowerWarps>, level.count(),
                    (top ? kTopWarps : kLowerWarps) * kWarpLanes, run, run.setting,
                    Growth{steps, count, level, nodes, parents, pool});
      parents = nodes;
      nodes += level.count();
    }
    const std::uint64_t taken = counted ? run.download(pool.taken) : most;
    checkListed(taken);
    listed_ = static_cast<std::uint32_t>(taken);
    if (taken <= pool.capacity) return {steps, parents, nullptr};
    room = std::min(2 * taken, kMaxListed);  // Nodes that had no room also had no children.
  }
}

}  // namespace metamarch::gpu
