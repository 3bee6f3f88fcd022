// The parts of the window round the view. Each fills the current ImGui window.
#pragma once

#include <imgui.h>

#include "app/viewer/model/shapes.hpp"
#include "app/viewer/render/mesh_feed.hpp"
#include "app/viewer/studio.hpp"

namespace metamarch::viewer {

/// What the panels say of the machine and of the mesh on show.
struct Readings {
  const MeshFeed& feed;
  const BackendStatus& cuda;
  double frame_ms;
};

/// Draws its own window, along the top, and returns its height.
float drawMenuBar(Studio& studio);

/// The list of elements, over the inspector.
void drawScenePanel(Studio& studio);
void drawInspector(Studio& studio);
/// A checkbox for a box of the world, and its corners.
void drawBounds(const Document& document, std::optional<Box>& bounds);
/// What is in a data file, with its histogram and clipping box.
void drawDataPanel(Studio& studio);
/// Which surface to make of a volume: its labels, or a level and a side.
void drawVolumeSurface(Studio& studio);
/// The document's parts, if it has any.
void drawPartsList(Studio& studio);
/// Meshing, look and speed.
void drawSettingsPanel(Studio& studio, const Readings& readings);
void drawTimeline(Studio& studio);

/// Draws its own window, which stands on the point `foot` and is at most `width` wide.
void drawMessages(Studio& studio, ImVec2 foot, float width);

std::shared_ptr<Dialog> shortcutsDialog();

}  // namespace metamarch::viewer
