// Saying why a source gave no triangles.
#pragma once

#include "metamarch/mesher.hpp"

namespace metamarch {

/// A sentence that gives the level and the data's range.
Warning explainEmptySurface(const Source& source, const MeshOptions& options);

}  // namespace metamarch
