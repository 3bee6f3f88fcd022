// The parts of the window round the view. Each fills the current ImGui window.
#pragma once

#include <imgui.h>

#include "app/ui/numbers.hpp"
#include "app/viewer/model/shapes.hpp"
#include "app/viewer/panels/scenes_menu.hpp"
#include "app/viewer/render/mesh_feed.hpp"
#include "app/viewer/studio.hpp"

namespace metamarch::viewer {

/// What the panels say of the machine and of the mesh on show.
struct Readings {
  const MeshFeed& feed;
  const BackendStatus& cuda;
  double frame_ms;
  std::optional<Box> mesh_box;  ///< Of a scene that stands still.
};

/// Draws its own window, along the top, and returns its height.
float drawMenuBar(Studio& studio, ScenesMenu& scenes);

/// The list of elements, over the inspector.
void drawScenePanel(Studio& studio);
void drawElementTree(Studio& studio, float height);
/// The fields of the selection, of one shape's own sizes, and of the scene as a whole.
void drawInspector(Studio& studio);
void drawShapeFields(Document& document, Element& shape);
void drawSceneFields(Studio& studio);
/// For the coordinates, and for the sizes, of things in a scene of this size.
ui::Range lengthsIn(const Document& document, double min = ui::Range().min);
ui::Range sizesIn(const Document& document, bool may_be_zero = false);
/// A checkbox for a box of the world, and its corners.
void drawBounds(const Document& document, std::optional<Box>& bounds);
/// What is in a data file, with its histogram and clipping box.
void drawDataPanel(Studio& studio);
/// Which surface to make of a volume: its labels, or a level and a side.
void drawVolumeSurface(Studio& studio);
/// Which surface to make of particles, and what colours it.
void drawParticleSurface(Studio& studio);
/// Over the picture, from this top left corner.
void drawLegend(const ColorScale& scale, ImVec2 corner);
/// The document's parts, if it has any.
void drawPartsList(Studio& studio);
/// Meshing, look and speed.
void drawSettingsPanel(Studio& studio, const Readings& readings);
void drawTimeline(Studio& studio);
float timelineHeight(float width);
/// Over the picture.
void drawViewControls(Studio& studio, const Readings& readings);
/// The grid as it is drawn and snapped to, for the camera as it is now.
GridGuide gridOnShow(const Studio& studio);

/// Draws its own window, which stands on the point `foot` and is at most `width` wide.
void drawMessages(Studio& studio, ImVec2 foot, float width);

std::shared_ptr<Dialog> shortcutsDialog();

}  // namespace metamarch::viewer
