// The surface that a user most likely wants of a volume in host memory.
#pragma once

#include "metamarch/mesher.hpp"

namespace metamarch {

/// A level that separates the object from its background.
double chooseLevel(const Volume& volume, Inside inside);

/// Below if the values above the level surround the rest, as in a distance field.
Inside chooseInside(const Volume& volume, double level);

}  // namespace metamarch
