// Names with a frame number in them. A pattern marks the number's place in the file's name with
// ####, %04d, %d, {} or *, as in "run/frame_####.vtk".
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <vector>

namespace metamarch {

bool isPattern(const std::filesystem::path& path);

/// The pattern with the number filled in. A plain name gets "_0007" before its extension.
std::filesystem::path numberedPath(const std::filesystem::path& pattern, std::size_t number);

/// The files that match a pattern, in the order of their numbers.
std::vector<std::filesystem::path> matchingFiles(const std::filesystem::path& pattern);

struct PlaceInSequence {
  std::filesystem::path pattern;
  std::size_t frame = 0;
};

/// The sequence that a file belongs to, if others beside it differ only in a number.
std::optional<PlaceInSequence> findSequence(const std::filesystem::path& file);

}  // namespace metamarch
