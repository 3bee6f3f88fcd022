// metamarch render: a picture, numbered pictures or a video, without a display.
#pragma once

#include <optional>
#include <string>

#include "app/cli/view_options.hpp"

namespace metamarch {

struct RenderArguments {
  DrawingArguments drawing;
  std::string output;
  std::optional<int> frames;
  bool turntable = false;
  bool transparent = false;
};

void runRender(const RenderArguments& arguments);

}  // namespace metamarch
