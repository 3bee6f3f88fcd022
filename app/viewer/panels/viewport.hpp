// The mouse's work in the picture: selecting, dragging handles and steering the camera.
#pragma once

#include <optional>

#include "app/viewer/panels/handles.hpp"
#include "app/viewer/panels/panels.hpp"

namespace metamarch::viewer {

class Viewport {
 public:
  /// Fills the current ImGui window, behind which the picture is drawn.
  void draw(Studio& studio, const Readings& readings);

 private:
  void press(Studio& studio, const Projection& projection);
  void release(Studio& studio, const Projection& projection);
  void steer(Studio& studio, const Projection& projection) const;
  void drawContextMenu(Studio& studio) const;

  ImGuiMouseButton button_ = ImGuiMouseButton_Left;
  glm::dvec2 pressed_at_{};
  bool dragged_ = false;  ///< Whether the mouse has moved too far for a click.
  bool boxing_ = false;   ///< Whether dragging draws a box to select with.
  bool on_handle_ = false;
  Drag drag_;
  int drag_document_ = 0;  ///< Studio::documents_opened when it began.
  std::optional<Hit> menu_hit_;
};

}  // namespace metamarch::viewer
