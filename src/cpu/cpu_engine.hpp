// The CPU back end.
#pragma once

#include <memory>

#include "plan/engine.hpp"

namespace metamarch::cpu {

/// Always available. The description gives the threads and the instruction set.
BackendStatus status();

std::unique_ptr<Engine> makeEngine(const MesherOptions& options);

}  // namespace metamarch::cpu
