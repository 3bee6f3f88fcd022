// Lays out the window, and passes keys and dropped files on to what they are for.
#pragma once

#include "app/tutorial/tutorial_tab.hpp"
#include "app/ui/input.hpp"
#include "app/viewer/panels/viewport.hpp"

namespace metamarch::viewer {

class Interface {
 public:
  /// Call it between ImGui's NewFrame and Render.
  void draw(Studio& studio, const Readings& readings, const ui::Events& events);

  /// Where the picture goes, from the top left. Its size is Studio::view_size.
  glm::ivec2 viewCorner() const { return view_corner_; }
  bool lessonRunning() const { return tutorial_.busy(); }

 private:
  void drawStudio(Studio& studio, const Readings& readings, float top);
  void drawTutorial(Studio& studio, float top);

  ScenesMenu scenes_menu_;
  Viewport viewport_;
  tutorial::TutorialTab tutorial_;
  glm::ivec2 view_corner_{};
};

}  // namespace metamarch::viewer
