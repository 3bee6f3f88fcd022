// metamarch tutorial [LESSON]: runs a lesson, saves it as one .cu file, or lists the lessons.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "app/cli/shared_options.hpp"

namespace metamarch {

struct TutorialArguments {
  std::string lesson;
  std::string save;
  std::map<std::string_view, std::optional<int>> controls;  ///< Every lesson's, by option name.
  InputArguments scene;
  MesherOptions mesher;
  bool json = false;
};

void runTutorial(const TutorialArguments& arguments);

}  // namespace metamarch
