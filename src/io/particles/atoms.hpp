// Atoms as particles, with the radius and colour of their element.
#pragma once

#include <string_view>
#include <vector>

#include "io/reader.hpp"

namespace metamarch::io {

/// The atomic number for a symbol in any case, or a label such as "C12". Zero if there is none.
int atomicNumber(std::string_view label);

class Atoms {
 public:
  void add(const Vec3& position, int atomic_number);

  /// Van der Waals radii in angstroms, and the usual colours. Neither, if no element is known.
  ParsedFrame toFrame() const;

 private:
  std::vector<double> table_;  ///< x, y, z, radius, red, green, blue
  std::size_t unknown_ = 0;
};

}  // namespace metamarch::io
