// Removing vertices without changing a mesh's topology.
#pragma once

#include <functional>
#include <vector>

#include "metamarch/mesh.hpp"

namespace metamarch {

/// Merges each unwanted vertex into a neighbour, unless every way of doing so would pinch the
/// surface, fold it or leave a sliver. Their triangles must form complete rings. Changes only the
/// triangles. `progress` hears the share that is done.
void collapseVertices(Mesh& mesh, const std::vector<bool>& unwanted,
                      const std::function<void(double)>& progress);

}  // namespace metamarch
