// Showing one of the particles' attributes as colours.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "metamarch/choose.hpp"

namespace metamarch::viewer {

/// A vector is shown by its length.
struct ColorScale {
  std::string attribute;
  double low = 0;
  double high = 1;
  bool operator==(const ColorScale&) const = default;
};

/// From 0 to 1: from dark violet through teal to yellow, ever lighter.
Color colorOnScale(double share);

/// A scale that spans all but the outermost hundredth of an attribute's values in these frames.
ColorScale fitScale(const std::string& attribute, std::span<const Particles> frames);

/// The same particles in the scale's colours. If they lack its attribute, they are left as they
/// are.
Particles colored(Particles particles, const ColorScale& scale);

}  // namespace metamarch::viewer
