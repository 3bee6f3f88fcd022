// Names, which may be any bytes that an input file held, made fit to write.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "metamarch/mesh.hpp"

namespace metamarch::io {

/// An attribute's name as one word of printable ASCII, which is all that a header can hold.
std::string attributeWord(const Attribute& attribute);

/// The part's name as one line of valid UTF-8, or else its label.
std::string partTitle(const Part& part);

/// For each part, what `adapt` makes of its title. Those that would be the same, in upper or lower
/// case, are told apart by their labels, and then by counting.
std::vector<std::string> distinctTitles(const std::vector<Part>& parts,
                                        std::string (*adapt)(std::string));

/// With an underscore for each of `characters`.
std::string replacing(std::string text, std::string_view characters);

}  // namespace metamarch::io
