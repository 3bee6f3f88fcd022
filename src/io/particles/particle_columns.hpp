// Particles as a file lays them out. Each format points at its columns, and the rest is shared.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>

#include "io/reader.hpp"
#include "io/scalar.hpp"

namespace metamarch::io {

struct ParticleColumns {
  std::size_t count = 0;
  std::array<Column, 3> position{};
  std::optional<Column> radius{};
  double radius_factor = 1;  ///< 0.5 for diameters.
  /// From 0 to 1, to 255 or to 65535, whichever the type and the largest value suggest.
  std::optional<std::array<Column, 3>> color{};
};

/// One column of a table of doubles that is stored row by row.
Column columnOf(std::span<const double> table, std::size_t width, std::size_t index);

/// Copies the particles. Positions far from zero are taken relative to an origin before they are
/// rounded to float32. Particles whose position is not finite are left out, with a warning.
ParsedFrame particlesFrom(const ParticleColumns& columns);

}  // namespace metamarch::io
