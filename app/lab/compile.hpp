// Compiling a learner's file, in the current folder: by g++ for the emulator, or by nvcc for a GPU.
#pragma once

#include <optional>

#include "app/emulator/module.hpp"
#include "app/lab/exercise.hpp"
#include "app/lab/verdict.hpp"

namespace metamarch::lab {

struct EmulatorBuild {
  std::vector<Finding> errors;
  std::optional<emulator::Module> module{};  ///< If there are none.
  std::string dynamic_shared{};              ///< What the file calls its `extern __shared__` array.
};

/// Unoptimised code makes each access just as it is written, which a trace needs. Optimised code is
/// for running frame after frame. Throws Error if there is no compiler.
EmulatorBuild compileForEmulator(const Submission& submission, bool optimise);

/// NVIDIA's installer does not. Call it before any other thread starts.
void addNvccToPath();

struct GpuBuild {
  std::vector<Finding> errors;
  std::string cubin{};  ///< If there are none.
  bool has_dynamic_shared = false;
};

/// `architecture` is 90 for sm_90. Throws Error if nvcc is missing, or fails through no fault of
/// the file's.
GpuBuild compileForGpu(const Submission& submission, int architecture);

}  // namespace metamarch::lab
