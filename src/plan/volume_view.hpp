// Views of a volume that copy nothing. The public ones are in metamarch/source.hpp.
#pragma once

#include "core/job.hpp"
#include "metamarch/tiles.hpp"

namespace metamarch {

inline Int3 toInt3(const std::array<int, 3>& a) {
  return {a[0], a[1], a[2]};
}

/// The volume as a back end takes it. It must be valid.
VolumeSource sourceOf(const Volume& volume);

/// The fewest samples that cover as much of the box as the grid has. Throws Error if that is
/// nothing.
IndexRange samplesCovering(const Grid& grid, const Box& box);

/// The crop that has those samples.
Volume cropToBox(const Volume& volume, const Box& box);

}  // namespace metamarch
