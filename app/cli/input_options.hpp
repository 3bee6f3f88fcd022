// The options that say what to read and which surface to make of it.
#pragma once

#include <CLI/CLI.hpp>

#include "app/cli/shared_options.hpp"

namespace metamarch {

/// Adds INPUT and its options to a command.
void addInputOptions(CLI::App& command, InputArguments& input);

}  // namespace metamarch
