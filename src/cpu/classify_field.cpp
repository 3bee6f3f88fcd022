// Finds the surface of a field from coarse to fine: bounds over a block, then over its 64 bricks at
// once, and only then the samples of the bricks that are left.
#include "core/scalar.hpp"
#include "cpu/count.hpp"
#include "cpu/stages.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/classify_field.cpp"
#include <hwy/foreach_target.h>

#include "cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {
namespace {

template <class Field>
bool blockMayCross(const Setting& setting, const Nearby<Field>& nearby, Int3 first) {
  if (nearby.listed.size() >= kElementsForOctants) return true;
  scalar::FieldBounds<Field> bounds{
      scalar::Cube::at(scalar::sampleAt(setting.lattice.inField(first)), kBlockSamples)};
  nearby.forEach(bounds);
  return setting.lattice.mayCross(first, kBlockSamples, bounds.values.mayBeInside(setting.level),
                                  bounds.values.mayBeOutside(setting.level));
}

/// Bounds a vector of bricks, and notes which of them each element reaches.
template <class Field>
struct BrickSurvey {
  FieldBounds<Field> bounds;
  int first_brick;
  Bits* reached;

  HWY_INLINE void operator()(const typename Field::Element& element) {
    bounds(element);
    if constexpr (Field::kBounded) {
      *reached++ |= reaches(element, bounds.cube).bits() << first_brick;
    }
  }
};

/// The bricks that the surface may cross. Leaves the elements that reach each in storage.lists.
template <class Field>
Bits surveyBricks(const Setting& setting, const Nearby<Field>& nearby, Int3 block,
                  ThreadStorage& storage) {
  const Lattice& lattice = setting.lattice;
  const Int3 first = lattice.firstSample(brickAt(block, 0));
  storage.words.assign(nearby.listed.size(), 0);
  Verdicts verdicts;
  for (int brick = 0; brick < kBricksInBlock; brick += kLanes) {
    BrickSurvey<Field> survey{
        {cubesOf<2>(lattice.inField(first), kBrickCells, kBrickSamples, brick)},
        brick,
        storage.words.data()};
    nearby.forEach(survey);
    verdicts.add(survey.bounds.values, setting.level, brick);
  }

  const Bits candidates = verdicts.crossed(lattice, first, kBrickSamples);
  for (Bits rest = candidates; rest != 0; rest &= rest - 1) storage.lists[lowestBit(rest)].clear();
  for (std::size_t i = 0; i < nearby.listed.size(); ++i) {
    for (Bits rest = storage.words[i] & candidates; rest != 0; rest &= rest - 1) {
      storage.lists[lowestBit(rest)].push_back(nearby.listed[i]);
    }
  }
  return candidates;
}

template <class Field>
bool octantsMayCross(const Setting& setting, const Nearby<Field>& nearby, Int3 first) {
  if (nearby.listed.size() < kElementsForOctants) return true;
  Verdicts verdicts;
  for (int octant = 0; octant < 8; octant += kLanes) {
    FieldFloor<Field> floor{
        cubesOf<1>(setting.lattice.inField(first), kOctantSamples, kOctantSamples, octant)};
    nearby.forEach(floor);
    verdicts.add(floor.values(), setting.level, octant);
  }
  return setting.lattice.mayCross(first, kBrickSamples, verdicts.inside != 0,
                                  verdicts.outside != 0);
}

template <class Field>
HWY_INLINE BrickBits evaluateBrick(const Setting& setting, const Nearby<Field>& nearby,
                                   Int3 first) {
  const Triple corner = sampleAt(setting.lattice.inField(first));
  BrickBits bits{};
  for (int bit = 0; bit < 64; bit += kLanes) {
    const Integers sample = countingFrom(bit);
    Column<Field> column{
        {corner.x + bitField<0>(sample, 3), corner.y + bitField<3>(sample, 3), corner.z}};
    nearby.forEach(column);
    METAMARCH_UNROLL
    for (int z = 0; z < kBrickSamples; ++z) {
      bits.layers[z] |= holds(setting.level, column.values[z]).bits() << bit;
    }
  }
  if (!setting.lattice.hasCube(first, kBrickSamples)) {
    for (int z = 0; z < kBrickSamples; ++z) {
      bits.layers[z] &= samplesInGrid(setting.lattice, first, z);
    }
  }
  return bits;
}

struct BlockClassifier {
  const Setting& setting;
  std::uint32_t index;
  ThreadStorage& storage;
  Meter& meter;

  Block operator()(const FieldView<SolidField>& solids) const {
    return cpu::classifySolidsBlock(setting, solids, index, storage, meter);
  }

  template <class Field>
  HWY_NOINLINE Block operator()(const FieldView<Field>& field) const {
    const Lattice& lattice = setting.lattice;
    const Int3 block_at = lattice.blockAt(index);
    Nearby<Field> nearby{field.elements, {}};
    if constexpr (Field::kBounded) nearby.listed = (*field.bins)[index];

    Block block = storage.emptyBlock();
    if (!blockMayCross(setting, nearby, lattice.firstSample(brickAt(block_at, 0)))) return block;
    for (Bits rest = surveyBricks(setting, nearby, block_at, storage); rest != 0;
         rest &= rest - 1) {
      const Int3 at = brickAt(block_at, lowestBit(rest));
      const Int3 first = lattice.firstSample(at);
      nearby.listed = storage.lists[lowestBit(rest)];
      meter.add();
      if (!octantsMayCross(setting, nearby, first)) continue;
      addBrick(lattice, at, evaluateBrick(setting, nearby, first), nearby.listed, block, storage);
    }
    return block;
  }
};

}  // namespace

Block classifyFieldBlock(const Setting& setting, const AnyField& field, std::uint32_t index,
                         ThreadStorage& storage, Meter& meter) {
  return std::visit(BlockClassifier{setting, index, storage, meter}, field);
}

}  // namespace metamarch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace metamarch::cpu {

HWY_EXPORT(classifyFieldBlock);

Block classifyFieldBlock(const Setting& setting, const AnyField& field, std::uint32_t index,
                         ThreadStorage& storage, Meter& meter) {
  return HWY_DYNAMIC_DISPATCH(classifyFieldBlock)(setting, field, index, storage, meter);
}

}  // namespace metamarch::cpu
#endif
