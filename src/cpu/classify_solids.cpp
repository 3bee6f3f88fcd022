// Finds the inside bits of the bricks that the surface of solids may cross, and for each the steps
// that its crossings will need: see core/octets.hpp.
#include <algorithm>

#include "cpu/count.hpp"
#include "cpu/stages.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/classify_solids.cpp"
#include <hwy/foreach_target.h>

#include "cpu/solids-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {
namespace {

/// As many vectors at once as keep the processor's pipelines full, and at least an octet.
constexpr int kVectors = kLanes > 8 ? 2 : kLanes > 1 ? 4 : kOctetSamples;
constexpr int kPoints = kVectors * kLanes;

/// The octets that the surface may come near, that it may part the samples of, and that are inside.
struct OctetVerdicts {
  Bits near = 0;
  Bits mixed = 0;
  Bits inside = 0;
};

HWY_NOINLINE OctetVerdicts boundOctets(const Setting& setting, const Step* steps,
                                       std::span<Listed> items, Int3 first) {
  const Triple corner = sampleAt(setting.lattice.inField(first));
  const bool capped = !setting.lattice.hasCube(first, kBrickSamples);
  OctetVerdicts verdicts;
  for (int done = 0; done < kOctetsInBrick; done += kPoints) {
    NodeList list{items, done};
    BoundsOver<kVectors, NodeList> bounds{{}, kToOctetEdges, list};
    METAMARCH_UNROLL
    for (int i = 0; i < kVectors; ++i) {
      const Integers octet = countingFrom(done + i * kLanes);
      bounds.centres[i] = octetMiddle(
          corner, {bitField<0>(octet, 2), bitField<2>(octet, 2), bitField<4>(octet, 2)});
    }
    const auto result = fold(steps, list, bounds);
    METAMARCH_UNROLL
    for (int i = 0; i < kVectors; ++i) {
      const OctetVerdict own = OctetVerdict::of(result.values[i], setting.level, capped);
      verdicts.near |= own.near.bits() << (done + i * kLanes);
      verdicts.mixed |= own.mixed.bits() << (done + i * kLanes);
      verdicts.inside |= own.inside.bits() << (done + i * kLanes);
    }
  }
  return verdicts;
}

void narrow(std::span<const Listed> items, Bits octets, std::vector<Entry>& entries) {
  entries.clear();
  Narrower::Group stack[kMaxOpenGroups];
  Narrower narrower(octets, stack);
  for (std::size_t i = items.size(); i-- > 0;) {
    const Listed& item = items[i];
    if (narrower.keeps(item.entry, item.matters, item.overrides)) entries.push_back(item.entry);
  }
  std::ranges::reverse(entries);
}

HWY_NOINLINE BrickBits evaluateOctets(const Setting& setting, const Step* steps,
                                      std::span<const Entry> entries, Int3 first,
                                      const OctetVerdicts& verdicts) {
  const Triple corner = sampleAt(setting.lattice.inField(first));
  // A sample's number is its octet's, and then three bits of its own.
  std::int32_t samples[kOctetsInBrick * kOctetSamples];
  int count = 0;
  const auto append = [&](int octet) {
    for (int i = 0; i < kOctetSamples; ++i) samples[count + i] = octet * kOctetSamples + i;
    count += kOctetSamples;
  };
  for (Bits rest = verdicts.mixed; rest != 0; rest &= rest - 1) append(lowestBit(rest));
  while (count % kPoints != 0) append(lowestBit(verdicts.mixed));

  OctetBits found;
  for (int i = 0; i < kOctetsInBrick; ++i) found.octets[i] = hasBit(verdicts.inside, i) ? 255 : 0;
  for (int done = 0; done < count; done += kPoints) {
    ValuesAt<kVectors> at;
    METAMARCH_UNROLL
    for (int i = 0; i < kVectors; ++i) {
      const Integers n = hn::LoadU(Tag<std::int32_t>{}, samples + done + i * kLanes);
      at.points[i] =
          mulAdd({bitField<3>(n, 2), bitField<5>(n, 2), bitField<7>(n, 2)}, 2.0F,
                 plus(corner, {bitField<0>(n, 1), bitField<1>(n, 1), bitField<2>(n, 1)}));
    }
    EntryList list(entries, false);
    const auto result = fold(steps, list, at);
    Bits inside = 0;
    METAMARCH_UNROLL
    for (int i = 0; i < kVectors; ++i) {
      inside |= holds(setting.level, result.values[i]).bits() << i * kLanes;
    }
    for (int i = 0; i < kPoints; i += kOctetSamples) {
      found.octets[samples[done + i] / kOctetSamples] = static_cast<std::uint8_t>(inside >> i);
    }
  }

  BrickBits bits{};
  for (int z = 0; z < kBrickSamples; ++z) {
    for (int j = 0; j < kBrickSamples / 2; ++j) bits.layers[z] |= found.rowPair(j, z);
    bits.layers[z] &= samplesInGrid(setting.lattice, first, z);
  }
  return bits;
}

}  // namespace

Block classifySolidsBlock(const Setting& setting, const FieldView<SolidField>& field,
                          std::uint32_t index, ThreadStorage& storage, Meter& meter) {
  const Lattice& lattice = setting.lattice;
  const Step* steps = field.elements.data();
  const PrunedNode& node = field.blocks[index];
  std::vector<Listed>& items = storage.items;
  std::vector<Entry>& entries = storage.lists[0];
  Block block = storage.emptyBlock();
  for (Bits rest = node.crossed; rest != 0; rest &= rest - 1) {
    const int brick = lowestBit(rest);
    items.clear();
    for (const Listed& item : std::span(node.items, node.count)) {
      if (hasBit(item.matters, brick)) items.push_back({0, 0, 0, item.entryFor(brick), 0});
    }
    meter.add();
    const Int3 at = brickAt(lattice.blockAt(index), brick);
    const Int3 first = lattice.firstSample(at);
    const OctetVerdicts verdicts = boundOctets(setting, steps, items, first);
    if (verdicts.near == 0) continue;
    narrow(items, verdicts.near, entries);
    addBrick(lattice, at, evaluateOctets(setting, steps, entries, first, verdicts), entries, block,
             storage);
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
