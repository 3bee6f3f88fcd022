// Evaluates the field at the 512 samples of each slot's brick, with a warp for a brick.
#include "cuda/nearby.cuh"
#include "cuda/slots.cuh"

namespace metamarch::gpu {
namespace {

using scalar::Cube;
using scalar::sampleAt;

/// Four lanes share out the elements for each octant.
template <class Field>
__device__ __forceinline__ bool octantsMayCross(const Setting& setting, Nearby<Field>& nearby,
                                                Int3 first) {
  constexpr int kOctants = 8;
  const int lane = laneIndex();
  const Int3 octant = setting.lattice.inField(first) +
                      Int3{lane & 1, lane >> 1 & 1, lane >> 2 & 1} * kOctantSamples;
  scalar::FieldFloor<Field> floor{Cube::at(sampleAt(octant), kOctantSamples)};
  nearby.forEach(floor, lane / kOctants, kWarpLanes / kOctants);
  floor.height = warpSum(floor.height, kOctants);
  floor.slope = {warpSum(floor.slope.x, kOctants), warpSum(floor.slope.y, kOctants),
                 warpSum(floor.slope.z, kOctants)};
  const scalar::Interval values = floor.values();
  return setting.lattice.mayCross(first, kBrickSamples,
                                  __any_sync(kAllLanes, values.mayBeInside(setting.level)),
                                  __any_sync(kAllLanes, values.mayBeOutside(setting.level)));
}

/// Two columns with the same x in each lane, so one ballot is half a layer.
template <class Field>
struct ColumnPair {
  scalar::Column<Field> halves[2];

  __device__ __forceinline__ void operator()(const typename Field::Element& element) {
    halves[0](element);
    halves[1](element);
  }
};

template <class Field>
__device__ __forceinline__ Bits evaluateOwnLayer(const Setting& setting, Nearby<Field>& nearby,
                                                 Int3 first) {
  const Int3 column = setting.lattice.inField(first) +
                      Int3{laneIndex() % kBrickSamples, laneIndex() / kBrickSamples, 0};
  ColumnPair<Field> pair{{{sampleAt(column)}, {sampleAt(column + Int3{0, kBrickSamples / 2, 0})}}};
  nearby.forEach(pair);

  Bits own = 0;
#pragma unroll
  for (int z = 0; z < kBrickSamples; ++z) {
    const Bits low =
        __ballot_sync(kAllLanes, scalar::holds(setting.level, pair.halves[0].values[z]));
    const Bits high =
        __ballot_sync(kAllLanes, scalar::holds(setting.level, pair.halves[1].values[z]));
    if (z == ownLayer()) own = low | high << 32;
  }
  if (setting.lattice.hasCube(first, kBrickSamples)) return own;
  return own & samplesInGrid(setting.lattice, first, ownLayer());
}

template <class Field>
__global__ void __launch_bounds__(kThreads)
    classifyFieldKernel(Setting setting, Surface surface, FieldView<Field> field, Turn turn) {
  __shared__ NearbyList lists[kWarps];
  const Lattice& lattice = setting.lattice;
  const std::uint32_t slots = surface.usableSlots(surface.counters);
  for (std::uint32_t slot = firstItem(turn); slot < slots; slot += itemStride(turn)) {
    Brick& brick = surface.bricks[slot];
    const Int3 at = brick.at;
    const Int3 first = lattice.firstSample(at);
    Nearby<Field> nearby = nearBrick(lattice, field, at, lists[warpIndex()]);
    // A brick that is all inside has no surface, just like one that is all outside.
    const bool crossed = !nearby.isCrowded() || octantsMayCross(setting, nearby, first);
    fillSlot(lattice, at, crossed ? evaluateOwnLayer(setting, nearby, first) : 0,
             laneIndex() < kBrickSamples ? &brick : nullptr);
  }
}

template <class Field>
void classifyField(const Run& run, const FieldView<Field>& field, Turn turn) {
  launchOverSlots("evaluate the field", classifyFieldKernel<Field>, run, turn, field, turn);
}

void classifyField(const Run& run, const FieldView<SolidField>& solids, Turn turn) {
  classifySolids(run, solids, turn);
}

}  // namespace

void classify(const Run& run, const AnyField& field, Turn turn) {
  std::visit([&](const auto& view) { classifyField(run, view, turn); }, field);
}

}  // namespace metamarch::gpu
