// The stages that make lists, and that group items by their keys.
//
// A stage is a function object that both back ends run. Most are called for each item, by one
// thread. One that names a Scratch is called by a Team, which is a warp on the GPU and a single
// thread on the CPU, with that much memory of its own:
//
//   kLanes, lane()      How many work together, and which of them this one is.
//   sync()              What any lane wrote to the scratch before, all may read after.
//   add(to, value)      Adds to an integer in the scratch, which other lanes may add to at once.
//   vote(holds)         Bit i of the result is holds(i), for i below 64.
//
// All lanes must call sync and vote together.
#pragma once

#include "core/key_index.hpp"
#include "core/reach.hpp"
#include "sheet/patch.hpp"

namespace metamarch::cloud {

using scalar::Triple;
using sheet::Index;
using sheet::Tally;

template <class Stage>
concept ForTeams = requires {
  typename Stage::Scratch;
};

METAMARCH_HD int floorOf(float value) {
  return static_cast<int>(floorf(value));
}

METAMARCH_HD Int3 floorOf(Triple value) {
  return {floorOf(value.x), floorOf(value.y), floorOf(value.z)};
}

/// Numbers the cells of a box, with x fastest.
struct KeyBox {
  Int3 first;
  Int3 size;

  METAMARCH_HD Key count() const { return Key{1} * size.x * size.y * size.z; }

  METAMARCH_HD bool holds(Int3 cell) const {
    const Int3 at = cell - first;
    return (at.x | at.y | at.z) >= 0 && at.x < size.x && at.y < size.y && at.z < size.z;
  }

  METAMARCH_HD Key keyOf(Int3 cell) const {
    const Int3 at = cell - first;
    return (Key{1} * at.z * size.y + at.y) * size.x + at.x;
  }

  METAMARCH_HD Int3 cellOf(Key key) const {
    const Key row = key / size.x;
    return first + Int3{static_cast<int>(key % size.x), static_cast<int>(row % size.y),
                        static_cast<int>(row / size.y)};
  }
};

/// Some of the cells of a box.
struct CellSet {
  KeyBox box;
  KeyIndex index;

  METAMARCH_HD Int3 cellAt(Index place) const { return box.cellOf(index.keys[place]); }

  /// A cell's place in the set, or the set's size if it has none.
  METAMARCH_HD Index find(Int3 cell) const {
    return box.holds(cell) ? index.find(box.keyOf(cell)) : index.count;
  }
};

/// Takes the items of one list. Without room for them, it only counts.
template <class Item>
struct Sink {
  Item* items;
  std::uint64_t count = 0;

  METAMARCH_HD void operator()(const Item& item) {
    if (items != nullptr) items[count] = item;
    ++count;
  }
};

/// Runs twice, with a scan between: to count each list, and to write it in its place.
template <class Lister>
struct Collect {
  using Item = typename Lister::Item;

  Lister lister;
  Tally* firsts;
  Item* items;

  METAMARCH_HD void operator()(Index index) const {
    Sink<Item> sink{items != nullptr ? items + firsts[index].first : nullptr};
    lister(index, sink);
    if (items == nullptr) firsts[index] = {sink.count, 0};
  }
};

/// Lists that stand one after another in one array.
template <class Item>
struct Lists {
  const Tally* firsts;
  const Item* items;

  METAMARCH_HD const Item* begin(Index list) const { return items + firsts[list].first; }
  METAMARCH_HD const Item* end(Index list) const { return begin(list + 1); }
};

/// Lists where each run of equal keys starts. Keys that are not below `limit` are left out.
struct RunStarts {
  using Item = Index;
  static constexpr Index kKeysAtOnce = 32;

  const Key* sorted;
  Index count;
  Key limit;

  METAMARCH_HD void operator()(Index index, Sink<Index>& sink) const {
    for (Index i = index * kKeysAtOnce; i < (index + 1) * kKeysAtOnce && i < count; ++i) {
      if (sorted[i] < limit && (i == 0 || sorted[i - 1] != sorted[i])) sink(i);
    }
  }
};

/// Fills a KeyIndex from those starts, and puts the end of the last run after them.
struct IndexRuns {
  RunStarts runs;
  Index* starts;
  Index run_count;
  Key* keys;
  Index* table;
  Index table_size;
  int shift;

  METAMARCH_HD void operator()(Index index) const {
    const auto key_of_run = [&](Index run) { return runs.sorted[starts[run]]; };
    if (index < run_count) keys[index] = key_of_run(index);
    if (index < table_size) {
      table[index] = firstWhere(0, run_count,
                                [&](Index run) { return key_of_run(run) >= Key{index} << shift; });
    }
    if (index == 0) {
      starts[run_count] =
          firstWhere(0, runs.count, [&](Index i) { return runs.sorted[i] >= runs.limit; });
    }
  }
};

/// Lists the keys of the blocks that each of some things may reach, which `reach.boxOf(index)`
/// gives in the field's coordinates. One more, for block 0, keeps the set from being empty.
template <class Reach>
struct BlockKeys {
  using Item = Key;

  Reach reach;
  Index count;
  Lattice lattice;

  METAMARCH_HD void operator()(Index index, Sink<Key>& sink) const {
    if (index == count) return sink(0);
    Float3 low{};
    Float3 high{};
    if (!reach.boxOf(index, low, high)) return;
    const IndexBox blocks = blocksHolding(bricksBetween(lattice, low, high));
    if (sink.items == nullptr) {
      sink.count = blocks.count();
      return;
    }
    for (Index i = 0; i < blocks.count(); ++i) {
      sink(lattice.keyOf(blocks.first + unflatten(i, blocks.size)));
    }
  }
};

/// The reach of particles as blobs.
struct BlobReach {
  ParticleSource particles;

  METAMARCH_HD bool boxOf(Index index, Float3& low, Float3& high) const {
    const Ball ball = particles.ball(index);
    // Wider than the bins make it, however they round.
    const float radius = 1 / ball.scale;
    const float reach = radius + 0.25F;
    const Triple at = scalar::scaled(scalar::spread(ball.offset), -radius);
    low = {at.x - reach, at.y - reach, at.z - reach};
    high = {at.x + reach, at.y + reach, at.z + reach};
    return ball.strength != 0;
  }
};

}  // namespace metamarch::cloud
