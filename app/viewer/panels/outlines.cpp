#include "app/viewer/panels/outlines.hpp"

#include "app/ui/test_report.hpp"
#include "app/viewer/model/shapes.hpp"
#include "app/viewer/model/wires.hpp"
#include "app/viewer/panels/overlay.hpp"

namespace metamarch::viewer {
namespace {

using ui::px;

constexpr int kMostOutlines = 256;  ///< More would only hide the picture.
constexpr float kBadgeRadius = 6;

void drawWires(const Projection& projection, const std::vector<Wire>& wires, ImU32 tint,
               float thickness) {
  for (const Wire& wire : wires) {
    std::vector<glm::dvec2> pixels;
    for (const glm::dvec3& point : wire) {
      if (const auto pixel = projection.toScreen(point)) {
        pixels.push_back(*pixel);
      } else {
        stroke(std::exchange(pixels, {}), tint, thickness);
      }
    }
    stroke(pixels, tint, thickness);
  }
}

/// Of a group, only the members that build it. Each shape uses up one of `allowance`.
void drawOutlines(const Document& document, const Projection& projection, const Path& path,
                  unsigned color, unsigned alpha, int& allowance) {
  if (allowance <= 0) return;
  forEachShape(document.content.scene, path, document.now(), [&](const PlacedShape& shape) {
    if (shape.path != path && (shape.element.op != Operation::kAdd || cuts(shape.element)))
      return --allowance > 0;
    const Wires wires = wiresOf(document.content.scene, shape, projection);
    drawWires(projection, wires.edges, ui::rgb(color, alpha * 2 / 3), px(1));
    drawWires(projection, wires.silhouette, ui::rgb(0, alpha / 4), px(7) / 2);
    drawWires(projection, wires.silhouette, ui::rgb(color, alpha), px(3) / 2);
    return --allowance > 0;
  });
}

/// Calls `visit(path, pixel)` for each badge.
void forEachBadge(const Document& document, const Projection& projection, const auto& visit) {
  const Scene& scene = document.content.scene;
  forEachElement(scene, [&](const Path& path, const Element& element) {
    if (element.hidden) return false;
    if (!cuts(element)) return true;
    if (document.selection.contains(path)) return false;
    if (const auto pixel = projection.toScreen(anchorOf(scene, path, document.now())))
      visit(path, *pixel);
    return false;
  });
}

}  // namespace

void drawSelection(const Document& document, const Projection& projection) {
  int allowance = kMostOutlines;
  for (const Path& path : document.selection.roots())
    drawOutlines(document, projection, path, 0xffb340, 220, allowance);
}

void drawCutters(const Document& document, const Projection& projection) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  int allowance = kMostOutlines;
  forEachBadge(document, projection, [&](const Path& path, glm::dvec2 pixel) {
    drawOutlines(document, projection, path, 0xff7a7a, 130, allowance);
    const ImVec2 at = toImGui(glm::round(pixel));
    list.AddCircleFilled(at, px(kBadgeRadius), ui::rgb(0xd9485a, 220));
    list.AddRectFilled({at.x - px(3), at.y - px(1)}, {at.x + px(3), at.y + px(1)},
                       ui::color::kText);
    ui::reportArea("carver/" + textOf(path), at, at);
  });
}

Path cutterAt(const Document& document, const Projection& projection, glm::dvec2 mouse) {
  Path found;
  double nearest = px(kBadgeRadius + 3);
  forEachBadge(document, projection, [&](const Path& path, glm::dvec2 pixel) {
    if (glm::distance(pixel, mouse) > nearest) return;
    nearest = glm::distance(pixel, mouse);
    found = path;
  });
  return found;
}

void drawLimits(const Document& document, const Projection& projection) {
  const auto draw_box = [&](const auto& corner_at) {
    drawWires(projection, edgesOfBox(corner_at), ui::rgb(0x8fb0ff, 110), px(3) / 2);
  };
  const Box& clip = document.content.cut.clip;
  if (document.data() != nullptr && clip != kUnitBox) {
    const Grid grid = document.data()->grid(document.content.cut);
    draw_box([&](int corner) { return pointIn(grid, cornerOf(clip, corner)); });
  }
  if (!document.content.scene.bounds || document.selection.empty()) return;
  const Box bounds = document.content.scene.bounds.value_or(kNoBox);
  Box both = bounds;
  include(both, document.selectionBox());
  if (both != bounds) draw_box([&](int corner) { return cornerOf(bounds, corner); });
}

}  // namespace metamarch::viewer
