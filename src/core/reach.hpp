// Which bricks and blocks an element with a cubic falloff reaches, for binning.
#pragma once

#include <cstdint>

#include "core/elements.hpp"
#include "core/lattice.hpp"

namespace metamarch {

/// The most (block, element) pairs that binning handles.
inline constexpr std::uint64_t kMaxBinEntries = 0x7FFFFFFF;

/// A box of blocks or of bricks, which may be empty.
struct IndexBox {
  Int3 first;
  Int3 size;

  METAMARCH_HD std::uint32_t count() const { return size.x * size.y * size.z; }
};

/// The bricks with a sample between `low` and `high`, which are in the field's coordinates.
METAMARCH_HD IndexBox bricksBetween(const Lattice& lattice, Float3 low, Float3 high) {
  const auto in_grid = [shift = lattice.shift](Float3 p) {
    return Float3{p.x - static_cast<float>(shift.x), p.y - static_cast<float>(shift.y),
                  p.z - static_cast<float>(shift.z)};
  };
  low = in_grid(low);
  high = in_grid(high);
  // The brick that holds a position, or -1 or the number of bricks if none does.
  const auto brick = [&](float sample, int bricks) {
    const float position = (sample + static_cast<float>(lattice.border)) * (1.0F / kBrickCells);
    if (position < 0) return -1;
    return position < static_cast<float>(bricks) ? static_cast<int>(position) : bricks;
  };
  const auto first = [&](float sample, int bricks) {
    return clampInt(brick(sample - kReachSlack, bricks), 0, bricks);
  };
  const auto end = [&](float sample, int bricks) {
    return clampInt(brick(sample + kReachSlack, bricks) + 1, 0, bricks);
  };
  const Int3 all = lattice.blocks * kBlockBricks;
  const Int3 from{first(low.x, all.x), first(low.y, all.y), first(low.z, all.z)};
  return {from, Int3{end(high.x, all.x), end(high.y, all.y), end(high.z, all.z)} - from};
}

METAMARCH_HD IndexBox bricksReached(const Lattice& lattice, const Ball& ball) {
  if (ball.strength == 0) return {};
  const float radius = 1 / ball.scale;
  const Float3 at = ball.offset;
  return bricksBetween(lattice, {(-1 - at.x) * radius, (-1 - at.y) * radius, (-1 - at.z) * radius},
                       {(1 - at.x) * radius, (1 - at.y) * radius, (1 - at.z) * radius});
}

METAMARCH_HD IndexBox bricksReached(const Lattice& lattice, const Shape& shape) {
  return bricksBetween(lattice, shape.reach_min, shape.reach_max);
}

METAMARCH_HD IndexBox blocksHolding(const IndexBox& bricks) {
  if (bricks.size.x == 0 || bricks.size.y == 0 || bricks.size.z == 0) return {};
  const Int3 first = blockOf(bricks.first);
  return {first, blockOf(bricks.first + bricks.size + Int3{3, 3, 3}) - first};
}

template <class Element>
METAMARCH_HD IndexBox blocksReached(const Lattice& lattice, const Element& element) {
  return blocksHolding(bricksReached(lattice, element));
}

}  // namespace metamarch
