// Which columns of a table hold what, found by their names.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/particles/particle_columns.hpp"

namespace metamarch::io {

struct ColumnRoles {
  std::optional<std::array<std::size_t, 3>> position;
  std::optional<std::size_t> radius;
  double radius_factor = 1;
  std::optional<std::array<std::size_t, 3>> color;
  std::optional<std::size_t> hex_color;
  std::optional<std::size_t> frame;  ///< A frame number, a step or a time.

  /// Needs `position`. `column` gives the numbers for a name's index.
  ParticleColumns select(std::size_t count, const std::function<Column(std::size_t)>& column) const;

  /// The arrays in the columns that have no role, of those that have a name.
  TableArrays arraysAmong(std::vector<std::string_view> names, const WantedArrays& wanted) const;
};

ColumnRoles findRoles(std::span<const std::string_view> names);

/// The unit in a name such as "x (mm)", "x [mm]" or "x_mm", or nothing.
std::string unitInName(std::string_view name);
std::string_view withoutUnit(std::string_view name);

}  // namespace metamarch::io
