// What the choices for particles share. The choices themselves are in metamarch/choose.hpp.
#pragma once

#include "metamarch/choose.hpp"

namespace metamarch {

/// A radius that nine in ten of the particles reach.
double typicalRadius(const Particles& particles);

/// How many terms blobs on such a grid add up, over what takes some seconds or else grows with
/// their number.
double blobWork(const Particles& particles, double cell);

/// The radius of blobs that join particles this far from their sixth nearest neighbour.
Choice<double> blobRadius(double to_sixth);

/// The radius of a fluid's particles with this spacing at rest.
Choice<double> fluidRadius(double at_rest);

}  // namespace metamarch
