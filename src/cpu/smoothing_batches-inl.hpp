// The two stages of a pass of smoothing, a vector of crossings at a time. A range must start at a
// multiple of the widest vector, since its last vector is written whole.
#if defined(METAMARCH_CPU_SMOOTHING_BATCHES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef METAMARCH_CPU_SMOOTHING_BATCHES_INL
#undef METAMARCH_CPU_SMOOTHING_BATCHES_INL
#else
#define METAMARCH_CPU_SMOOTHING_BATCHES_INL
#endif

#include <algorithm>

#include "cpu/records-inl.hpp"
#include "sheet/smoothing.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {

#include "sheet/smoothing-inl.hpp"

/// A value of each of the four neighbours of a batch of crossings.
template <class Value>
struct NeighborRows {
  static constexpr std::size_t kBatch = 256;
  Value rows[4][kBatch] = {};

  HWY_INLINE void gather(const Value* values, const sheet::Links* links, std::size_t size) {
    for (std::size_t i = 0; i < size; ++i) {
      METAMARCH_UNROLL
      for (int link = 0; link < 4; ++link) rows[link][i] = values[links[i].to[link]];
    }
  }
};

HWY_INLINE Integers loadInfos(const sheet::LinkInfo* from) {
  const hn::Rebind<std::uint16_t, Tag<std::int32_t>> narrow;
  return hn::PromoteTo(Tag<std::int32_t>{}, hn::LoadU(narrow, &from->bits));
}

HWY_INLINE Bending loadBends(const sheet::Bend* from) {
  Bending bends;
  hn::LoadInterleaved2(Tag<float>{}, &from->curvature, bends.curvature.raw, bends.stiffness.raw);
  return bends;
}

HWY_INLINE void measureBends(const sheet::MeasureBends& stage, std::size_t first, std::size_t end) {
  const sheet::SmoothingView& view = stage.smoothing;
  NeighborRows<float> depths;
  for (; first < end; first += depths.kBatch) {
    const std::size_t size = std::min(end - first, depths.kBatch);
    depths.gather(view.depths, view.links + first, size);
    for (std::size_t i = 0; i < size; i += kLanes) {
      const Integers info = loadInfos(view.infos + first + i);
      const Neighbor around[] = {
          Neighbor::of(bitField<0>(info, 2), Real::load(&depths.rows[0][i])),
          Neighbor::of(bitField<2>(info, 2), Real::load(&depths.rows[1][i])),
          Neighbor::of(bitField<4>(info, 2), Real::load(&depths.rows[2][i])),
          Neighbor::of(bitField<6>(info, 2), Real::load(&depths.rows[3][i]))};
      const Real axis = bitField<8>(info, 2);
      const Triple shape =
          select(axis == 0.0F, spread(stage.shapes[0]),
                 select(axis == 1.0F, spread(stage.shapes[1]), spread(stage.shapes[2])));
      const Bending bend = Bending::of(Real::load(view.depths + first + i), around, shape);
      hn::StoreInterleaved2(bend.curvature.raw, bend.stiffness.raw, Tag<float>{},
                            &view.bends[first + i].curvature);
    }
  }
}

HWY_INLINE void slide(const sheet::Slide& stage, std::size_t first, std::size_t end) {
  const sheet::SmoothingView& view = stage.smoothing;
  NeighborRows<sheet::Bend> bends;
  for (; first < end; first += bends.kBatch) {
    const std::size_t size = std::min(end - first, bends.kBatch);
    bends.gather(view.bends, view.links + first, size);
    for (std::size_t i = 0; i < size; i += kLanes) {
      const std::size_t at = first + i;
      const Bending own = loadBends(view.bends + at);
      Real inflow = 0.0F;
      METAMARCH_UNROLL
      for (int link = 0; link < 4; ++link)
        inflow = inflow + own.inflowFrom(loadBends(&bends.rows[link][i]));
      const Real depth = Real::load(view.depths + at);
      const Mask thin = bitField<sheet::LinkInfo::kThinBit>(loadInfos(view.infos + at), 1) > 0.0F;
      const Real moved =
          allowedDepth(depth + slideBy(Real::load(view.speeds + at), inflow, stage.momentum), thin,
                       stage.margin);
      hn::StoreU(moved.raw, Tag<float>{}, view.depths + at);
      hn::StoreU((moved - depth).raw, Tag<float>{}, view.speeds + at);
    }
  }
}

}  // namespace metamarch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
