// The library's values in Python's words.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "metamarch/input.hpp"
#include "python/core/binding.hpp"

namespace metamarch::python {

// In the order of their enums.
inline constexpr std::array kInsideWords = {"above", "below", "both"};
inline constexpr std::array kUnknownWords = {"outside", "skip"};
inline constexpr std::array kSurfaceWords = {"blobs", "fluid", "molecular"};

/// Names and messages come from files, so whatever is not UTF-8 is replaced.
nb::str toText(std::string_view text);

/// The text, followed by the keywords that may settle it.
std::string withKeywords(const std::string& text, const std::vector<Remedy>& remedies);

nb::list toTexts(const std::vector<Warning>& warnings);

/// Its own warnings, and one for each option that it ignored.
nb::list warningsOf(const LoadedFrame& frame);

/// As keywords and their values.
nb::dict toKeywords(const Choices& choices);

}  // namespace metamarch::python
