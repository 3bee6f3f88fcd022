// Evaluates a crowd of particles at the samples of each slot's brick. Each lane has a *tile* of
// 2 x 2 x 4 samples, and adds only the particles that reach it. A lane's index says where that is:
//
//   bits  4 3 2 | 1 0
//         z y x | y x      Its octant in the brick, and its place in that.
#include "cuda/classify_bricks.cuh"
#include "cuda/crowd.cuh"
#include "cuda/launch.cuh"

namespace metamarch::gpu {
namespace {

using scalar::Triple;

constexpr int kTileSamples = 16;

__device__ __forceinline__ Int3 tileAt(int lane) {
  return octantAt(lane >> 2) + Int3{lane & 1, lane >> 1 & 1, 0} * 2;
}

/// A bit for each tile of the brick at `corner` that the ball may reach.
__device__ __forceinline__ unsigned tilesReached(const Ball& ball, Triple corner) {
  const auto gap = [&](float from, int first, float offset, float half) {
    const float apart = scalar::mulAdd(from + (first + half), ball.scale, offset);
    return __saturatef(scalar::negMulAdd(half + kReachSlack, ball.scale, fabsf(apart)));
  };
  unsigned tiles = 0;
#pragma unroll
  for (int lane = kWarpLanes - 1; lane >= 0; --lane) {
    const Int3 at = tileAt(lane);
    const float x = gap(corner.x, at.x, ball.offset.x, 0.5F);
    const float y = gap(corner.y, at.y, ball.offset.y, 0.5F);
    const float z = gap(corner.z, at.z, ball.offset.z, 1.5F);
    tiles = withSign(tiles, fmaf(z, z, fmaf(y, y, fmaf(x, x, -1))));
  }
  return tiles;
}

/// Each lane takes a particle and finds its tiles. A transpose then gives each tile its particles.
__device__ __forceinline__ void markTiles(const Crowd& crowd, Triple corner, bool wanted) {
  for (int first = 0; first < crowd.size(); first += kWarpLanes) {
    const int place = first + kWarpLanes - 1 - laneIndex();
    const unsigned tiles = tilesReached(crowd.at(min(place, crowd.size() - 1)), corner);
    const unsigned marks = transpose<1>(place < crowd.size() ? tiles : 0);
    crowd.list().marks[first / 32][laneIndex()] = wanted ? marks : 0;
  }
}

struct TileSum {
  Triple corner;
  float values[kTileSamples] = {};  ///< With x fastest.

  __device__ __forceinline__ void operator()(const Ball& ball) {
#pragma unroll
    for (int i = 0; i < kTileSamples; ++i) {
      const Triple step = scalar::sampleAt({i & 1, i >> 1 & 1, i >> 2});
      values[i] = scalar::addTerm<CubicBalls>(ball, scalar::plus(corner, step), values[i]);
    }
  }
};

/// From each lane's tile to its own layer of the brick. Eight lanes' tiles make half of four
/// layers.
__device__ __forceinline__ Bits ownLayerOf(const TileSum& tile, const Level& level) {
  const Int3 at = tileAt(laneIndex());
  unsigned own = 0;
#pragma unroll
  for (int z = 0; z < kOctantSamples; ++z) {
    unsigned half_layer = 0;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (scalar::holds(level, tile.values[4 * z + i])) half_layer |= 1U << (i & 1) + 4 * (i & 2);
    }
    half_layer <<= at.x + 8 * (at.y & 3);
#pragma unroll
    for (int step = 1; step < 8; step *= 2)
      half_layer |= __shfl_xor_sync(kAllLanes, half_layer, step);
    if (z == laneIndex() % kOctantSamples) own = half_layer;
  }
  const int holder = (ownLayer() & 4) << 2 | (ownLayer() & 3);
  return __shfl_sync(kAllLanes, own, holder) | Bits{__shfl_sync(kAllLanes, own, holder + 8)} << 32;
}

__device__ __forceinline__ bool isWorthBounding(const Crowd& crowd) {
  return !crowd.allListed() ||
         (crowd.size() >= kElementsForOctants && isWideEnoughForFloors(crowd.at(0)));
}

__global__ void __launch_bounds__(kWarpLanes, std::min(24, kResidentLoneWarps))
    classifyCrowdKernel(Setting setting, Surface surface, FieldView<CubicBalls> field, Turn turn) {
  followLastKernel();
  __shared__ CrowdList list;
  const Lattice& lattice = setting.lattice;
  const Level& level = setting.level;
  classifyBricks<1, 1>(lattice, surface, turn, [&](Int3 at) -> Bits {
    const Int3 first = lattice.firstSample(at);
    const Int3 corner = lattice.inField(first);
    Crowd crowd = nearBrick(lattice, field, at, list);
    TileSum tile{scalar::sampleAt(corner + tileAt(laneIndex()))};
    bool settled = false;
    if (isWorthBounding(crowd)) {
      const scalar::Interval values = boundOwnOctant(crowd, corner);
      if (!mayCrossBrick(setting, first, values)) return 0;
      // The deepest tiles have the most particles, and would hold up the others for nothing.
      settled = values.mayBeInside(level) != values.mayBeOutside(level);
#pragma unroll
      for (float& value : tile.values) value = settled ? values.low : 0;
    }
    crowd.forEachListful([&] {
      markTiles(crowd, scalar::sampleAt(corner), !settled);
      forEachMarked(crowd, tile);
    });
    return ownLayerOf(tile, level);
  });
}

}  // namespace

void classifyCrowd(const Run& run, const FieldView<CubicBalls>& field, Turn turn) {
  launchOverSlots<1>("evaluate the field", classifyCrowdKernel, run, turn, field, turn);
}

}  // namespace metamarch::gpu
