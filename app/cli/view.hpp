// metamarch view: the window.
#pragma once

#include <string>

#include "app/cli/view_options.hpp"
#include "app/viewer/studio.hpp"

namespace metamarch {

struct ViewArguments {
  DrawingArguments drawing;
  viewer::Tab tab = viewer::Tab::kStudio;
  int frames = 0;  ///< To draw before quitting. With 0 the window stays open.
  std::string screenshot;
  bool time_given = false;  ///< It overrules the scene's own opening time.
};

void runView(const ViewArguments& arguments);

}  // namespace metamarch
