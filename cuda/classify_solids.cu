// Finds the inside bits of each slot's brick of solids, and the steps that its crossings will need,
// with a warp for a brick: see core/octets.hpp. Bounding and evaluating are two kernels, because as
// one they overflow the instruction cache.
#include "cuda/launch.cuh"
#include "cuda/slot_walk.cuh"
#include "cuda/slots.cuh"
#include "cuda/solid_list.cuh"

namespace metamarch::gpu {
namespace {

/// What the forward pass finds for a brick. A longer list is not narrowed.
struct Record {
  static constexpr int kCapacity = 80;

  ulonglong2 masks[kCapacity];  ///< Where each step matters, and where it overrides.
  Entry entries[kCapacity];
  Narrower::Group groups[kMaxOpenGroups];
};

/// A brick's list for the forward pass, with two octets in each lane.
struct RecordedList {
  BrickList source;
  Record& kept;
  int count = 0;

  __device__ __forceinline__ bool next(Entry& entry) {
    if (!source.next(entry)) return false;
    if (++count <= Record::kCapacity && laneIndex() == 0) kept.entries[count - 1] = entry;
    return true;
  }

  __device__ __forceinline__ void record(const bool (&matters)[2], const bool (&overrides)[2]) {
    store({maskOf(matters[0], matters[1]), maskOf(overrides[0], overrides[1])});
  }
  __device__ __forceinline__ void recordFirst() { store({~Bits{0}, ~Bits{0}}); }
  __device__ __forceinline__ void store(ulonglong2 masks) {
    if (count <= Record::kCapacity && laneIndex() == 0) kept.masks[count - 1] = masks;
  }

