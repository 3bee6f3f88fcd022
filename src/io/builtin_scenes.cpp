// The scenes in assets/scenes, which are compiled into the library.
#include <algorithm>

#include "base/embedded.hpp"
#include "metamarch/input.hpp"

namespace metamarch {

std::span<const EmbeddedFile> sceneFiles();

std::vector<std::string> builtinSceneNames() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : sceneFiles()) {
    names.emplace_back(file.name.substr(0, file.name.rfind('.')));
  }
  std::ranges::sort(names, {},
                    [](const std::string& name) { return name == "classic" ? "" : name; });
  return names;
}

std::optional<Scene> builtinScene(std::string_view name) {
  for (const EmbeddedFile& file : sceneFiles()) {
    if (file.name == std::string(name) + ".json") return parseScene(file.bytes);
  }
  return std::nullopt;
}

}  // namespace metamarch
