// sheet::PlaceMidway. An edge's links depend only on the six neighbours of each of its two samples,
// so those are first packed into a byte for every sample, and a table turns two bytes into links.
#if defined(METAMARCH_CPU_MIDWAY_PLACER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef METAMARCH_CPU_MIDWAY_PLACER_INL
#undef METAMARCH_CPU_MIDWAY_PLACER_INL
#else
#define METAMARCH_CPU_MIDWAY_PLACER_INL
#endif

#include <array>

#include "cpu/brick_bytes-inl.hpp"
#include "sheet/smoothing.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {

class MidwayPlacer {
 public:
  HWY_INLINE void operator()(const sheet::PlaceMidway& stage, std::size_t index,
                             const std::int32_t* ids) {
    const sheet::SheetView& view = stage.sheet;
    const sheet::Patch& patch = view.patches[index];
    Hermite* crossings = view.crossings + view.firsts[index].first;
    const std::size_t count = patch.edge_count;
    findStencils(view, patch);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t id = static_cast<unsigned>(ids[i]);
      const std::size_t axis = id >> 9;
      const std::uint8_t* start = stencils_ + (id & 511);
      const auto& halves = kHalfInfos[axis];
      const unsigned at_end = halves[start[1 << 3 * axis]] | sheet::LinkInfo::kForward;
      crossings[i] = stage.table[halves[*start] & at_end];
    }

    // At the grid's border some links are missing.
    const Lattice& lattice = view.setting.lattice;
    const Int3 before = patch.first - Int3{1, 1, 1};
    if (lattice.hasCube(before, kBrickSamples + 1)) return;
    for (std::size_t i = 0; i < count; ++i) {
      if (lattice.hasCube(before + edgeSample(ids[i]), 3)) continue;
      crossings[i] = stage.crossingOn(patch, ids[i]);
    }
  }

 private:
  /// A stencil has a bit for the neighbours towards -x, +x, -y, +y, -z and +z, then for the sample.
  static constexpr int kOwnBit = 6;
  static constexpr int kStencils = 2 << kOwnBit;

  /// For each axis and stencil: the LinkInfo of an edge with that sample at one end, as far as the
  /// sample allows. The AND of both ends' is the whole, but for kForward, which is the first end's.
  static constexpr auto kHalfInfos = [] {
    std::array<std::array<std::uint16_t, kStencils>, 3> infos{};
    for (int axis = 0; axis < 3; ++axis) {
      for (int stencil = 0; stencil < kStencils; ++stencil) {
        const bool inside = stencil >> kOwnBit != 0;
        unsigned info = axis << 8 | (inside ? sheet::LinkInfo::kForward : 0);
        for (int link = 0; link < 4; ++link) {
          const int across = (axis + 1 + link / 2) % 3;
          const bool beside = (stencil >> (2 * across + link % 2) & 1) != 0;
          const unsigned kinds =
              (inside && beside ? 0U : sheet::kAtInsideEnd) | (beside ? sheet::kAtOutsideEnd : 0U);
          info |= kinds << 2 * link;
        }
        infos[axis][stencil] = static_cast<std::uint16_t>(info);
      }
    }
    return infos;
  }();

  HWY_INLINE void findStencils(const sheet::SheetView& view, const sheet::Patch& patch) {
    constexpr Bits kFirstColumn = 0x0101010101010101;
    constexpr int kLast = kBrickCells - 1;  // The next patch starts one sample after this.
    const auto before = [&](int step) {
      return view.patches[patch.around[sheet::kOwnSide - step]].bits.layers;
    };
    const Bits* own = patch.bits.layers;
    const Bits* before_x = before(1);
    const Bits* before_y = before(3);
    const Bits* before_z = before(9);
    METAMARCH_UNROLL
    for (int z = 0; z < kBrickSamples; ++z) {
      const Bits layers[] = {(own[z] << 1 & ~kFirstColumn) | (before_x[z] >> kLast & kFirstColumn),
                             own[z] >> 1,
                             own[z] << 8 | (before_y[z] >> 8 * kLast & 0xFF),
                             own[z] >> 8,
                             z == 0 ? before_z[kLast] : own[z - 1],
                             z == kBrickCells ? 0 : own[z + 1],
                             own[z]};
      for (int first = 0; first < 64; first += kLaneCount<std::uint8_t>) {
        hn::Store(bytesOfLayers(layers, first), Tag<std::uint8_t>{}, stencils_ + 64 * z + first);
      }
    }
  }

  alignas(64) std::uint8_t stencils_[64 * kBrickSamples];
};

}  // namespace metamarch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