  /// Returns this lane's entry of the short list for these octets. They fill it from the end.
  __device__ __forceinline__ Entry narrowed(Bits octets) const {
    if (count > Record::kCapacity) return kNoEntry;
    Narrower narrower(octets, kept.groups);
    Entry own = kNoEntry;
    int room = kWarpLanes;
#pragma unroll 1
    for (int i = count - 1; i >= 0; --i) {
      __syncwarp();
      const Entry entry = kept.entries[i];
      const ulonglong2 masks = kept.masks[i];
      if (narrower.keeps(entry, masks.x, masks.y) && --room == laneIndex()) own = entry;
    }
    return room >= 0 ? own : kNoEntry;
  }
};

__device__ __forceinline__ scalar::Triple octetAt(int octet) {
  return scalar::sampleAt(brickAt({}, octet));
}

__global__ void __launch_bounds__(kWarpLanes, kResidentLoneWarps)
    boundOctetsKernel(Setting setting, Surface surface, FieldView<SolidField> solids, Turn turn) {
  followLastKernel();
  __shared__ Record record;
  const Lattice& lattice = setting.lattice;
  const std::uint32_t slots = surface.usableSlots(surface.counters);
  for (SlotWalk<1> walk(surface, slots, turn); walk.hasSlot(); walk.next()) {
    const std::uint32_t slot = walk.slot();
    const Int3 at = surface.bricks[slot].at;
    const Int3 first = lattice.firstSample(at);
    const scalar::Triple corner = scalar::sampleAt(lattice.inField(first));
    __syncwarp();
    RecordedList list{{solids.blocks + lattice.blockIndex(blockOf(at)), indexInBlock(at), true},
                      record};
    const scalar::BoundsOver<2, RecordedList> bounds{
        {scalar::octetMiddle(corner, octetAt(laneIndex())),
         scalar::octetMiddle(corner, octetAt(laneIndex() + kWarpLanes))},
        kToOctetEdges,
        list};
    const auto result = scalar::fold(solids.elements, list, bounds);
    const bool capped = !lattice.hasCube(first, kBrickSamples);
    const auto low = scalar::OctetVerdict::of(result.values[0], setting.level, capped);
    const auto high = scalar::OctetVerdict::of(result.values[1], setting.level, capped);
    const Bits near = maskOf(low.near, high.near);
    const Bits mixed = maskOf(low.mixed, high.mixed);
    const Bits inside = maskOf(low.inside, high.inside);

    SolidBrick& out = solids.bricks[slot];
    out.short_list[laneIndex()] = near != 0 ? list.narrowed(near) : kNoEntry;
    if (laneIndex() == 0) {
      out.mixed = mixed;
      out.inside = inside;
    }
  }
}

/// A brick's octets, while their samples are evaluated.
struct Octets {
  OctetBits found;
  std::uint8_t mixed[kOctetsInBrick];
};

/// Sets the bits of the first `count` mixed octets. Eight lanes share each.
__device__ __forceinline__ void evaluate(const Setting& setting, const Step* steps,
                                         const Nearby<SolidField>& nearby, scalar::Triple corner,
                                         int count, Octets& octets) {
  constexpr int kInLane = 2;
  constexpr int kInWarp = kWarpLanes / kOctetSamples;
  const int lane = laneIndex();
  const scalar::Triple start =
      scalar::plus(corner, scalar::sampleAt({lane & 1, lane >> 1 & 1, lane >> 2 & 1}));
  for (int done = 0; done < count; done += kInLane * kInWarp) {
    int own[kInLane];
    scalar::ValuesAt<kInLane> at;
#pragma unroll
    for (int i = 0; i < kInLane; ++i) {
      own[i] = octets.mixed[min(done + i * kInWarp + lane / kOctetSamples, count - 1)];
      at.points[i] = scalar::mulAdd(octetAt(own[i]), 2.0F, start);
    }
    BrickList list = nearby.list(false);
    const auto result = scalar::fold(steps, list, at);
#pragma unroll
    for (int i = 0; i < kInLane; ++i) {
      const unsigned bits =
          __ballot_sync(kAllLanes, scalar::holds(setting.level, result.values[i]));
      if (lane % kOctetSamples == 0 && done + i * kInWarp + lane / kOctetSamples < count) {
        octets.found.octets[own[i]] = static_cast<std::uint8_t>(bits >> lane);
      }
    }
  }
}

__global__ void __launch_bounds__(kWarpLanes, kResidentLoneWarps)
    evaluateOctetsKernel(Setting setting, Surface surface, FieldView<SolidField> solids,
                         Turn turn) {
  followLastKernel();
  __shared__ Octets octets;
  const Lattice& lattice = setting.lattice;
  const std::uint32_t slots = surface.usableSlots(surface.counters);
  for (SlotWalk<1> walk(surface, slots, turn); walk.hasSlot(); walk.next()) {
    const std::uint32_t slot = walk.slot();
    Brick& brick = surface.bricks[slot];
    const Int3 at = brick.at;
    const Int3 first = lattice.firstSample(at);
    const Nearby<SolidField> nearby(lattice, solids, at, slot);
    const Bits mixed = solids.bricks[slot].mixed;
    const Bits inside = solids.bricks[slot].inside;
    __syncwarp();
#pragma unroll
    for (int half = 0; half < kOctetsInBrick; half += kWarpLanes) {
      const int octet = half + laneIndex();
      octets.found.octets[octet] = hasBit(inside, octet) ? 255 : 0;
      if (hasBit(mixed, octet)) {
        octets.mixed[countBits(mixed & lowBits(octet))] = static_cast<std::uint8_t>(octet);
      }
    }
    __syncwarp();
    evaluate(setting, solids.elements, nearby, scalar::sampleAt(lattice.inField(first)),
             countBits(mixed), octets);
    __syncwarp();

    Bits layer = octets.found.rowPair(laneIndex() / kBrickSamples, ownLayer());
    layer |= __shfl_xor_sync(kAllLanes, layer, kBrickSamples);
    layer |= __shfl_xor_sync(kAllLanes, layer, 2 * kBrickSamples);
    fillSlot(lattice, at, layer & samplesInGrid(lattice, first, ownLayer()),
             laneIndex() < kBrickSamples ? &brick : nullptr);
  }
}

}  // namespace

void classifySolids(const Run& run, const FieldView<SolidField>& solids, Turn turn) {
  launchOverSlots<1>("bound the solids", boundOctetsKernel, run, turn, solids, turn);
  launchOverSlots<1>("evaluate the solids", evaluateOctetsKernel, run, turn, solids, turn);
}

}  // namespace metamarch::gpu
