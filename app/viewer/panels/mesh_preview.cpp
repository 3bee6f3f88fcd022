#include "app/viewer/panels/mesh_preview.hpp"

#include <utility>

#include "app/ui/painter.hpp"
#include "app/ui/test_report.hpp"
#include "app/ui/theme.hpp"

namespace metamarch::viewer {

void MeshPreview::draw(const std::shared_ptr<const Mesh>& mesh, ImVec2 size, Quality quality) {
  constexpr double kDegreesPerPixel = 0.4;
  size = {std::max(size.x, 1.0F), std::max(size.y, 1.0F)};
  ImGui::InvisibleButton("preview", size);
  ui::reportWidget("lab/preview");
  if (!ImGui::IsItemVisible()) return;
  if (ImGui::IsItemActive()) {
    const ImVec2 drag = ImGui::GetIO().MouseDelta;
    camera_.orbit(-kDegreesPerPixel * drag.x, kDegreesPerPixel * drag.y);
  }

  const Shot shot{.camera = camera_,
                  .look = {.color = kWater},
                  .size = {size.x, size.y},
                  .quality = quality,
                  .closed = false};
  const bool changed = std::exchange(shown_, mesh) != mesh;
  if (changed) {
    buffers_.upload(*mesh,
                    {.vertices = mesh->positions.size(), .triangles = mesh->triangles.size()});
  }
  if (changed || shot != renderer_.shot()) {
    renderer_.begin(shot);
    renderer_.addPasses(buffers_, settingsOf(quality).moving_passes);
  }
  ImGui::GetWindowDrawList()->AddImageRounded(ui::textureId(renderer_.picture().texture()),
                                              ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                              {0, 1}, {1, 0}, IM_COL32_WHITE, ui::px(8));
}

}  // namespace metamarch::viewer
