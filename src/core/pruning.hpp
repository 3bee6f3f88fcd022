// Cutting a tape down to the steps that matter in each part of the grid (Keeter, 2020; Barbier and
// others, 2025). Blends are bounded, so what is left gives exactly what the whole tape would.
//
// The grid is a tree. A node has 4 x 4 x 4 children, one for each bit of a mask, and those of the
// lowest level are the blocks, whose children are bricks. A node takes the steps that matter in it
// from its parent's list, and makes two passes over them for all its children at once:
//
//   forwards   bounds say where each step may matter, and where it overrides all before it;
//   backwards  a step is dropped where a later one overrides it, or its group is dropped.
#pragma once

#include <vector>

#include "core/bits.hpp"
#include "core/lattice.hpp"
#include "core/tape.hpp"

namespace metamarch {

/// A step in a node's list. Each mask has a bit for each child.
struct alignas(16) Listed {
  Bits matters;  ///< For the value or the colour.
  Bits overrides;
  Bits shapes;  ///< It matters for the value.
  Entry entry;
  std::uint32_t unused;  ///< In place of padding, which a GPU's wide loads would read unset.

  METAMARCH_HD Entry entryFor(int child) const {
    return entry | (hasBit(shapes, child) ? 0 : kColorOnly);
  }
};

struct PrunedNode {
  Bits crossed;  ///< The children that the surface may cross. Only they have a list.
  const Listed* items;
  std::size_t count;
};

/// A tape and the lowest level of its tree, in a back end's memory.
struct PrunedTape {
  const Step* steps;
  const PrunedNode* blocks;
};

/// A list for core/fold-inl.hpp: the steps that matter for the value or the colour in one child.
class ItemsOfChild {
 public:
  METAMARCH_HD ItemsOfChild(const PrunedNode& node, int child)
      : next_(node.items), end_(next_ + node.count), child_(child) {}

  METAMARCH_HD bool next(Entry& entry) {
    while (next_ != end_ && !hasBit(next_->matters, child_)) ++next_;
    if (next_ == end_) return false;
    entry = next_++->entry;
    return true;
  }

 private:
  const Listed* next_;
  const Listed* end_;
  int child_;
};

/// The backward pass, for the value alone or with the colour.
class Pruner {
 public:
  struct Group {
    Bits kept;
    Bits before;
  };

  /// `children` are those that need a list.
  METAMARCH_HD Pruner(bool colored, Bits children, Group (&stack)[kMaxOpenGroups])
      : idle_(colored ? 0 : kPaints),
        transparent_(colored ? kKeepsColor : 0),
        need_(children),
        groups_(stack) {}

  /// Returns the children that keep a step. It must see a list's steps from last to first.
  METAMARCH_HD Bits operator()(Entry entry, Bits matters, Bits overrides) {
    Bits kept = (entry & idle_) != 0 ? 0 : need_ & matters;
    const Bits before = (entry & transparent_) != 0 ? need_ : need_ & ~overrides;
    if ((entry & (kOpens | kCloses)) == 0) {
      need_ = before;
    } else if ((entry & kCloses) != 0) {
      *groups_++ = {kept, before};
      need_ = kept;
    } else {
      --groups_;
      kept = groups_->kept;
      need_ = groups_->before;
    }
    return kept;
  }

 private:
  Entry idle_;         ///< A step with this flag never matters.
  Entry transparent_;  ///< One with this never overrides.
  Bits need_;          ///< The children that still need the result so far.
  Group* groups_;
};

/// Narrows each item's `matters`, and sets its `shapes`.
inline void pruneBackwards(std::span<Listed> items, Bits children) {
  Pruner::Group stacks[2][kMaxOpenGroups];
  Pruner for_value(false, children, stacks[0]);
  Pruner for_color(true, children, stacks[1]);
  for (auto item = items.rbegin(); item != items.rend(); ++item) {
    item->shapes = for_value(item->entry, item->matters, item->overrides);
    item->matters = for_color(item->entry, item->matters, item->overrides);
  }
}

/// One level of the tree.
struct TreeLevel {
  Int3 nodes;
  int child_bricks;  ///< Along a child's side.

  METAMARCH_HD TreeLevel above() const {
    return {blockOf(nodes + Int3{3, 3, 3}), child_bricks * kBlockBricks};
  }

  METAMARCH_HD std::uint32_t count() const { return nodes.x * nodes.y * nodes.z; }

  METAMARCH_HD std::uint32_t parentOf(Int3 node) const {
    const Int3 size = above().nodes;
    const Int3 parent = blockOf(node);
    return (parent.z * size.y + parent.y) * size.x + parent.x;
  }

  METAMARCH_HD int childSamples() const { return child_bricks * kBrickCells + 1; }

  METAMARCH_HD Int3 firstSample(const Lattice& lattice, Int3 node, int child) const {
    return lattice.firstSample(brickAt(node, child) * child_bricks);
  }
};

/// From the top down to the blocks. The top's nodes each take the whole tape: many of them keep all
/// cores busy, but cost memory.
inline std::vector<TreeLevel> treeLevels(const Lattice& lattice, std::size_t steps) {
  std::vector<TreeLevel> levels{{lattice.blocks, 1}};
  while (levels[0].count() > 256 ||
         (levels[0].count() > 1 && levels[0].count() * steps > 1 << 20)) {
    levels.insert(levels.begin(), levels[0].above());
  }
  return levels;
}

/// The most items that all of a tree's lists may have, which is 2 GiB of them.
inline constexpr std::uint64_t kMaxListed = std::uint64_t{1} << 26;

}  // namespace metamarch
