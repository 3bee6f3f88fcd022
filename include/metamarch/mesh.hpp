// An indexed triangle mesh in host memory.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "metamarch/types.hpp"

namespace metamarch {

/// Three vertex indices, counter-clockwise seen from outside.
using Triangle = std::array<std::uint32_t, 3>;

struct Mesh {
  /// A vertex lies at origin + position. The origin is zero unless the source is so far from zero
  /// that float32 would lose detail.
  Vec3 origin{};
  std::vector<Vec3f> positions;
  std::vector<Vec3f> normals;  ///< Unit length, pointing outward.
  std::vector<Color> colors;   ///< Empty if the source has no colours.
  std::vector<Triangle> triangles;
  bool operator==(const Mesh&) const = default;
};

}  // namespace metamarch
