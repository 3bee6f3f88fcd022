// Atoms as particles, with the radius and colour of their element.
#pragma once

#include <string_view>
#include <vector>

#include "io/particles/column_roles.hpp"

namespace metamarch::io {

/// The atomic number for a symbol in any case, or a label such as "C12". Zero if there is none.
int atomicNumber(std::string_view label);

/// Atoms from a file's rows. They get their elements' van der Waals radii, in angstroms, and usual
/// colours, unless the file has its own or no element is known.
class Atoms {
 public:
  /// `roles` says which columns have a radius or a colour, if any do.
  explicit Atoms(ColumnRoles roles = {}) : roles_(roles) {}

  /// `number` gives the value in a column of this atom's row.
  void add(const Vec3& position, int atomic_number,
           const std::function<double(std::size_t)>& number = {});

  ParsedFrame toFrame() const;

 private:
  ColumnRoles roles_;
  std::vector<double> table_;  ///< x, y, z, radius, red, green, blue
  std::size_t unknown_ = 0;
};

}  // namespace metamarch::io
