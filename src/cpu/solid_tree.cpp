#include "cpu/solid_tree.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/solid_tree.cpp"
#include <hwy/foreach_target.h>

#include <algorithm>
#include <atomic>

#include "base/parallel.hpp"
#include "cpu/solids-inl.hpp"
#include "cpu/surface.hpp"
#include "plan/engine.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {

/// Both passes, over a list whose masks are all zero. Returns the children that may be crossed.
Bits pruneNode(const Setting& setting, const Step* steps, TreeLevel level, Int3 at,
               std::span<Listed> items) {
  const Lattice& lattice = setting.lattice;
  const int samples = level.childSamples();
  const Int3 first = level.firstSample(lattice, at, 0);
  Verdicts verdicts;
  for (int child = 0; child < kBricksInBlock; child += kLanes) {
    const Cube cubes = cubesOf<2>(lattice.inField(first), samples - 1, samples, child);
    NodeList list{items, child};
    const BoundsOver<1, NodeList> bounds{{cubes.centre}, radiusRound(cubes.half), list};
    verdicts.add(fold(steps, list, bounds).values[0], setting.level, child);
  }
  const Bits crossed = verdicts.crossed(lattice, first, samples);
  pruneBackwards(items, crossed);
  return crossed;
}

}  // namespace metamarch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace metamarch::cpu {

HWY_EXPORT(pruneNode);

void SolidTree::grow(const Setting& setting, std::span<const Step> steps,
                     const Progress& progress) {
  const std::vector<TreeLevel> shapes = treeLevels(setting.lattice, steps.size());
  steps_ = steps.data();
  levels_.resize(shapes.size());
  std::size_t nodes = 0;
  for (const TreeLevel& shape : shapes) nodes += shape.count();

  Meter meter(progress, nodes);
  std::atomic<std::uint64_t> listed = 0;
  for (std::size_t depth = 0; depth < shapes.size(); ++depth) {
    const TreeLevel level = shapes[depth];
    const auto grow_node = [&](std::uint32_t index) {
      const Int3 at = unflatten(index, level.nodes);
      std::vector<Listed>& items = levels_[depth].lists[index];
      items.clear();
      if (depth == 0) {
        for (const Step& step : steps) items.push_back({0, 0, 0, step.entry, 0});
      } else {
        const PrunedNode& parent = levels_[depth - 1].nodes[level.parentOf(at)];
        if (!hasBit(parent.crossed, indexInBlock(at))) return;
        ItemsOfChild inherited(parent, indexInBlock(at));
        for (Entry entry = 0; inherited.next(entry);) items.push_back({0, 0, 0, entry, 0});
      }
      checkListed(listed += items.size());
      const Bits crossed = HWY_DYNAMIC_DISPATCH(pruneNode)(setting, steps_, level, at, items);
      std::erase_if(items, [](const Listed& item) { return item.matters == 0; });
      levels_[depth].nodes[index] = {crossed, items.data(), items.size()};
      meter.add();
    };
    levels_[depth].nodes.assign(level.count(), {});
    levels_[depth].lists.resize(level.count());
    parallelRanges(level.count(), 1, [&](std::size_t first, std::size_t end) {
      for (auto index = static_cast<std::uint32_t>(first); index < end; ++index) grow_node(index);
      meter.add(end - first);
    });
  }
}

std::size_t SolidTree::bytes() const {
  std::size_t bytes = 0;
  for (const Storage& level : levels_) {
    bytes += bytesHeld(level.nodes) + bytesHeld(level.lists);
    for (const std::vector<Listed>& items : level.lists) bytes += bytesHeld(items);
  }
  return bytes;
}

}  // namespace metamarch::cpu
#endif
