// What several commands take.
#pragma once

#include <cstddef>
#include <string>

#include "metamarch/input.hpp"
#include "metamarch/mesher.hpp"

namespace metamarch {

struct InputArguments {
  std::string name;  ///< Empty if no INPUT was given.
  std::size_t frame = 0;
  InputOptions options;
};

/// kCuda or kCpu, for work that repays any start. For kAuto it says on standard error why it took
/// the CPU, so call it once. Throws Error if the back end that was asked for is not available.
Backend resolveBackend(Backend asked);

}  // namespace metamarch
