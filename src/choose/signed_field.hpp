// Recognises two kinds of field with values of both signs, in host memory.
#pragma once

#include <optional>

#include "metamarch/mesher.hpp"

namespace metamarch {

/// Whether it has smooth lobes of both signs beyond ±level, and fades to zero round them.
bool isOrbital(const Volume& volume, double level);

/// The solid side of 0, if it is a distance field that is NaN away from its surface.
std::optional<Inside> sideOfBand(const Volume& volume);

}  // namespace metamarch
