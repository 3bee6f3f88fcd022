// Turns a level and a side into the range of stored samples that are inside.
#pragma once

#include "core/job.hpp"

namespace metamarch {

/// For the field of a scene or of particles.
Level fieldLevel(double level, Inside inside);

/// For a volume's stored samples, before value_scale and value_offset.
Level volumeLevel(const Volume& volume, double level, Inside inside);

/// The side of the level that is inside, in stored samples: a negative value_scale swaps it.
Inside storedSide(const Volume& volume, Inside inside);

}  // namespace metamarch
