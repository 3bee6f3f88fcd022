// Turns a brick's bits from one order of the axes to another.
#pragma once

#include <utility>

#include "core/brick.hpp"
#include "core/layout.hpp"

namespace metamarch::cpu {

/// Mirrors the cube in a diagonal plane, so that axes a < b change places. As in the usual
/// transpose of a bit matrix, step i exchanges bit i of the one coordinate with that of the other,
/// for all the samples at once.
METAMARCH_HD void swapAxes(BrickBits& bits, int a, int b) {
  // The samples of a layer in whose position this bit is 0: three for x, then three for y.
  constexpr Bits kClear[] = {0x5555555555555555, 0x3333333333333333, 0x0F0F0F0F0F0F0F0F,
                             0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF, 0x00000000FFFFFFFF};
  METAMARCH_UNROLL
  for (int i = 0; i < 3; ++i) {
    METAMARCH_UNROLL
    for (int z = 0; z < kBrickSamples; ++z) {
      Bits& layer = bits.layers[z];
      if (b == 1) {
        const int distance = 7 << i;
        const Bits differ = (layer ^ layer >> distance) & ~kClear[i] & kClear[3 + i];
        layer ^= differ | differ << distance;
      } else if ((z >> i & 1) == 0) {
        Bits& above = bits.layers[z + (1 << i)];
        const int distance = 1 << (3 * a + i);
        const Bits differ = (above ^ layer >> distance) & kClear[3 * a + i];
        above ^= differ;
        layer ^= differ << distance;
      }
    }
  }
}

/// From bits whose axes are in this order to bits whose axes are the grid's.
METAMARCH_HD BrickBits toGrid(AxisOrder order, BrickBits bits) {
  Int3& axes = order.axes;
  if (axes.x == 2) {
    swapAxes(bits, 0, 2);
    std::swap(axes.x, axes.z);
  } else if (axes.y == 2) {
    swapAxes(bits, 1, 2);
    std::swap(axes.y, axes.z);
  }
  if (axes.x == 1) swapAxes(bits, 0, 1);
  return bits;
}

}  // namespace metamarch::cpu
