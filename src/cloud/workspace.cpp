#include "cloud/workspace.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "base/host_memory.hpp"

namespace metamarch::cloud {

void Workspace::reach(double share) {
  done_ = share;
  if (*progress_) (*progress_)(done_);
}

void Workspace::checkCount(std::uint64_t count) {
  if (count < std::numeric_limits<int>::max()) return;
  throw NoRoom("the particles' surface is too large to find");
}

void Workspace::forEach(const Stage& stage, std::size_t count) {
  checkCount(count);
  // A long stage runs in turns, so that it can be cancelled.
  const bool teams = std::visit([]<class Kind>(const Kind&) { return ForTeams<Kind>; }, stage);
  const std::size_t turn = teams ? 1 << 17 : 1 << 22;
  for (std::size_t first = 0; first < count; first += turn) {
    if (first > 0 && *progress_) {
      processor_.finish();
      reach(done_);
    }
    processor_.forRange(stage, static_cast<Index>(first),
                        static_cast<Index>(std::min(first + turn, count)));
  }
}

Tally Workspace::scan(Tally* counts, std::size_t count) {
  processor_.scan(counts, count);
  return download(counts + count);
}

Groups Workspace::group(const Key* keys, std::size_t count, Key limit) {
  const auto size = static_cast<Index>(count);
  Key* sorted = take<Key>(count);
  auto* order = take<Index>(count);
  processor_.sort(keys, size, static_cast<int>(std::bit_width(limit)), sorted, order);
  const RunStarts runs{sorted, size, limit};
  const auto [stage, lists, distinct] =
      write(this->count(runs, count / RunStarts::kKeysAtOnce + 1));

  // Where the keys fill much of their box, the table has an entry for each, and nothing is
  // searched.
  int shift = 0;
  while (limit >> shift > 16 * distinct + 1024) ++shift;
  const auto table_size = static_cast<Index>(limit >> shift) + 2;
  const IndexRuns fill{runs,
                       stage.items,
                       static_cast<Index>(distinct),
                       take<Key>(distinct),
                       take<Index>(table_size),
                       table_size,
                       shift};
  forEach(fill, std::max(fill.run_count, table_size));
  return {{fill.keys, fill.table, fill.run_count, shift}, stage.items, order};
}

Bins Workspace::bin(const Binning& binning) {
  const Index count = binning.particles.count;
  Key* keys = take<Key>(count);
  forEach(KeyParticles{binning, keys}, count);
  const Groups groups = group(keys, count, binning.box.count());
  auto* points = take<Point>(count);
  forEach(GatherPoints{binning, groups.order, points}, count);
  return {{binning.box, groups.index}, binning.inverse_side, groups.starts, groups.order, points};
}

std::size_t Workspace::bytes() const {
  std::size_t bytes = 0;
  for (const auto& buffer : buffers_) bytes += buffer->bytes();
  return bytes;
}

}  // namespace metamarch::cloud
