// sheet::PlaceMidway, with the kinds of link found for a whole layer of edges at once.
#pragma once

#include "sheet/smoothing.hpp"

namespace metamarch::cpu {

class MidwayPlacer {
 public:
  METAMARCH_HD void operator()(const sheet::PlaceMidway& stage, std::size_t index,
                               const std::int32_t* ids) {
    const sheet::SheetView& view = stage.sheet;
    const sheet::Patch& patch = view.patches[index];
    Hermite* crossings = view.crossings + view.firsts[index].first;
    const int count = patch.edge_count;
    if (!view.setting.lattice.hasCube(patch.first - Int3{1, 1, 1}, kBrickSamples + 1)) {
      for (int i = 0; i < count; ++i) crossings[i] = stage.crossingOn(patch, ids[i]);
      return;
    }
    findKinds(view, patch);
    for (int i = 0; i < count; ++i) {
      const int axis = edgeAxisOf(ids[i]);
      Bits info = axis << 8 | (startsInside(patch.bits, ids[i]) ? sheet::LinkInfo::kForward : 0);
      METAMARCH_UNROLL
      for (int bit = 0; bit < kKindBits; ++bit) {
        info |= (kinds_[axis][bit][ids[i] >> 6 & 7] >> (ids[i] & 63) & 1) << bit;
      }
      crossings[i] = stage.table[info];
    }
  }

 private:
  static constexpr int kKindBits = 8;

  METAMARCH_HD void findKinds(const sheet::SheetView& view, const sheet::Patch& patch) {
    constexpr Bits kFirstColumn = 0x0101010101010101;
    constexpr int kLast = kBrickCells - 1;  // The next patch starts one sample after this.
    const auto before = [&](int step) {
      return view.patches[patch.around[sheet::kOwnSide - step]].bits.layers;
    };
    const Bits* own = patch.bits.layers;

    // Each sample's neighbour towards -x, +x, -y, +y, -z and +z, brought to the sample's own place.
    Bits beside[6][kBrickSamples + 1] = {};
    for (int z = 0; z < kBrickSamples; ++z) {
      beside[0][z] = (own[z] << 1 & ~kFirstColumn) | (before(1)[z] >> kLast & kFirstColumn);
      beside[1][z] = own[z] >> 1;
      beside[2][z] = own[z] << 8 | (before(3)[z] >> 8 * kLast & 0xFF);
      beside[3][z] = own[z] >> 8;
      beside[4][z] = z == 0 ? before(9)[kLast] : own[z - 1];
      beside[5][z] = z == kBrickCells ? 0 : own[z + 1];
    }
    METAMARCH_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      METAMARCH_UNROLL
      for (int bit = 0; bit < kKindBits; bit += 2) {
        const Bits* start = beside[2 * sheet::axisAfter(axis, 1 + bit / 4) + bit / 2 % 2];
        for (int z = 0; z < kBrickSamples; ++z) {
          const Bits end = axis == 2 ? start[z + 1] : start[z] >> (axis == 0 ? 1 : 8);
          kinds_[axis][bit][z] = ~((own[z] & start[z]) | (~own[z] & end));  // kAtInsideEnd
          kinds_[axis][bit + 1][z] = start[z] & end;                        // kAtOutsideEnd
        }
      }
    }
  }

  /// For each axis, each low bit of LinkInfo and each layer: that bit of all its crossed edges.
  Bits kinds_[3][kKindBits][kBrickSamples];
};

}  // namespace metamarch::cpu
