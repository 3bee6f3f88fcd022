// Particles as a simulation seeds them.
#pragma once

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include "metamarch/mesher.hpp"

namespace metamarch::test {

/// A unit lattice from `first`, in no order, with each point moved by up to `jitter` on each axis.
inline std::vector<Vec3f> lattice(const std::array<int, 3>& size, float jitter,
                                  const Vec3f& first = {}) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> offset(-jitter, jitter);
  const auto at = [&](int axis, int index) {
    return first[axis] + static_cast<float>(index) + offset(random);
  };
  std::vector<Vec3f> points(std::size_t{1} * size[0] * size[1] * size[2]);
  int i = 0;
  for (Vec3f& point : points) {
    point = {at(0, i % size[0]), at(1, i / size[0] % size[1]), at(2, i / size[0] / size[1])};
    ++i;
  }
  std::ranges::shuffle(points, random);
  return points;
}

/// The vertices with x below `limit`, in order of position.
inline std::vector<Vec3f> verticesBefore(const Mesh& mesh, float limit) {
  std::vector<Vec3f> kept = mesh.positions;
  std::erase_if(kept, [&](const Vec3f& p) { return p[0] >= limit; });
  std::ranges::sort(kept);
  return kept;
}

}  // namespace metamarch::test
