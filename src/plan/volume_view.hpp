// Views of a volume that copy nothing. The public ones are in metamarch/source.hpp.
#pragma once

#include "core/job.hpp"

namespace metamarch {

inline Int3 toInt3(const std::array<int, 3>& a) {
  return {a[0], a[1], a[2]};
}

/// The volume as a back end takes it. It must be valid.
VolumeSource sourceOf(const Volume& volume);

/// The least crop whose samples cover as much of the box as the volume has. Throws Error if that is
/// nothing.
Volume cropToBox(const Volume& volume, const Box& box);

}  // namespace metamarch
