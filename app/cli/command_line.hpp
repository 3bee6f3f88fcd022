// The commands and their options. Only command_line.cpp includes CLI11, which is slow to compile.
#pragma once

namespace metamarch {

/// Runs the command that the arguments name, or prints the help or the version. Throws UsageError
/// for a wrong command line, and whatever the command throws.
void runCommandLine(int argc, const char* const* argv);

}  // namespace metamarch
