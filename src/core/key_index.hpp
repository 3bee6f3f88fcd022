// A sparse set of the cells of a large box: their keys in order, and a table that narrows a search.
//
//   keys   3  4  5  17  40  41  63       The table has an entry for each 2^shift keys, here 16,
//   table  0        3   4       6   7    with the place of the first key that is not below them.
#pragma once

#include <cstdint>

#include "core/host_device.hpp"

namespace metamarch {

using Key = std::uint64_t;

/// A binary search for the first place from `low` to `high` from which on `holds(place)` is true.
template <class Predicate>
METAMARCH_HD std::uint32_t firstWhere(std::uint32_t low, std::uint32_t high, Predicate holds) {
  while (low < high) {
    const std::uint32_t middle = low + (high - low) / 2;
    if (holds(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

struct KeyIndex {
  const Key* keys = nullptr;
  const std::uint32_t* table = nullptr;
  std::uint32_t count = 0;
  int shift = 0;

  /// How many keys are less than this one, which may be one past the box's last.
  METAMARCH_HD std::uint32_t countBelow(Key key) const {
    const std::uint32_t low = table[key >> shift];
    if (shift == 0) return low;
    return firstWhere(low, table[(key >> shift) + 1],
                      [&](std::uint32_t place) { return keys[place] >= key; });
  }

  /// The key's place, or `count` if it is not in the set.
  METAMARCH_HD std::uint32_t find(Key key) const {
    const std::uint32_t place = countBelow(key);
    return place < count && keys[place] == key ? place : count;
  }
};

}  // namespace metamarch
