// Evaluates solids at the samples of the bricks that their surface may cross, each with only the
// steps that matter in it.
#include "cpu/count.hpp"
#include "cpu/stages.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/classify_solids.cpp"
#include <hwy/foreach_target.h>

#include "cpu/solids-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {
namespace {

/// As many layers at once as keep the processor's pipelines full, and fit in its registers.
constexpr int kLayers = 4;

HWY_NOINLINE BrickBits evaluateBrick(const Setting& setting, const Step* steps,
                                     std::span<const Entry> entries, Int3 first) {
  const Triple corner = sampleAt(setting.lattice.inField(first));
  BrickBits bits{};
  for (int bit = 0; bit < 64; bit += kLanes) {
    const Integers sample = countingFrom(bit);
    for (int bottom = 0; bottom < kBrickSamples; bottom += kLayers) {
      const auto column = ValuesAt<kLayers>::above({corner.x + bitField<0>(sample, 3),
                                                    corner.y + bitField<3>(sample, 3),
                                                    corner.z + static_cast<float>(bottom)});
      EntryList list(entries, false);
      const auto result = fold(steps, list, column);
      METAMARCH_UNROLL
      for (int z = 0; z < kLayers; ++z) {
        bits.layers[bottom + z] |= holds(setting.level, result.values[z]).bits() << bit;
      }
    }
  }
  for (int z = 0; z < kBrickSamples; ++z)
    bits.layers[z] &= samplesInGrid(setting.lattice, first, z);
  return bits;
}

}  // namespace

Block classifySolidsBlock(const Setting& setting, const FieldView<SolidField>& field,
                          std::uint32_t index, ThreadStorage& storage, Meter& meter) {
  const Lattice& lattice = setting.lattice;
  const PrunedNode& node = field.blocks[index];
  std::vector<Entry>& entries = storage.lists[0];
  Block block = storage.emptyBlock();
  for (Bits rest = node.crossed; rest != 0; rest &= rest - 1) {
    const int brick = lowestBit(rest);
    entries.clear();
    for (const Listed& item : std::span(node.items, node.count)) {
      if (!hasBit(item.matters, brick)) continue;
      entries.push_back(item.entry | (hasBit(item.shapes, brick) ? 0 : kColorOnly));
    }
    meter.add();
    const Int3 at = brickAt(lattice.blockAt(index), brick);
    addBrick(lattice, at,
             evaluateBrick(setting, field.elements.data(), entries, lattice.firstSample(at)),
             entries, block, storage);
  }
  return block;
}

}  // namespace metamarch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace metamarch::cpu {

HWY_EXPORT(classifySolidsBlock);

Block classifySolidsBlock(const Setting& setting, const FieldView<SolidField>& field,
                          std::uint32_t index, ThreadStorage& storage, Meter& meter) {
  return HWY_DYNAMIC_DISPATCH(classifySolidsBlock)(setting, field, index, storage, meter);
}

}  // namespace metamarch::cpu
#endif
