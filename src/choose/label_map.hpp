// Tells masks and label maps from fields, for a volume in host memory.
#pragma once

#include "metamarch/source.hpp"

namespace metamarch {

enum class VolumeKind {
  kField,
  kMask,    ///< Two values that are better parted by a level, such as 0 and 0.5, or -1 and 1.
  kLabels,  ///< Also a mask of whole numbers on a background of 0.
};

VolumeKind kindOf(const Volume& volume);

}  // namespace metamarch
