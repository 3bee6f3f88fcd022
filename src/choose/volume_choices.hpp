// All that is chosen for a volume that was given no level.
#pragma once

#include <functional>

#include "metamarch/input.hpp"

namespace metamarch {

/// Whether the options leave it open to mesh a volume by its labels.
inline bool allowsLabels(const InputOptions& options) {
  return options.labels ||
         (!options.level && options.inside.value_or(Inside::kAbove) == Inside::kAbove);
}

/// There is always a level, even where labels take its place. `segmented` says that the file names
/// segments. `ends_as_field` is asked only about a mask or labels: a simulation may start from one.
Choices chooseForVolume(const Volume& volume, const InputOptions& options, bool segmented,
                        const std::function<bool()>& ends_as_field);

}  // namespace metamarch
