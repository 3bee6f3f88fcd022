// The few colours that a printer can load, in place of a mesh's many.
#pragma once

#include <cstddef>
#include <vector>

#include "metamarch/mesh.hpp"

namespace metamarch::io {

/// For parts, their colours in order, or if there are over 15, that many which stand for them.
/// For coloured vertices, up to 8, the most used first. Empty if the mesh has no colour.
std::vector<Color> chooseFilaments(const Mesh& mesh, const Progress& progress);

std::size_t nearestFilament(const std::vector<Color>& filaments, Color color);

}  // namespace metamarch::io
