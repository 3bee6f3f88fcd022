// Particles as a file lays them out. Each format points at its columns, and the rest is shared.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>

#include "io/reader.hpp"
#include "io/scalar.hpp"

namespace metamarch::io {

struct AttributeColumns {
  std::string name;
  std::vector<Column> parts;  ///< One, or three.
};

struct ParticleColumns {
  std::size_t count = 0;
  std::array<Column, 3> position{};
  std::optional<Column> radius{};
  double radius_factor = 1;  ///< 0.5 for diameters.
  std::optional<std::array<Column, 3>> color{};
  /// The type that the file declares for them, which says whether they run to 1, 255 or 65535.
  /// Without one, the largest value must tell.
  std::optional<SampleType> color_type{};
  std::vector<std::string> arrays{};  ///< The names of all the others, wanted or not.
  std::vector<AttributeColumns> attributes{};

  /// Takes a named array of `width` numbers for each particle as the radius or the colour, if it is
  /// one, and else as an attribute, if that is wanted.
  void adopt(std::string_view name, std::size_t width, const WantedArrays& wanted,
             const std::function<Column(std::size_t)>& part);

  /// Takes a table's arrays. `column` gives the nth of TableArrays::columns.
  void adopt(const TableArrays& table, const std::function<Column(std::size_t)>& column);
};

/// One column of a table of doubles that is stored row by row.
Column columnOf(std::span<const double> table, std::size_t width, std::size_t index);

/// Copies the particles. Positions far from zero are taken relative to an origin before they are
/// rounded to float32. Particles whose position is not finite are left out, with a warning.
ParsedFrame particlesFrom(const ParticleColumns& columns);

}  // namespace metamarch::io
