// The test for a closed, 2-manifold, consistently oriented mesh.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "metamarch/mesh.hpp"

namespace metamarch {

/// The vertices, in order, whose triangles do not form one complete ring of three or more. A mesh
/// is closed if there are none. A vertex that no triangle uses is not counted.
std::vector<std::uint32_t> brokenRings(std::span<const Triangle> triangles, std::size_t vertices,
                                       const Progress& progress = {});

}  // namespace metamarch
