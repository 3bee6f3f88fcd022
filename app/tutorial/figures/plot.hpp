// A line plot with a logarithmic y axis.
#pragma once

#include <imgui.h>

#include <string>
#include <vector>

namespace metamarch::tutorial {

struct Series {
  const char* name;
  ImU32 color;
  std::vector<std::pair<int, double>> points{};  ///< In order of x. Each y is above zero.
};

struct Plot {
  const char* title;
  const char* x_title;
  int first_x;
  int last_x;
  std::string (*show_x)(int x);
  std::string (*show_y)(double y);
  std::vector<Series> series;
  const char* if_empty = "";
};

/// `width` is at 100%. Zero takes all that there is.
void drawPlot(const Plot& plot, float width = 0);

}  // namespace metamarch::tutorial
