// Finds the patches round a patch for sheet::FillPatches, with few branches to mispredict.
#if defined(METAMARCH_CPU_PATCH_SIDES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef METAMARCH_CPU_PATCH_SIDES_INL
#undef METAMARCH_CPU_PATCH_SIDES_INL
#else
#define METAMARCH_CPU_PATCH_SIDES_INL
#endif

#include "cpu/lanes-inl.hpp"
#include "sheet/fill_patches.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {

/// The seeds of three bricks in a row are consecutive, so one comparison finds a label among them
/// all. Returns false if they are too many for that.
HWY_INLINE bool findLabelInRow(const sheet::FillPatches& stage, const sheet::Tally* bricks,
                               std::uint64_t sample, sheet::Index* found) {
  constexpr int kMostSeeds = 15;  // The arrays have that many spare items, and one more.
  const std::uint64_t first = bricks[0].first;
  if (bricks[3].first - first > kMostSeeds) return false;
  Bits same = 0;
  METAMARCH_UNROLL
  for (int i = 0; i < kMostSeeds; i += kLaneCount<Bits>) {
    same |= (Lanes<Bits>::load(stage.labels.samples + first + i) == sample).bits() << i;
  }
  same |= Bits{1} << kMostSeeds;
  METAMARCH_UNROLL
  for (int x = 0; x < 3; ++x) {
    const std::uint64_t seed = bricks[x].first + lowestBit(same >> (bricks[x].first - first));
    const sheet::Index absent = seed < bricks[x + 1].first ? 0 : ~sheet::Index{0};
    found[x] = (stage.labels.patch_of_seed[seed] & ~absent) | (stage.count & absent);
  }
  return true;
}

HWY_INLINE void findSides(const sheet::FillPatches& stage, sheet::Index index, sheet::Index seed) {
  const Lattice& lattice = stage.sheet.setting.lattice;
  const Int3 brick = stage.seeds[seed].brick;
  const Lattice bricks{sheet::bricksOf(lattice), {}, 0};
  const bool in_rows = stage.blocks == nullptr && bricks.hasCube(brick - Int3{1, 1, 1}, 3);
  sheet::Index* around = stage.sheet.patches[index].around;
  METAMARCH_UNROLL
  for (int row = 0; row < 9; ++row, around += 3) {
    const Int3 first = brick + Int3{-1, row % 3 - 1, row / 3 - 1};
    if (in_rows && findLabelInRow(stage, stage.labels.bricks + sheet::brickIndex(lattice, first),
                                  stage.labels.samples[seed], around)) {
      continue;
    }
    METAMARCH_UNROLL
    for (int x = 0; x < 3; ++x) around[x] = stage.patchAt(first + Int3{x, 0, 0}, seed);
  }
}

}  // namespace metamarch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
