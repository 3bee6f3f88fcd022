// Solids in double precision, straight from the format's definition, and by other methods than the
// library's. They stand still.
#pragma once

#include "metamarch/mesher.hpp"

namespace metamarch::test {

double referenceDistance(const Scene& scene, const Vec3& point);

/// Every shape, operation and modifier, in nested groups, within about the unit cube.
Scene randomSolids(unsigned seed, int count);

}  // namespace metamarch::test
