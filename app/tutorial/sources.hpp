// The lessons' source code, embedded from the very files that are compiled.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/tutorial/catalog.hpp"

namespace metamarch::tutorial {

/// An embedded file, by its name without the folder.
std::string_view sourceText(std::string_view name);

std::vector<std::string_view> splitLines(std::string_view text);

/// The project's headers that a file needs, each after those that it needs in turn.
std::vector<std::string_view> headersOf(std::string_view name);

/// The lines of a lesson's __global__ functions with their comments, an empty line between each
/// two.
std::vector<std::string_view> kernelLines(const Lesson& lesson);

/// Likewise for the host: the lesson's loop, and the functions that launch its kernels.
std::vector<std::string_view> hostLines(const Lesson& lesson);

/// The command that builds a standalone file of this name, and runs it.
std::string buildCommand(std::string_view file_name);

/// One file that needs only the CUDA Toolkit: the headers, the lesson, and a main with `values`.
std::string standaloneSource(const Lesson& lesson, const Values& values,
                             std::string_view file_name);

}  // namespace metamarch::tutorial
