// Simplifying, with what only an export needs.
#pragma once

#include "metamarch/mesh_tools.hpp"

namespace metamarch {

/// Which sides of the mesh's box keep their ends.
enum class KeptSides { kLongest, kAll };

/// As simplifyMeshTo, which keeps the longest.
SimplifyResult simplifyKeeping(Mesh& mesh, const SimplifyTarget& target, KeptSides sides,
                               const Progress& progress);

}  // namespace metamarch
