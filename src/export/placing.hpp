// Turning and scaling a mesh, from the source's world to the output's.
#pragma once

#include "metamarch/export.hpp"

namespace metamarch {

/// ExportOptions::up must be set.
void placeMesh(Mesh& mesh, MeshFormat format, const ExportOptions& options,
               std::vector<Warning>& warnings);

}  // namespace metamarch
