// The bricks that the surface crosses: what classifying hands to the scan and to generation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/brick.hpp"
#include "core/pruning.hpp"

namespace metamarch::cpu {

struct Brick {
  BrickBits bits;
  std::uint32_t first_vertex;  ///< Within the block, like first_triangle.
  std::uint32_t first_triangle;
  std::size_t first_element;  ///< In the thread's elements.
  std::uint32_t element_count;
};

struct Block {
  Bits
      bricks;  ///< Those with a vertex or a triangle. They are consecutive in the thread's storage.
  std::uint32_t thread;
  std::uint32_t first_brick;
  std::uint64_t vertices;  ///< The count, until the scan turns it into the first index.
  std::uint64_t triangles;
};

/// Where one thread puts what it finds.
struct alignas(64) ThreadStorage {
  std::uint32_t index = 0;
  std::vector<Brick> bricks;
  std::vector<std::uint32_t> elements;  ///< For each brick, the elements that reach it.

  // Scratch space for one task.
  std::vector<Bits> words;
  std::vector<std::int32_t> vertex_indices;
  std::vector<Listed> items;
  std::vector<std::uint32_t> lists[kBricksInBlock];

  Block emptyBlock() const { return {0, index, static_cast<std::uint32_t>(bricks.size()), 0, 0}; }
};

struct Surface {
  std::vector<Block> blocks;
  std::vector<ThreadStorage> threads;

  /// Brick `index` of a block, which must have it.
  METAMARCH_HD const Brick& brick(const Block& block, int index) const {
    return threads[block.thread]
        .bricks[block.first_brick + countBits(block.bricks & lowBits(index))];
  }

  METAMARCH_HD std::span<const std::uint32_t> elements(const Block& block,
                                                       const Brick& brick) const {
    return {threads[block.thread].elements.data() + brick.first_element, brick.element_count};
  }
};

template <class Item>
std::size_t bytesHeld(const std::vector<Item>& items) {
  return items.capacity() * sizeof(Item);
}

}  // namespace metamarch::cpu
