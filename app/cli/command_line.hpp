// The commands and their options. CLI11 is slow to compile, so only command_line.cpp and
// input_options.cpp include it.
#pragma once

namespace metamarch {

/// Runs the command that the arguments name, or prints the help or the version. Throws UsageError
/// for a wrong command line, and whatever the command throws.
void runCommandLine(int argc, const char* const* argv);

}  // namespace metamarch
