// Small meshes to test with.
#pragma once

#include <cstdint>
#include <functional>

#include "metamarch/mesh.hpp"

namespace metamarch::test {

/// Two cones on a ring of `sides` vertices. Its tips are vertices 0 and 1.
Mesh spindle(std::uint32_t sides);

/// Adds an octahedron on the x axis, which faces inward if `size` is negative.
void addPart(Mesh& mesh, float x, float size);

/// Where a field is positive. It is sampled from -1 to 1, and the samples end up 1 apart.
Mesh meshOf(int size, const std::function<float(float, float, float)>& field, bool open = false);

/// A field with many handles.
float waves(float x, float y, float z);

}  // namespace metamarch::test
