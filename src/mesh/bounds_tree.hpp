// A bounding volume hierarchy with no pointers: the items are put in Morton order (Lauterbach et
// al., "Fast BVH construction on GPUs", 2009), and each node covers four neighbours on the level
// below. It is cheap enough to build again whenever the items change.
#pragma once

#include <bit>
#include <functional>
#include <limits>

#include "mesh/arrays.hpp"
#include "metamarch/types.hpp"

namespace metamarch {

/// An axis-aligned box in SIMD lanes. The fourth lane is the index of a mesh's part, as if each
/// part lay in a space of its own: boxes of different parts never meet, and are infinitely far
/// apart.
struct Bounds {
  using Lanes = float __attribute__((vector_size(16)));
  Lanes low;
  Lanes high;

  static Lanes lanes(const Vec3f& a) { return Lanes{a[0], a[1], a[2], 0}; }
  static Lanes least(Lanes a, Lanes b) { return a < b ? a : b; }
  static Lanes most(Lanes a, Lanes b) { return a > b ? a : b; }
  static float sum(Lanes a) { return a[0] + a[1] + a[2]; }

  static Bounds of(const Vec3f& point, std::uint32_t part = 0) {
    const Lanes place = {point[0], point[1], point[2], static_cast<float>(part)};
    return {place, place};
  }
  static Bounds empty() {
    constexpr float kFar = std::numeric_limits<float>::max();
    return {Lanes{} + kFar, Lanes{} - kFar};
  }

  void join(const Bounds& other) {
    low = least(other.low, low);
    high = most(other.high, high);
  }

  Bounds widened(float margin) const {
    const Lanes step = lanes({margin, margin, margin});
    return {low - step, high + step};
  }

  bool meets(const Bounds& other) const {
    const auto apart =
        std::bit_cast<std::array<std::uint64_t, 2>>((low > other.high) | (other.low > high));
    return (apart[0] | apart[1]) == 0;
  }

  double squaredDistance(const Bounds& other) const {
    const Lanes gap = most(most(low - other.high, other.low - high), Lanes{});
    if (gap[3] > 0) return std::numeric_limits<double>::infinity();
    return double{gap[0]} * gap[0] + double{gap[1]} * gap[1] + double{gap[2]} * gap[2];
  }

  /// The least dot product of `direction` with a point of the box.
  float leastAlong(Lanes direction) const { return sum(least(low * direction, high * direction)); }
};

/// The indices below `count`, in the order of their boxes along a Morton curve.
Array<std::uint32_t> mortonOrder(std::size_t count, Meter& meter,
                                 const std::function<Bounds(std::size_t)>& bounds_of);

/// `Node` is Bounds, or anything else that has `empty` and `join`.
template <class Node>
class BoundsTree {
 public:
  template <class NodeOf>
  BoundsTree(std::size_t count, Meter& meter, const NodeOf& node_of) : count_(count) {
    addLevel(count, meter, node_of);
    while (levels_.back().size() > kWidth) {
      const Node* below = levels_.back().begin();
      addLevel(levels_.back().size(), meter, [&](std::size_t i) { return below[i]; });
    }
  }

  /// Calls found(item) for the items under the nodes that pass enter(node), until it returns true.
  /// Returns whether it did.
  template <class Enter, class Found>
  bool search(const Enter& enter, const Found& found) const {
    struct Siblings {
      std::uint32_t level;
      std::uint32_t first;
    };
    std::array<Siblings, 16 * kWidth> stack;  // 16 levels hold 2^32 items.
    stack[0] = {static_cast<std::uint32_t>(levels_.size() - 1), 0};
    for (std::size_t size = 1; size > 0;) {
      const auto [level, first] = stack[--size];
      const Array<Node>& nodes = levels_[level];
      for (std::uint32_t i = first; i < first + kWidth; ++i) {
        if (level > 0) {
          stack[size] = {level - 1, i * kWidth};
          size += enter(nodes[i]) && i * kWidth < levels_[level - 1].size();
        } else if (enter(nodes[i])) {
          const std::size_t end = std::min(count_, (i + std::size_t{1}) * kWidth);
          for (std::size_t item = std::size_t{i} * kWidth; item < end; ++item) {
            if (found(item)) return true;
          }
        }
      }
    }
    return false;
  }

 private:
  static constexpr std::uint32_t kWidth = 4;

  /// Empty nodes fill up the last group of siblings.
  template <class NodeOf>
  void addLevel(std::size_t below, Meter& meter, const NodeOf& node_of) {
    Array<Node> level(((std::max<std::size_t>(below, 1) - 1) / kWidth / kWidth + 1) * kWidth);
    forEach(level.size(), 256, meter, [&](std::size_t i) {
      Node node = Node::empty();
      for (std::size_t k = i * kWidth; k < std::min(below, (i + 1) * kWidth); ++k) {
        node.join(node_of(k));
      }
      level[i] = node;
    });
    levels_.push_back(std::move(level));
  }

  std::size_t count_;
  std::vector<Array<Node>> levels_;  ///< From the leaves up.
};

}  // namespace metamarch
