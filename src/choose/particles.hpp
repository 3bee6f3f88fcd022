// What the choices for particles share. The choices themselves are in metamarch/choose.hpp.
#pragma once

#include "metamarch/choose.hpp"

namespace metamarch {

/// A radius that nine in ten of the particles reach.
double typicalRadius(const Particles& particles);

/// One cell for all the frames of a sequence, of which these particles are an early one.
Choice<double> chooseCell(const Particles& particles, const std::optional<Box>& bounds);

/// The length of the longest side of the grid round the particles, or of the bounds.
double longestSide(const Particles& particles, const std::optional<Box>& bounds);

/// The most samples on an axis that are ever chosen.
inline constexpr int kMostChosenSamples = 4096;

}  // namespace metamarch
