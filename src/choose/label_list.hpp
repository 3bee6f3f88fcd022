// From the numbers and names that a user lists to the labels to mesh.
#pragma once

#include <string>
#include <vector>

#include "metamarch/mesher.hpp"

namespace metamarch {

/// A number stands for that label in every layer. Throws Error for an item that is neither in the
/// volume nor among `segments`, except that one frame of a sequence need not hold every label.
Labels listedLabels(const std::vector<std::string>& list, const Volume& volume,
                    const std::vector<Segment>& segments, bool sequence);

}  // namespace metamarch
