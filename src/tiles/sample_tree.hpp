// A function's values on a grid, exact near its surface and elsewhere only on the right side of it.
//
// It is an octree over the samples. A node takes the value at its middle, and is split only if the
// slope would let the surface come near one of its samples. This is the test of sphere tracing
// (Hart, 1996), applied to boxes.
#pragma once

#include <algorithm>
#include <vector>

#include "metamarch/tiles.hpp"

namespace metamarch {

class SampleTree {
 public:
  /// The grid's cells are cubes along the world's axes. `options` must have a level.
  SampleTree(const FieldFunction& function, const Grid& grid, const MeshOptions& options,
             const FunctionOptions& how);

  const FunctionResult& result() const { return result_; }

  /// Whether float32 holds every value exactly.
  bool isSinglePrecision() const { return single_precision_; }

  /// Calls visit(samples, value, exact) for each leaf's samples within `range`, until that returns
  /// false. Returns whether it never did.
  template <class Visit>
  bool forEachLeaf(const IndexRange& range, const Visit& visit) const {
    return visitChildren(0, 0, {}, range, visit);
  }

 private:
  using Index3 = std::array<int, 3>;
  static constexpr std::uint32_t kLeaf = ~std::uint32_t{0};

  /// The nodes of one size, in families of eight. Those beyond the grid are never used.
  struct Layer {
    int side = 0;
    std::vector<double> values{};
    std::vector<std::uint32_t> families{};  ///< Each node's children in the next layer, or kLeaf.
  };

  /// A node whose children are wanted.
  struct Parent {
    Index3 first;
    double value;
  };

  /// The samples of a cube that are within `range`. A side may be 0 or less.
  static IndexRange clipped(const Index3& first, int side, const IndexRange& range) {
    IndexRange part;
    for (int i = 0; i < 3; ++i) {
      part.first[i] = std::max(first[i], range.first[i]);
      part.dims[i] = std::min(first[i] + side, range.first[i] + range.dims[i]) - part.first[i];
    }
    return part;
  }

  static Index3 childAt(const Index3& parent, int child, int side) {
    return {parent[0] + (child & 1) * side, parent[1] + (child >> 1 & 1) * side,
            parent[2] + (child >> 2) * side};
  }

  template <class Visit>
  bool visitChildren(std::size_t depth, std::size_t family, const Index3& parent,
                     const IndexRange& range, const Visit& visit) const {
    const Layer& layer = layers_[depth];
    for (int child = 0; child < 8; ++child) {
      const Index3 first = childAt(parent, child, layer.side);
      const IndexRange part = clipped(first, layer.side, range);
      if (std::ranges::min(part.dims) <= 0) continue;
      const std::size_t node = 8 * family + child;
      const bool go_on = layer.side == 1 || layer.families[node] == kLeaf
                             ? visit(part, layer.values[node], layer.side == 1)
                             : visitChildren(depth + 1, layer.families[node], first, range, visit);
      if (!go_on) return false;
    }
    return true;
  }

  /// Adds the layer of the parents' children, and returns those of them that must be split.
  std::vector<Parent> split(const std::vector<Parent>& parents, int side,
                            const FieldFunction& function, const MeshOptions& options,
                            const FunctionOptions& how);

  std::vector<Layer> layers_;
  FunctionResult result_;
  bool single_precision_ = true;
};

}  // namespace metamarch
