// A crowd of particles. A hundred may reach a brick, but only a few reach any one sample, so here
// each lane marks those that it needs, and goes through them at its own pace. The rest would add
// exactly zero, so the sums are the same as if every lane took them all.
#pragma once

#include "cuda/nearby.cuh"

namespace metamarch::gpu {

/// All of a particle's ball but its strength, which is 1, and its colour.
struct alignas(16) ParticleFrame {
  float scale;
  Float3 offset;

  __device__ __forceinline__ Ball ball(Float3 color = {}) const {
    const ParticleFrame all = *this;  // In one load.
    return {all.scale, all.offset, 1, color};
  }
};

/// A floor says nothing of an octant that is nearly as wide as the particles, unless they are
/// dense.
__device__ __forceinline__ bool isWideEnoughForFloors(const Ball& ball) {
  constexpr float kLeastReach = 4;  // In cells.
  return ball.scale < 1 / kLeastReach;
}

/// Lanes read different particles at once, which only shared memory does quickly.
struct CrowdList {
  static constexpr int kCapacity = NearbyList::kCapacity;
  static constexpr bool kHoldsAll = false;

  ParticleFrame frames[kCapacity];
  std::uint32_t indices[kCapacity];
  /// For each lane, a bit for each place in the list, from the highest bit of the first word down.
  std::uint32_t marks[kCapacity / 32][kWarpLanes];

  __device__ __forceinline__ void keep(int place, std::uint32_t index, const Ball& ball) {
    frames[place] = {ball.scale, ball.offset};
    indices[place] = index;
  }

  __device__ __forceinline__ Ball at(int place, const Ball* balls) const {
    return frames[place].ball(balls[indices[place]].color);
  }
};

using Crowd = Nearby<CubicBalls, CrowdList>;

/// Shifts the sign of `value` in as the lowest bit, which takes one instruction and no comparison.
__device__ __forceinline__ unsigned withSign(unsigned bits, float value) {
  return __funnelshift_l(__float_as_uint(value), bits, 1);
}

/// Hands `sum` the particles in the list that this lane has marked.
template <class Sum>
__device__ __forceinline__ void forEachMarked(const Crowd& crowd, Sum& sum) {
  int last = -1;  // The place of the lowest bit of `rest`.
  unsigned rest = 0;
  const auto refill = [&] {
    for (; rest == 0 && last + 1 < crowd.size(); last += 32)
      rest = crowd.list().marks[(last + 1) / 32U][laneIndex()];
    __syncwarp();
  };
  for (refill(); __any_sync(kAllLanes, rest != 0); refill()) {
    if (rest != 0) {
      const int bit = highestBit(rest);
      rest ^= 1U << bit;
      sum(crowd.at(last - bit));
    }
  }
}

/// The particles that reach each lane's own edge.
class NearEdge {
 public:
  __device__ __forceinline__ NearEdge(Crowd& crowd, const scalar::Edge& edge)
      : crowd_(crowd), middle_(scalar::mulAdd(edge.step, 0.5F, edge.inside)) {
    if (crowd_.allListed()) mark();
  }

  template <class Sum>
  __device__ __forceinline__ void forEach(Sum& sum) {
    crowd_.forEachListful([&] {
      if (!crowd_.allListed()) mark();
      forEachMarked(crowd_, sum);
    });
  }

 private:
  __device__ __forceinline__ void mark() {
    for (int first = 0; first < crowd_.size(); first += 32) {
      const int count = min(crowd_.size() - first, 32);
      unsigned marks = 0;
#pragma unroll 4
      for (int i = 0; i < count; ++i) {
        const Ball ball = crowd_.at(first + i);
        const float reach = scalar::mulAdd(ball.scale, 0.5F + kReachSlack, 1);
        marks =
            withSign(marks, -scalar::lessSquared(reach * reach, scalar::separation(ball, middle_)));
      }
      crowd_.list().marks[first / 32][laneIndex()] = marks << 32 - count;
    }
  }

  Crowd& crowd_;
  scalar::Triple middle_;
};

}  // namespace metamarch::gpu
