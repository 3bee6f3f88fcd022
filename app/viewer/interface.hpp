// Lays out the window, and passes keys and dropped files on to what they are for.
#pragma once

#include "app/tutorial/tutorial_tab.hpp"
#include "app/ui/input.hpp"
#include "app/viewer/panels/mesh_preview.hpp"
#include "app/viewer/panels/viewport.hpp"

namespace metamarch::viewer {

class Interface {
 public:
  /// `wake` brings on a frame, from any thread.
  explicit Interface(std::function<void()> wake) : wake_(std::move(wake)) {}

  /// Call it between ImGui's NewFrame and Render.
  void draw(Studio& studio, const Readings& readings, const ui::Events& events);

  /// Where the picture goes, from the top left. Its size is Studio::view_size.
  glm::ivec2 viewCorner() const { return view_corner_; }
  bool lessonRunning() const { return tutorial_.busy(); }
  bool editsCode(const Studio& studio) const {
    return studio.tab == Tab::kTutorial && tutorial_.editing();
  }

 private:
  void drawStudio(Studio& studio, const Readings& readings, float top);
  void drawTutorial(Studio& studio, const ui::Events& events, float top);

  std::function<void()> wake_;
  ScenesMenu scenes_menu_;
  Viewport viewport_;
  std::optional<MeshPreview> preview_;  ///< Made when it is first needed.
  tutorial::TutorialTab tutorial_;
  glm::ivec2 view_corner_{};
};

}  // namespace metamarch::viewer
