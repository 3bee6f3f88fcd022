#include "app/common/particle_choices.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "base/median.hpp"
#include "base/text.hpp"

namespace metamarch {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr std::size_t kNeighbours = 6;  // On a cubic lattice, the sixth is one spacing away.

/// The nearest others to one particle. Those at the very same place are not counted.
struct Probe {
  Vec3f position;
  std::array<double, kNeighbours> squares;  ///< Of the distances, in order.

  explicit Probe(const Vec3f& at) : position(at) { squares.fill(kInfinity); }

  void meet(const Vec3f& other) {
    double square = 0;
    for (int i = 0; i < 3; ++i) {
      const double gap = double{other[i]} - position[i];
      square += gap * gap;
    }
    if (!(square < squares.back()) || square == 0) return;
    squares.back() = square;
    std::ranges::sort(squares);
  }
};

/// Spread through the array without falling into step with a lattice.
std::vector<Vec3f> pick(std::span<const Vec3f> positions, std::size_t count) {
  if (positions.size() <= count) return {positions.begin(), positions.end()};
  constexpr std::uint64_t kPrime = 2654435761;
  std::vector<Vec3f> picked(count);
  for (std::size_t i = 0; i < count; ++i) picked[i] = positions[i * kPrime % positions.size()];
  return picked;
}

/// The median distance to the neighbour of that rank, from 0.
double medianDistance(const std::vector<Probe>& probes, std::size_t rank) {
  std::vector<double> squares;
  squares.reserve(probes.size());
  for (const Probe& probe : probes) squares.push_back(probe.squares[rank]);
  return std::sqrt(median(std::move(squares)));
}

/// Shows each probe every particle within `reach` of it, in one pass over them. The probes are
/// entered in a hash table under each cell, of that size, that they reach into.
void meetWithin(std::span<const Vec3f> positions, double reach, std::vector<Probe>& probes) {
  constexpr int kBits = 16;
  const double per_cell = 1 / reach;
  const auto bucket_of = [&](const Vec3f& p, std::array<int, 3> step) {
    std::uint64_t hash = 0;
    for (int i = 0; i < 3; ++i) {
      constexpr double kBias = 0x1p40;  // Makes it positive, so that truncating rounds down.
      const double cell = p[i] * per_cell + kBias;
      const std::int64_t whole = std::abs(cell) < 2 * kBias ? static_cast<std::int64_t>(cell) : 0;
      hash = (hash + whole + step[i]) * 0x9e3779b97f4a7c15;
    }
    return hash >> (64 - kBits);
  };
  std::vector<std::vector<Probe*>> buckets(1 << kBits);
  std::vector<bool> filled(buckets.size());  // Small enough for the first-level cache.
  for (Probe& probe : probes) {
    probe = Probe(Vec3f(probe.position));
    for (int n = 0; n < 27; ++n) {
      const std::size_t bucket = bucket_of(probe.position, {n % 3 - 1, n / 3 % 3 - 1, n / 9 - 1});
      if (!filled[bucket] || buckets[bucket].back() != &probe) buckets[bucket].push_back(&probe);
      filled[bucket] = true;
    }
  }
  for (const Vec3f& position : positions) {
    const std::size_t bucket = bucket_of(position, {});
    if (!filled[bucket]) continue;
    for (Probe* probe : buckets[bucket]) probe->meet(position);
  }
}

/// Infinite if the particles are all in one place.
double spacingOf(std::span<const Vec3f> positions) {
  std::vector<Probe> probes;
  for (const Vec3f& position : pick(positions, 127)) probes.emplace_back(position);
  const std::vector<Vec3f> some =
      pick(positions, std::max<std::size_t>(positions.size() / 256, 8192));
  for (Probe& probe : probes) {
    for (const Vec3f& other : some) probe.meet(other);
  }
  // Among a handful of particles, the sixth nearest is no neighbour.
  std::size_t rank = std::min(kNeighbours - 1, positions.size() / 8);
  while (rank > 0 && medianDistance(probes, rank) == kInfinity) --rank;
  const double among_some = medianDistance(probes, rank);
  if (some.size() == positions.size() || among_some == kInfinity) return among_some;
  meetWithin(positions, among_some, probes);  // More particles can only be nearer.
  return std::min(among_some, medianDistance(probes, rank));
}

}  // namespace

Box boxOfCentres(const Particles& particles) {
  Vec3f min = particles.positions.empty() ? Vec3f{} : particles.positions[0];
  Vec3f max = min;
  for (const Vec3f& position : particles.positions) {
    for (int i = 0; i < 3; ++i) {
      min[i] = std::min(min[i], position[i]);
      max[i] = std::max(max[i], position[i]);
    }
  }
  const Vec3& origin = particles.origin;
  return {{origin[0] + min[0], origin[1] + min[1], origin[2] + min[2]},
          {origin[0] + max[0], origin[1] + max[1], origin[2] + max[2]}};
}

double chooseRadius(const Particles& particles) {
  // Large enough to leave next to no bubbles among particles that are scattered at random.
  constexpr double kRadiusOverSpacing = 0.7;
  const double spacing = particles.positions.empty() ? kInfinity : spacingOf(particles.positions);
  return spacing == kInfinity ? 1 : roundToDigits(kRadiusOverSpacing * spacing, 3);
}

double typicalRadius(const Particles& particles) {
  std::vector<float> radii;
  const std::size_t step = particles.radii.size() / 4096 | 1;
  for (std::size_t i = 0; i < particles.radii.size(); i += step) {
    if (std::isnormal(particles.radii[i])) radii.push_back(particles.radii[i]);
  }
  std::ranges::sort(radii);
  return radii.empty() ? particles.radius : radii[radii.size() / 10];
}

int chooseSamples(const Particles& particles) {
  const Grid coarsest = gridOf(particles, {.samples = 2});
  const double radii = coarsest.transform[0][0] / typicalRadius(particles);  // On the longest side.
  // Two cells to a radius look smooth. Where that is costly, one still catches every particle.
  const double cells = std::clamp(std::max(std::min(2 * radii, 1024.0), radii), 127.0, 4095.0);
  return static_cast<int>(std::ceil(cells / 8)) * 8;  // So that rounding errors do not change it.
}

}  // namespace metamarch
