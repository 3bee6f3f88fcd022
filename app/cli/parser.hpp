// From the program's arguments to a command that is ready to run.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "app/cli/command.hpp"

namespace metamarch {

/// The command that the first argument names, or else the first of `commands`, with its options
/// set. Null if the arguments asked only for help or the version. Throws UsageError.
std::unique_ptr<Command> parseCommandLine(std::span<const CommandEntry> commands,
                                          std::vector<std::string> arguments);

}  // namespace metamarch
