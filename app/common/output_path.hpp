// Refusing an output before long work, so that the work is not wasted.
#pragma once

#include <filesystem>
#include <vector>

namespace metamarch {

/// Throws Error unless each output can be written: its folder must exist and be writable, and it
/// must not be a folder, or one of `inputs` under any name.
void checkOutputPaths(const std::vector<std::filesystem::path>& outputs,
                      const std::vector<std::filesystem::path>& inputs);

inline void checkOutputPath(const std::filesystem::path& output,
                            const std::vector<std::filesystem::path>& inputs = {}) {
  checkOutputPaths({output}, inputs);
}

}  // namespace metamarch
