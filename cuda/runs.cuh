// Numbering the set bits of a brick's layers, both ways: from a bit to its number (its *rank*), and
// from a number to its bit (*select*). A run is one layer's crossed edges along one axis, or its
// active cells.
#pragma once

#include "core/brick.hpp"
#include "cuda/warp.cuh"

namespace metamarch::gpu {

/// A GPU's registers have 32 bits, so each half of a run has the number of its own first bit.
struct alignas(8) HalfRun {
  std::uint32_t bits;
  std::uint32_t first;

  /// Only the low five bits of `bit` count.
  __device__ __forceinline__ std::uint32_t rank(unsigned bit) const {
    return first + __popc(__funnelshift_r(0, bits, bit));
  }
};

struct alignas(16) NumberedRun {
  HalfRun halves[2];

  static __device__ __forceinline__ NumberedRun of(Bits bits, std::uint32_t first) {
    const auto low = static_cast<std::uint32_t>(bits);
    return {{{low, first}, {static_cast<std::uint32_t>(bits >> 32), first + __popc(low)}}};
  }
};

/// The vertices on all the edges that a brick's cells touch. Those on its far faces belong to its
/// neighbours: `side` has bit 0 for the next brick in x and bit 1 for the next in y, and layer 7 is
/// the first layer of the bricks above. An edge is found by its key:
///
///   bits  12 11 | 10 9 | 8 7 6 | 5 4 3 | 2 1 0      plus kSkew runs for each step of the axis
///         axis  | side |   z   |   y   |   x
struct EdgeRuns {
  /// Puts the three axes of a layer, which a warp reads at once, in different banks.
  static constexpr int kSkew = 3;
  static constexpr int kRunsPerAxis = 4 * kBrickSamples + kSkew;
  static constexpr unsigned kNextInX = 1 << 9;
  static constexpr unsigned kNextInY = 1 << 10;

  NumberedRun runs[3 * kRunsPerAxis - kSkew];

  static __device__ __forceinline__ int runOf(int side, int axis, int z) {
    return axis * kRunsPerAxis + side * kBrickSamples + z;
  }

  /// An edge of a cell, given what it adds to the cell's id. It names each side that it can be on.
  static constexpr __host__ __device__ unsigned stepTo(int offset) {
    return (offset & 511) + (offset >> 9) * kRunsPerAxis * 64 + (offset & 1) * kNextInX +
           (offset >> 3 & 1) * kNextInY;
  }

  /// A cell's id, with the sides that it touches. The sums carry if x or y is 6.
  static __device__ __forceinline__ unsigned withSides(unsigned cell) {
    return cell | ((cell & 7) + 2 & 8) * (kNextInX / 8) | ((cell & 63) + 16 & 64) * (kNextInY / 64);
  }

  /// The vertex on an edge of a cell `withSides`. Bits of `cell` above those are ignored.
  __device__ __forceinline__ std::uint32_t vertexAt(unsigned cell, unsigned step) const {
    const unsigned key = (cell & 511) + (step & (cell | ~(kNextInX | kNextInY)));
    return reinterpret_cast<const HalfRun*>(runs)[key / 32].rank(key);
  }

  /// Records one layer of this brick or a neighbour, whose vertices are numbered from `first`.
  __device__ __forceinline__ void setLayer(int side, int z, const Bits* edges,
                                           std::uint32_t first) {
    // The shift brings a neighbour's column or row 0 to position 7, and keeps the order of bits.
    const int shift = (side & 1) * 7 + (side >> 1) * 56;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      runs[runOf(side, axis, z)] = NumberedRun::of(edges[axis] << shift, first);
      first += countBits(edges[axis]);
    }
  }
};

/// Hands out the bits of up to 32 runs in order, one to each lane at a time.
///
/// A lane must learn which run holds its number, and a search would take five steps. Instead, each
/// run that starts among the next 32 numbers marks its place in one word. The marks up to a lane's
/// own place then count the runs that it has to pass.
class RunWalk {
 public:
  /// In shared memory: the runs that are not empty, each as its id's upper bits and its index.
  using Order = std::uint32_t[kWarpLanes];

  /// Each lane that `has_run` names one, whose numbers follow those of the lane before.
  __device__ __forceinline__ RunWalk(const NumberedRun* runs, int run, int first_id, bool has_run,
                                     Order& order)
      : runs_(runs), ahead_(order) {
    const NumberedRun own = runs[run];
    const bool used = has_run && (own.halves[0].bits | own.halves[1].bits) != 0;
    const unsigned ballot = __ballot_sync(kAllLanes, used);
    if (used) order[votesBefore(ballot)] = first_id << 16 | run * sizeof(NumberedRun);
    start_ = own.halves[0].first;
    used_ = used ? 1 : 0;
    __syncwarp();
  }

  /// The id of bit number `first` + the lane's index. Each call's `first` must be 32 more than the
  /// last one's. Lanes from `count` on repeat the last bit, which keeps the warp together.
  __device__ __forceinline__ int next(std::uint32_t first, int count) {
    const unsigned marks = warpOr(__funnelshift_lc(0, used_, start_ - first));
    const std::uint32_t entry = ahead_[__popc(marks << (kWarpLanes - 1 - laneIndex())) - 1];
    ahead_ += __popc(marks);
    const NumberedRun run = *reinterpret_cast<const NumberedRun*>(
        reinterpret_cast<const char*>(runs_) + (entry & 0xFFFF));
    const std::uint32_t number = first + min(laneIndex(), count - 1);
    const bool high = number >= run.halves[1].first;
    const HalfRun half = high ? run.halves[1] : run.halves[0];
    return (entry >> 16) + (high ? 32 : 0) + nthBit(half.bits, number - half.first);
  }

 private:
  const NumberedRun* runs_;
  const std::uint32_t* ahead_;  ///< The first run that has not begun.
  std::uint32_t start_;
  std::uint32_t used_;
};

}  // namespace metamarch::gpu
