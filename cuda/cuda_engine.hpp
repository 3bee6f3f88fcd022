// The CUDA back end. This header needs no CUDA header.
#pragma once

#include <memory>

#include "plan/engine.hpp"

namespace metamarch::gpu {

/// The current device's name, or why it cannot be used.
BackendStatus status();

std::unique_ptr<Engine> makeEngine(const MesherOptions& options);

}  // namespace metamarch::gpu
