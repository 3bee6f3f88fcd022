// The options that mean the same to every command that has them.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "app/cli/command.hpp"
#include "app/common/input.hpp"
#include "metamarch/mesher.hpp"

namespace metamarch {

struct InputArguments {
  std::string name;  ///< Empty if no INPUT was given.
  std::size_t frame = 0;
  InputOptions options;
};

/// INPUT, --samples, --iso, --inside, --time, --frame, --fps, --radius, --open and ReadOptions.
std::vector<Option> inputOptions(InputArguments& arguments, bool input_required);

/// --backend and --threads.
std::vector<Option> backendOptions(MesherOptions& options);

Option jsonOption(bool& json);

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
