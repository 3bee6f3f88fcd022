// Each task owns a band of vertices and gathers their corners from the blocks of triangles that
// touch it. Neighbours in a mesh have nearby indices, so a block is read about twice, a band's
// fans stay in the cache, and there is no hashing and no atomic.
#include "mesh/rings.hpp"

#include <algorithm>
#include <bit>
#include <bitset>

#include "base/parallel.hpp"
#include "base/progress.hpp"

namespace metamarch {
namespace {

constexpr std::size_t kBlock = 256;
constexpr std::size_t kMaxBands = 256;  // Bounds the work on a mesh in random order.
constexpr int kLeastBandBits = 14;

constexpr std::uint32_t kSlots = 8;  // Enough for all but a few vertices of marching cubes.

/// A triangle, starting from one of its vertices.
struct Corner {
  std::uint32_t vertex;
  std::uint32_t next;
  std::uint32_t previous;
};

/// A vertex's first corners, in one cache line.
struct alignas(64) Fan {
  std::array<std::uint32_t, kSlots> next;
  std::array<std::uint32_t, kSlots> previous;
};

// Both tests walk from triangle to triangle across shared edges. Each step must have exactly one
// way to go, and the walk must first come home after visiting them all.

/// Has no branch that depends on the data, and compares all the slots at once.
bool isOneRing(const Fan& fan, std::uint32_t count) {
  using Lanes = std::int32_t __attribute__((vector_size(16)));
  const auto previous = std::bit_cast<std::array<Lanes, 2>>(fan.previous);
  std::array<Lanes, 2> sums{};  // For each slot, 256 for each follower, plus the follower's slot.
  for (std::uint32_t i = 0; i < kSlots; ++i) {
    const auto next = static_cast<std::int32_t>(fan.next[i]);
    const auto mark = static_cast<std::int32_t>((i < count) * (256 + i));
    sums[0] += (previous[0] == next) & mark;
    sums[1] += (previous[1] == next) & mark;
  }
  const auto found = std::bit_cast<std::array<std::uint32_t, kSlots>>(sums);
  bool sound = count >= 3;
  std::uint32_t at = 0;
  for (std::uint32_t step = 1; step <= kSlots; ++step) {
    const std::uint32_t follower = found[at] - 256;
    at = follower % kSlots;
    sound &= (step > count) | ((follower < kSlots) & ((at == 0) == (step == count)));
  }
  return sound;
}

bool isOneRing(std::span<Corner> ring) {
  std::ranges::sort(ring, {}, &Corner::next);
  auto at = ring.begin();
  for (std::size_t step = 1; step <= ring.size(); ++step) {
    const auto end = std::ranges::upper_bound(ring, at->previous, {}, &Corner::next);
    at = std::ranges::lower_bound(ring, at->previous, {}, &Corner::next);
    if (end - at != 1 || (at == ring.begin()) != (step == ring.size())) return false;
  }
  return true;
}

/// The corners of a run of vertices.
class alignas(64) Band {
 public:
  void reset(std::uint32_t first, std::size_t size) {
    first_ = first;
    counts_.assign(size, 0);
    fans_.resize(size);
    overflow_.clear();
  }

  void gather(std::span<const Triangle> triangles) {
    for (const auto& [a, b, c] : triangles) {
      add({a, b, c});
      add({b, c, a});
      add({c, a, b});
    }
  }

  std::vector<std::uint32_t> findBroken() {
    std::ranges::sort(overflow_, {}, &Corner::vertex);
    auto extra = overflow_.begin();
    std::vector<std::uint32_t> broken;
    std::vector<Corner> ring;
    for (std::uint32_t i = 0; i < counts_.size(); ++i) {
      const std::uint32_t vertex = first_ + i;
      if (counts_[i] <= kSlots) {
        if (counts_[i] > 0 && !isOneRing(fans_[i], counts_[i])) broken.push_back(vertex);
        continue;
      }
      ring.assign(extra, extra + (counts_[i] - kSlots));
      extra += counts_[i] - kSlots;
      for (std::uint32_t slot = 0; slot < kSlots; ++slot) {
        ring.push_back({vertex, fans_[i].next[slot], fans_[i].previous[slot]});
      }
      if (!isOneRing(ring)) broken.push_back(vertex);
    }
    return broken;
  }

 private:
  [[gnu::always_inline]] void add(Corner corner) {
    const std::uint32_t i = corner.vertex - first_;
    if (i >= counts_.size()) return;
    const std::uint32_t slot = counts_[i]++;
    if (slot >= kSlots) [[unlikely]]
      return overflow_.push_back(Corner(corner));
    fans_[i].next[slot] = corner.next;
    fans_[i].previous[slot] = corner.previous;
  }

  std::uint32_t first_ = 0;
  std::vector<std::uint32_t> counts_;
  std::vector<Fan> fans_;
  std::vector<Corner> overflow_;
};

}  // namespace

std::vector<std::uint32_t> brokenRings(std::span<const Triangle> triangles, std::size_t vertices,
                                       const Progress& progress) {
  Meter meter(progress, vertices);
  int bits = kLeastBandBits;
  while (vertices >> bits >= kMaxBands) ++bits;
  const auto block = [&](std::size_t i) {
    return triangles.subspan(i * kBlock, std::min(kBlock, triangles.size() - i * kBlock));
  };
  std::vector<std::bitset<kMaxBands>> touched((triangles.size() + kBlock - 1) / kBlock);
  parallelFor(touched.size(), [&](std::size_t i) {
    meter.add();
    std::size_t last = kMaxBands;
    for (const Triangle& triangle : block(i)) {
      for (const std::size_t vertex : triangle) {
        if (vertex >> bits != last) touched[i][last = vertex >> bits] = true;
      }
    }
  });

  std::vector<std::vector<std::uint32_t>> broken((vertices >> bits) + 1);
  std::vector<Band> bands(threadsAvailable());
  parallelFor(broken.size(), [&](std::size_t index) {
    Band& band = bands[threadIndex()];
    const auto first = static_cast<std::uint32_t>(index << bits);
    const std::size_t size = std::min(std::size_t{1} << bits, vertices - first);
    band.reset(first, size);
    for (std::size_t i = 0; i < touched.size(); ++i) {
      if (touched[i][index]) band.gather(block(i));
    }
    broken[index] = band.findBroken();
    meter.add(size);
  });
  std::vector<std::uint32_t> all;
  for (const auto& some : broken) all.insert(all.end(), some.begin(), some.end());
  return all;
}

}  // namespace metamarch
