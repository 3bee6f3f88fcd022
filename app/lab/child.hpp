// The process in which a learner's code is compiled and run. It is this program, started again.
#pragma once

#include <string_view>

namespace metamarch::lab {

/// Its first argument. The second is a folder to work in.
inline constexpr std::string_view kChildArgument = "--lab-child";
inline constexpr std::string_view kFolderPrefix = "metamarch-lab-";

/// Answers questions until the parent hangs up.
[[noreturn]] void serveParent(const char* folder);

}  // namespace metamarch::lab
