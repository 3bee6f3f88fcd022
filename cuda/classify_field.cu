// Evaluates the field at the 512 samples of each slot's brick, with a warp for a brick.
#include "cuda/classify_bricks.cuh"
#include "cuda/launch.cuh"

namespace metamarch::gpu {
namespace {

using scalar::sampleAt;

/// Two columns with the same x in each lane, so one ballot is half a layer.
template <class Field>
struct ColumnPair {
  scalar::Column<Field> halves[2];

  __device__ __forceinline__ void operator()(const typename Field::Element& element) {
    halves[0](element);
    halves[1](element);
  }
};

template <class Field, class List>
__device__ __forceinline__ Bits evaluateOwnLayer(const Setting& setting,
                                                 Nearby<Field, List>& nearby, Int3 first) {
  const Int3 column = setting.lattice.inField(first) +
                      Int3{laneIndex() % kBrickSamples, laneIndex() / kBrickSamples, 0};
  ColumnPair<Field> pair{{{sampleAt(column)}, {sampleAt(column + Int3{0, kBrickSamples / 2, 0})}}};
  nearby.template forEach<1>(pair);  // Sixteen sums are work enough to hide each other's latency.

  Bits own = 0;
#pragma unroll
  for (int z = 0; z < kBrickSamples; ++z) {
    const Bits low =
        __ballot_sync(kAllLanes, scalar::holds(setting.level, pair.halves[0].values[z]));
    const Bits high =
        __ballot_sync(kAllLanes, scalar::holds(setting.level, pair.halves[1].values[z]));
    if (z == ownLayer()) own = low | high << 32;
  }
  return own;
}

template <class Field, class List>
__global__ void __launch_bounds__(kThreads, List::kHoldsAll ? kResidentLeanBlocks : 6)
    classifyFieldKernel(Setting setting, Surface surface, FieldView<Field> field, Turn turn) {
  followLastKernel();
  assumeSuited<List>(setting.lattice, field);
  __shared__ List lists[kWarps];
  List& list = ofThisWarp(lists);
  const Lattice& lattice = setting.lattice;
  classifyBricks<kWarps, List::kHoldsAll ? 2 : 1>(lattice, surface, turn, [&](Int3 at) -> Bits {
    const Int3 first = lattice.firstSample(at);
    Nearby<Field, List> nearby = nearBrick(lattice, field, at, list);
    // A brick that is all inside has no surface, just like one that is all outside. In a scene of
    // few elements, these bounds rule out too few bricks to pay for themselves.
    if (!List::kHoldsAll && nearby.size() >= kElementsForOctants &&
        !mayCrossBrick(setting, first, boundOwnOctant(nearby, lattice.inField(first)))) {
      return 0;
    }
    return evaluateOwnLayer(setting, nearby, first);
  });
}

template <class Field>
void classifyField(const Run& run, const FieldView<Field>& field, Turn turn) {
  if constexpr (std::is_same_v<Field, CubicBalls>) {
    if (field.is_crowd) return classifyCrowd(run, field, turn);
  }
  launchOverSlots("evaluate the field",
                  ShortList::suits(run.setting.lattice, field)
                      ? classifyFieldKernel<Field, ShortList>
                      : classifyFieldKernel<Field, NearbyList>,
                  run, turn, field, turn);
}

void classifyField(const Run& run, const FieldView<SolidField>& solids, Turn turn) {
  classifySolids(run, solids, turn);
}

}  // namespace

void classify(const Run& run, const AnyField& field, Turn turn) {
  std::visit([&](const auto& view) { classifyField(run, view, turn); }, field);
}

}  // namespace metamarch::gpu
