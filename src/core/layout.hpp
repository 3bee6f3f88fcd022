// Where a volume's samples are in memory.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>

#include "core/lattice.hpp"

namespace metamarch {

/// How many samples after the first one the sample at `at` is stored.
METAMARCH_HD std::ptrdiff_t sampleOffset(Int3 strides, Int3 at) {
  return std::ptrdiff_t{at.z} * strides.z + std::ptrdiff_t{at.y} * strides.y +
         std::ptrdiff_t{at.x} * strides.x;
}

METAMARCH_HD int component(Int3 vector, int axis) {
  return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

/// A grid's axes in the order that memory runs through them, fastest first. Reading in this order
/// is what makes a C-order array as quick as one with x fastest.
struct AxisOrder {
  Int3 axes{0, 1, 2};

  static AxisOrder of(Int3 strides) {
    // Less one, so that an axis with stride 0, which repeats its samples, comes last.
    const auto pace = [&](int axis) { return std::abs(component(strides, axis)) - 1U; };
    std::array order{0, 1, 2};
    for (const int i : {0, 1, 0}) {
      if (pace(order[i]) > pace(order[i + 1])) std::swap(order[i], order[i + 1]);
    }
    return {{order[0], order[1], order[2]}};
  }

  METAMARCH_HD bool isPlain() const { return axes.x == 0 && axes.y == 1; }

  /// A position or a size in the grid's axes, listed in this order.
  METAMARCH_HD Int3 toMemory(Int3 vector) const {
    return {component(vector, axes.x), component(vector, axes.y), component(vector, axes.z)};
  }

  METAMARCH_HD Int3 toGrid(Int3 vector) const { return inverse().toMemory(vector); }

  METAMARCH_HD AxisOrder inverse() const {
    const auto place = [this](int axis) { return axes.x == axis ? 0 : axes.y == axis ? 1 : 2; };
    return {{place(0), place(1), place(2)}};
  }

  /// The strides of a dense array with its axes in this order.
  Int3 denseStrides(Int3 dims) const {
    const Int3 sizes = toMemory(dims);
    return toGrid({1, sizes.x, sizes.x * sizes.y});
  }
};

}  // namespace metamarch
