// The part of a volume or of particles that is shown, and how. Applying it copies no data, so it is
// instant, and works as well on a copy in the GPU's memory.
#pragma once

#include <optional>

#include "app/viewer/model/maths.hpp"

namespace metamarch::viewer {

struct Cut {
  Box clip = kUnitBox;            ///< As shares of the way across the data's grid.
  std::optional<Box> bounds{};    ///< In the world.
  double radius_scale = 1;        ///< Of every particle.
  std::optional<Vec3> spacing{};  ///< A volume's geometry, in place of the file's.
  std::optional<Vec3> origin{};
  bool operator==(const Cut&) const = default;
};

/// The source with all of the cut applied but boundsFor.
Source applyCut(const Source& whole, const Cut& cut);

/// MeshOptions::bounds for data in host memory. `grid` is what the clipping box of particles is
/// measured in.
std::optional<Box> boundsFor(const Source& whole, const Cut& cut, const Grid& grid);

}  // namespace metamarch::viewer
