// What neighbouring samples say of a volume in host memory, where its values alone cannot.
#pragma once

#include "metamarch/source.hpp"

namespace metamarch {

/// Whether it is made of flat regions that end abruptly at `background`, as a segmentation is.
/// Regions of the value `commonest` do not count, since a saturated scan has one too.
bool isPatchwork(const Volume& volume, double background, double commonest);

/// The standard deviation of the noise from one sample to the next.
double noiseOf(const Volume& volume);

/// The highest value, times `sign`, that two samples in a row both reach, so no hot pixel's.
double sharedPeak(const Volume& volume, double sign);

/// The share of the samples on the grid's border that are at or above the level.
double borderShareFrom(const Volume& volume, double level);

}  // namespace metamarch
