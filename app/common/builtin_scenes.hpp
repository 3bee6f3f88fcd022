// The scenes in assets/scenes, which are compiled into the program.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metamarch/source.hpp"

namespace metamarch {

/// "classic" first, and the rest in alphabetical order.
std::vector<std::string> builtinSceneNames();

std::optional<Scene> builtinScene(std::string_view name);

}  // namespace metamarch
