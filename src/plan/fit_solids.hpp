// The box that hugs what is left of a scene's solids.
#pragma once

#include "metamarch/scene.hpp"

namespace metamarch {

/// It holds the surface at this level at all times, with 1 to 2% to spare on each side of what
/// stands still. It is empty if there is none.
Box fitSolids(const Scene& scene, double level);

}  // namespace metamarch
