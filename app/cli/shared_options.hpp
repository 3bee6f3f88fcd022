// What several commands take, and the words for it.
#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "app/common/input.hpp"
#include "metamarch/mesher.hpp"

namespace metamarch {

struct InputArguments {
  std::string name;  ///< Empty if no INPUT was given.
  std::size_t frame = 0;
  InputOptions options;
};

inline constexpr std::array kSampleTypeNames = {"uint8",  "int8",  "uint16",  "int16",
                                                "uint32", "int32", "float32", "float64"};
static_assert(kSampleTypeNames.size() == static_cast<std::size_t>(SampleType::kFloat64) + 1);

/// kCuda or kCpu. For kAuto it says on standard error why it took the CPU, so call it once.
/// Throws Error if the back end that was asked for is not available.
Backend resolveBackend(Backend asked);

/// "auto", "cuda" or "cpu".
const char* backendName(Backend backend);
const char* insideName(Inside inside);

/// As --dtype takes it.
const char* sampleTypeName(SampleType type);

/// Prints a frame's warnings, and what was chosen for it, on standard error.
void printRemarks(const LoadedFrame& frame);

}  // namespace metamarch
