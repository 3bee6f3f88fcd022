#include "cpu/bins.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "base/host_memory.hpp"
#include "base/parallel.hpp"
#include "core/reach.hpp"
#include "cpu/surface.hpp"
#include "plan/engine.hpp"

namespace metamarch::cpu {
namespace {

/// Fewer elements than this are not worth another thread.
constexpr std::size_t kLeastShare = 4096;

template <class Visitor>
void forEachBlock(const Lattice& lattice, const IndexBox& range, Visitor&& visitor) {
  for (int z = 0; z < range.size.z; ++z) {
    for (int y = 0; y < range.size.y; ++y) {
      const std::uint32_t row = lattice.blockIndex(range.first + Int3{0, y, z});
      for (int x = 0; x < range.size.x; ++x) visitor(row + x);
    }
  }
}

}  // namespace

template <class Element>
void Bins::fill(const Lattice& lattice, std::span<const Element> elements,
                const Progress& progress) {
  const std::size_t blocks = lattice.blockCount();
  const std::size_t shares =
      std::clamp<std::size_t>(elements.size() / kLeastShare, 1, threadsAvailable());
  const auto share_start = [&](std::size_t share) { return elements.size() * share / shares; };

  Meter meter(progress, 2 * elements.size());
  const auto count_element = [&](std::size_t i) {
    constexpr std::size_t kAtOnce = 256;
    if (i % kAtOnce == 0) meter.add(kAtOnce);
  };

  cursors_.assign(shares * blocks, 0);
  std::atomic<std::uint64_t> total = 0;
  parallelFor(shares, [&](std::size_t share) {
    std::uint32_t* counts = &cursors_[share * blocks];
    std::uint64_t entries = 0;
    for (std::size_t i = share_start(share), end = share_start(share + 1); i < end; ++i) {
      count_element(i);
      const IndexBox range = blocksReached(lattice, elements[i]);
      entries += range.count();
      if (entries > kMaxBinEntries) break;
      forEachBlock(lattice, range, [&](std::uint32_t block) { ++counts[block]; });
    }
    total += entries;
  });
  checkBinEntries(total);

  starts_.resize(blocks + 1);
  std::uint32_t next = 0;
  for (std::size_t block = 0; block < blocks; ++block) {
    starts_[block] = next;
    for (std::size_t share = 0; share < shares; ++share) {
      next += std::exchange(cursors_[share * blocks + block], next);
    }
  }
  starts_[blocks] = next;

  if (next > entries_.capacity()) {
    requireHostMemory(next * sizeof(entries_[0]), "binning",
                      "try a smaller radius or fewer samples");
  }
  entries_.resize(next);
  parallelFor(shares, [&](std::size_t share) {
    std::uint32_t* cursors = &cursors_[share * blocks];
    for (std::size_t i = share_start(share), end = share_start(share + 1); i < end; ++i) {
      count_element(i);
      forEachBlock(lattice, blocksReached(lattice, elements[i]), [&](std::uint32_t block) {
        entries_[cursors[block]++] = static_cast<std::uint32_t>(i);
      });
    }
  });
}

template void Bins::fill(const Lattice&, std::span<const Ball>, const Progress&);
template void Bins::fill(const Lattice&, std::span<const Shape>, const Progress&);

std::size_t Bins::bytes() const {
  return bytesHeld(starts_) + bytesHeld(entries_) + bytesHeld(cursors_);
}

}  // namespace metamarch::cpu
