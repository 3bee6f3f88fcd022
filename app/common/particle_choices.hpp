// A radius and a grid for particles, for when the user gives none.
#pragma once

#include "metamarch/mesher.hpp"

namespace metamarch {

/// The box of the centres, in world coordinates. The arrays must be in host memory.
Box boxOfCentres(const Particles& particles);

/// A radius at which particles join their neighbours in one surface.
double chooseRadius(const Particles& particles);

/// A radius that nine in ten of the particles reach.
double typicalRadius(const Particles& particles);

/// Samples along the longest side that resolve the particles' radii.
int chooseSamples(const Particles& particles);

}  // namespace metamarch
