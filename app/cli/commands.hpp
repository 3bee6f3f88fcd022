// The commands, each in a file of its name. main.cpp lists them.
#pragma once

#include <memory>

#include "app/cli/command.hpp"

namespace metamarch {

std::unique_ptr<Command> makeBenchCommand();
std::unique_ptr<Command> makeExportCommand();
std::unique_ptr<Command> makeInfoCommand();
std::unique_ptr<Command> makeTutorialCommand();
std::unique_ptr<Command> makeRenderCommand();
std::unique_ptr<Command> makeViewCommand();

}  // namespace metamarch
