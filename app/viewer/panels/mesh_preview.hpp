// A mesh in a widget, with a camera of its own, for the tutorial's lab.
#pragma once

#include <imgui.h>

#include <memory>

#include "app/viewer/render/renderer.hpp"

namespace metamarch::viewer {

class MeshPreview {
 public:
  /// The mesh lies from -1 to 1, and may have holes. Dragging turns it. Throws Error.
  void draw(const std::shared_ptr<const Mesh>& mesh, ImVec2 size, Quality quality);

 private:
  std::shared_ptr<const Mesh> shown_;
  GpuMesh buffers_;
  Renderer renderer_;
  Camera camera_{.distance = 3.9};
};

}  // namespace metamarch::viewer
