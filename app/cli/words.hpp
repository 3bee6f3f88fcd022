// The library's values in the command line's words.
#pragma once

#include <string>
#include <vector>

#include "metamarch/input.hpp"

namespace metamarch {

/// "auto", "cuda" or "cpu".
const char* backendName(Backend backend);
const char* insideName(Inside inside);
const char* surfaceName(ParticleSurface surface);

/// The text, followed by the flags that may settle it.
std::string withFlags(const std::string& text, const std::vector<Remedy>& remedies);

/// These print on standard error.
void printWarnings(const std::vector<Warning>& warnings);
void printChoice(const Choice<Backend>& choice);
void printChoices(const Choices& choices);

/// The frame's warnings, and the flags that it had no use for.
std::vector<Warning> warningsOf(const std::string& name, const std::vector<Warning>& warnings,
                                const std::vector<Parameter>& ignored);

/// Prints a frame's warnings, and what was chosen for it.
void printRemarks(const std::string& name, const LoadedFrame& frame);

}  // namespace metamarch
