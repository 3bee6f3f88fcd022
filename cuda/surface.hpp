// What the CUDA stages hand to each other, in device memory.
//
// Each brick that the surface may cross gets a slot. Slots are handed out by an atomic, so
// their order varies from run to run; the output's order does not, because the scan goes by block.
#pragma once

#include <cstdint>

#include "core/brick.hpp"
#include "core/job.hpp"
#include "core/pruning.hpp"
#include "core/reach.hpp"

namespace metamarch::gpu {

/// The scan works in two levels: within groups of this many blocks, and over the groups.
inline constexpr std::uint32_t kGroupBlocks = 32;

struct alignas(16) Block {
  Bits bricks;  ///< Those with a slot. Their slots are consecutive.
  std::uint32_t first_slot;
};

template <class Number>
struct alignas(2 * sizeof(Number)) Counts {
  Number vertices;
  Number triangles;

  METAMARCH_HD Counts operator+(Counts other) const {
    return {vertices + other.vertices, triangles + other.triangles};
  }
};

METAMARCH_HD bool isEmpty(Counts<std::uint16_t> counts) {
  return counts.vertices == 0 && counts.triangles == 0;
}

struct Brick {
  Int3 at;
  Counts<std::uint16_t> counts;
  Counts<std::uint32_t> first;  ///< Within the group.
  BrickBits bits;
};

struct Counters {
  Counts<std::uint64_t> total;
  std::uint32_t slots;  ///< If it exceeds the capacity, later stages do nothing.
  std::uint32_t groups_scanned;
  std::uint32_t tickets;  ///< Zero between kernels: see slot_walk.cuh.
};

struct Surface {
  Block* blocks;
  Brick* bricks;
  Counts<std::uint64_t>* groups;  ///< Each group's count, until the scan makes it its first index.
  /// What a run counts in. The scan moves it to `scanned` and leaves it zero, which saves the next
  /// run a launch to clear it.
  Counters* counters;
  Counters* scanned;
  std::uint32_t capacity;  ///< Slots.

  /// How many slots hold a brick: none if they ran out.
  METAMARCH_HD std::uint32_t usableSlots(const Counters* from) const {
    return from->slots <= capacity ? from->slots : 0;
  }
};

/// A volume's inside bits, 32 samples along x to a word. Words run along y first, so that the rows
/// of a brick are neighbours in memory:
///
///   z = 0: [x 0 to 31: y = 0, 1, ... pitch_y - 1] [x 32 to 63: y = 0, 1, ...] ...   z = 1: ...
struct BitGrid {
  std::uint32_t* words;
  int words_x;
  int pitch_y;

  static BitGrid of(Int3 dims) { return {nullptr, (dims.x + 31) / 32, (dims.y + 7) / 8 * 8}; }

  METAMARCH_HD std::ptrdiff_t index(int word_x, int y, int z) const {
    return std::ptrdiff_t{z * words_x + word_x} * pitch_y + y;
  }
};

/// For each block, the elements that may reach it, in order. Null stands for all of them.
struct BinLists {
  const std::uint32_t* starts;
  const std::uint32_t* entries;
  /// A block has four *slices* of bricks along each axis. For each of the twelve, this has `pitch`
  /// words, with a bit for each entry whose element misses that slice of its block.
  const std::uint32_t* misses;
  std::size_t pitch;

  static constexpr int kSlices = 3 * kBlockBricks;

  /// Which of 32 entries miss the brick with this index in their block.
  METAMARCH_HD std::uint32_t missing(int brick, std::uint32_t word) const {
    return misses[(brick & 3) * pitch + word] | misses[(4 + (brick >> 2 & 3)) * pitch + word] |
           misses[(8 + (brick >> 4)) * pitch + word];
  }
};

template <class Field>
struct FieldView {
  const typename Field::Element* elements;
  std::uint32_t count;
  BinLists bins;
  bool is_crowd;  ///< Many particles, all of strength 1: see crowd.cuh.
};

using CubicBalls = FieldKind<Ball, Falloff::kCubic>;

/// What bounds over the octets say of a slot's brick of solids: see core/octets.hpp.
struct alignas(16) SolidBrick {
  Entry short_list[32];  ///< The steps that matter near the surface, or none if they do not fit.
  Bits mixed;
  Bits inside;
};

template <>
struct FieldView<SolidField> {
  const Step* elements;
  const PrunedNode* blocks;
  SolidBrick* bricks;  ///< Classifying fills them.
};

/// A volume, or the slab of it that is on the device at the moment.
struct VolumeView {
  const void* data;  ///< Where sample (0, 0, 0) is, or would be.
  SampleType type;
  Int3 strides;
  BitGrid bits;
  /// The samples to reduce to bits, starting at multiples of kSlabAlignment. The bricks that start
  /// among them are generated, which reads from one sample before them to eight after.
  IndexBox slab;
};

/// So that no word of a BitGrid has samples of two slabs.
inline constexpr int kSlabAlignment = 32;

/// One of several launches that share a stage: it takes every `count`th block or slot, from number
/// `index`. Taking turns gives each launch about the same work, wherever that is.
struct Turn {
  std::uint32_t index = 0;
  std::uint32_t count = 1;

  /// Of the blocks or slots that this turn takes, the one with index `item`.
  METAMARCH_HD std::uint32_t take(std::uint32_t item) const { return item * count + index; }
};

}  // namespace metamarch::gpu
