// How far apart particles are.
#pragma once

#include <span>
#include <vector>

#include "metamarch/types.hpp"

namespace metamarch {

/// The positions must outlast it.
class Spacing {
 public:
  explicit Spacing(std::span<const Vec3f> positions);

  /// The median distance from a particle to its sixth nearest neighbour, which on a cubic lattice
  /// is the spacing. Infinite if there are no two particles in different places.
  double toSixth() const { return to_sixth_; }

  struct Rest {
    /// Of a lattice with as many particles in a volume, or in an area or a length if they all form
    /// a sheet or a thread.
    double spacing;
    bool even;  ///< They keep their distance, as in a liquid. Those of a random scatter do not.
  };

  /// It takes another pass over the particles.
  Rest atRest() const;

 private:
  std::span<const Vec3f> positions_;
  std::vector<Vec3f> witnesses_;
  double to_nearest_;
  double to_sixth_;
};

}  // namespace metamarch
