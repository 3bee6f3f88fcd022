// Evaluates solids at the 512 samples of each slot's brick, with a warp for a brick.
#include "cuda/slots.cuh"
#include "cuda/solid_list.cuh"

namespace metamarch::gpu {
namespace {

/// The samples of a column that a lane takes at once. More would spill out of its registers.
constexpr int kLayers = 4;

__global__ void __launch_bounds__(kThreads)
    classifySolidsKernel(Setting setting, Surface surface, FieldView<SolidField> solids,
                         Turn turn) {
  const Lattice& lattice = setting.lattice;
  const std::uint32_t slots = surface.usableSlots(surface.counters);
  for (std::uint32_t slot = firstItem(turn); slot < slots; slot += itemStride(turn)) {
    Brick& brick = surface.bricks[slot];
    const Int3 at = brick.at;
    const Int3 first = lattice.firstSample(at);
    const Nearby<SolidField> nearby(lattice, solids, at);
    Bits own = 0;
#pragma unroll 1
    for (int part = 0; part < 2 * kBrickSamples / kLayers; ++part) {
      const int bit = part % 2 * kWarpLanes + laneIndex();  // So one ballot is half a layer.
      const int bottom = part / 2 * kLayers;
      const Int3 start =
          lattice.inField(first) + Int3{bit % kBrickSamples, bit / kBrickSamples, bottom};
      ChildList list = nearby.list(false);
      const auto result = scalar::fold(solids.elements, list,
                                       scalar::ValuesAt<kLayers>::above(scalar::sampleAt(start)));
#pragma unroll
      for (int z = 0; z < kLayers; ++z) {
        const Bits half = __ballot_sync(kAllLanes, scalar::holds(setting.level, result.values[z]));
        if (bottom + z == ownLayer()) own |= half << part % 2 * kWarpLanes;
      }
    }
    fillSlot(lattice, at, own & samplesInGrid(lattice, first, ownLayer()),
             laneIndex() < kBrickSamples ? &brick : nullptr);
  }
}

}  // namespace

void classifySolids(const Run& run, const FieldView<SolidField>& solids, Turn turn) {
  launchOverSlots("evaluate the solids", classifySolidsKernel, run, turn, solids, turn);
}

}  // namespace metamarch::gpu
