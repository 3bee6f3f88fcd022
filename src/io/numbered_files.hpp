// Names with a frame number in them, such as "run/frame_####.vtk". The rest of this is public, in
// metamarch/input.hpp.
#pragma once

#include "metamarch/input.hpp"

namespace metamarch {

/// The files that match a pattern, in the order of their numbers.
std::vector<std::filesystem::path> matchingFiles(const std::filesystem::path& pattern);

/// The file with those beside it that differ only in a number, or none if it is alone.
std::vector<std::filesystem::path> numberedNeighbours(const std::filesystem::path& file);

}  // namespace metamarch
