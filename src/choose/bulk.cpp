#include "choose/bulk.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <map>

#include "base/matrix.hpp"
#include "base/parallel.hpp"
#include "plan/extent.hpp"

namespace metamarch {
namespace {

constexpr std::size_t kParticlesInTask = 1 << 16;

/// Multiplying by an odd number mixes bits upward, and shifting mixes them down again.
std::uint64_t hashOf(const Vec3f& position) {
  std::uint64_t hash = 1;
  for (const float value : position) {
    hash = (hash ^ std::bit_cast<std::uint32_t>(value + 0.0F)) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 29;
  }
  return hash * 0xBF58476D1CE4E5B9;
}

}  // namespace

std::vector<Vec3f> pickWitnesses(std::span<const Vec3f> positions, std::size_t count) {
  using Lowest = std::map<std::uint64_t, Vec3f>;
  const auto offer = [count](Lowest& lowest, std::uint64_t hash, const Vec3f& position) {
    lowest.emplace(hash, position);
    if (lowest.size() > count) lowest.erase(std::prev(lowest.end()));
  };
  const auto part = [&](std::size_t first, std::size_t end) {
    Lowest lowest;
    std::uint64_t bar = UINT64_MAX;
    for (const Vec3f& p : positions.subspan(first, end - first)) {
      const std::uint64_t hash = hashOf(p);
      if (hash >= bar || !std::isfinite(p[0] + p[1] + p[2])) continue;
      offer(lowest, hash, p);
      if (lowest.size() == count) bar = lowest.rbegin()->first;
    }
    return lowest;
  };
  const auto join = [&](Lowest all, const Lowest& more) {
    for (const auto& [hash, position] : more) offer(all, hash, position);
    return all;
  };
  std::vector<Vec3f> picked;
  const std::size_t grain = std::max(positions.size() / 16, 4 * kParticlesInTask);
  for (const auto& entry : parallelReduce(positions.size(), grain, Lowest(), part, join))
    picked.push_back(entry.second);
  return picked;
}

Bulk bulkOf(const Particles& particles) {
  std::vector<Vec3f> some = pickWitnesses(particles.positions, 512);
  Bulk bulk;
  for (int axis = 0; axis < 3 && !some.empty(); ++axis) {
    std::ranges::sort(some, {}, [axis](const Vec3f& p) { return p[axis]; });
    const std::size_t skipped = some.size() / 100;
    bulk.middle[axis] = some[some.size() / 2][axis];
    bulk.side =
        std::max(bulk.side, double{some[some.size() - 1 - skipped][axis]} - some[skipped][axis]);
  }
  return bulk;
}

NearBulk nearBulk(const Particles& particles, const Bulk& bulk, double reach) {
  const auto part = [&](std::size_t first, std::size_t end) {
    NearBulk near{kNoBox, 0};
    for (const Vec3f& p : particles.positions.subspan(first, end - first)) {
      const Vec3 at{p[0], p[1], p[2]};
      if (!std::isfinite(at[0] + at[1] + at[2])) continue;
      if (std::ranges::max(absolute(difference(at, bulk.middle))) > reach) {
        ++near.left_out;
      } else {
        near.centres = united(near.centres, {sum(at, particles.origin), sum(at, particles.origin)});
      }
    }
    return near;
  };
  const auto join = [](const NearBulk& a, const NearBulk& b) {
    return NearBulk{united(a.centres, b.centres), a.left_out + b.left_out};
  };
  return parallelReduce(particles.positions.size(), kParticlesInTask, NearBulk{kNoBox, 0}, part,
                        join);
}

}  // namespace metamarch
