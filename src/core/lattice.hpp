// How a grid is cut up. Both back ends share this, and with it the order of the output.
//
//   brick  8 x 8 x 8 samples, so 7 x 7 x 7 cells. Neighbours share a face of samples, so a brick
//          can find and count its surface alone. Its inside bits fill one cache line.
//   block  4 x 4 x 4 bricks: one 64-bit mask says which of them the surface may cross.
//
//   samples  0 1 2 3 4 5 6 7 8 ...     14 ...        21 ...        28
//   bricks   |---- 0 ------|---- 1 ----|----- 2 -----|----- 3 -----|    one block, along one axis
//
// Output is ordered by block, then by brick within the block, both with x fastest.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/key_index.hpp"

namespace metamarch {

inline constexpr int kBrickSamples = 8;
inline constexpr int kBrickCells = kBrickSamples - 1;
inline constexpr int kBlockBricks = 4;
inline constexpr int kBricksInBlock = kBlockBricks * kBlockBricks * kBlockBricks;
inline constexpr int kBlockCells = kBlockBricks * kBrickCells;
inline constexpr int kBlockSamples = kBlockCells + 1;

/// From this many elements on, a brick's bounds are too loose to be of use, and it pays to put a
/// floor under each of its octants before evaluating it. That skips the interior of a fluid.
inline constexpr int kElementsForOctants = 24;
inline constexpr int kOctantSamples = kBrickSamples / 2;

struct Int3 {
  int x, y, z;
  bool operator==(const Int3&) const = default;
};

METAMARCH_HD Int3 operator+(Int3 a, Int3 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
METAMARCH_HD Int3 operator-(Int3 a, Int3 b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
METAMARCH_HD Int3 operator*(Int3 a, int b) {
  return {a.x * b, a.y * b, a.z * b};
}

METAMARCH_HD int clampInt(int value, int low, int high) {
  const int raised = value < low ? low : value;
  return raised > high ? high : raised;
}

/// The coordinates of item `index` of a box, with x fastest.
METAMARCH_HD Int3 unflatten(std::uint32_t index, Int3 size) {
  const std::uint32_t row = index / size.x;
  return {static_cast<int>(index % size.x), static_cast<int>(row % size.y),
          static_cast<int>(row / size.y)};
}

/// The coordinates of brick `index`, from 0 to 63, of a block.
METAMARCH_HD Int3 brickAt(Int3 block, int index) {
  return block * kBlockBricks + Int3{index & 3, index >> 2 & 3, index >> 4};
}
METAMARCH_HD Int3 blockOf(Int3 brick) {
  return {brick.x >> 2, brick.y >> 2, brick.z >> 2};
}
METAMARCH_HD int indexInBlock(Int3 brick) {
  return (brick.x & 3) | (brick.y & 3) << 2 | (brick.z & 3) << 4;
}

struct Lattice {
  Int3 dims;    ///< Samples.
  Int3 blocks;  ///< Enough to hold every sample in a brick's first seven.
  int border;   ///< 1 if a layer of outside samples surrounds the grid and so caps the mesh, or 0.
  /// What takes a sample's index to the coordinates in which a field is evaluated. It lets grids of
  /// different extents round a field alike, at the samples that they have in common.
  Int3 shift{};
  /// Where particles leave most of the grid empty, only the blocks that they reach exist. These are
  /// their keys, and a block's index is its place among them.
  KeyIndex listed{};

  static Lattice of(Int3 dims, bool closed) {
    const int border = closed ? 1 : 0;
    const auto blocks = [border](int size) { return (size + border - 1) / kBlockCells + 1; };
    return {dims, {blocks(dims.x), blocks(dims.y), blocks(dims.z)}, border};
  }

  METAMARCH_HD bool isListed() const { return listed.keys != nullptr; }

  METAMARCH_HD std::uint32_t blockCount() const {
    return isListed() ? listed.count : blocks.x * blocks.y * blocks.z;
  }

  METAMARCH_HD std::uint32_t keyOf(Int3 block) const {
    return (block.z * blocks.y + block.y) * blocks.x + block.x;
  }

  METAMARCH_HD std::uint32_t blockIndex(Int3 block) const {
    return isListed() ? listed.countBelow(keyOf(block)) : keyOf(block);
  }

  METAMARCH_HD Int3 blockAt(std::uint32_t index) const {
    return unflatten(isListed() ? static_cast<std::uint32_t>(listed.keys[index]) : index, blocks);
  }

  METAMARCH_HD bool hasBlock(Int3 block) const {
    return block.x < blocks.x && block.y < blocks.y && block.z < blocks.z &&
           (!isListed() || listed.find(keyOf(block)) != listed.count);
  }

  /// The grid index of a brick's first sample. It is -1 in the border.
  METAMARCH_HD Int3 firstSample(Int3 brick) const {
    return brick * kBrickCells - Int3{border, border, border};
  }

  METAMARCH_HD Int3 inField(Int3 sample) const { return sample + shift; }

  METAMARCH_HD bool hasSample(Int3 sample) const {
    return static_cast<unsigned>(sample.x) < static_cast<unsigned>(dims.x) &&
           static_cast<unsigned>(sample.y) < static_cast<unsigned>(dims.y) &&
           static_cast<unsigned>(sample.z) < static_cast<unsigned>(dims.z);
  }

  /// Whether the grid holds all of the cube of `samples` a side that starts at `first`.
  METAMARCH_HD bool hasCube(Int3 first, int samples) const {
    return hasSample(first) && hasSample(first + Int3{1, 1, 1} * (samples - 1));
  }

  /// Whether the surface may cross a cube of samples, given what its samples in the grid may be.
  METAMARCH_HD bool mayCross(Int3 first, int samples, bool some_inside, bool some_outside) const {
    const bool in_grid = first.x < dims.x && first.y < dims.y && first.z < dims.z;
    return in_grid && some_inside && (some_outside || (border != 0 && !hasCube(first, samples)));
  }
};

}  // namespace metamarch
