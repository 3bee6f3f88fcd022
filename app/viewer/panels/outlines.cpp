#include "app/viewer/panels/outlines.hpp"

#include "app/ui/test_report.hpp"
#include "app/ui/theme.hpp"
#include "app/viewer/model/editing.hpp"
#include "app/viewer/panels/gizmo.hpp"

namespace metamarch::viewer {
namespace {

using ui::px;

constexpr int kSegments = 48;
constexpr int kMostCarverOutlines = 64;  ///< Beyond this, badges alone.
constexpr float kBadgeRadius = 6;

void drawLine(const Projection& projection, const glm::dvec3& a, const glm::dvec3& b, ImU32 tint) {
  const auto from = projection.toScreen(a);
  const auto to = projection.toScreen(b);
  if (from && to)
    ImGui::GetWindowDrawList()->AddLine(toImGui(*from), toImGui(*to), tint, px(3) / 2);
}

/// The silhouette of a convex shape joins its furthest points in each direction across the view.
void drawOutline(const Document& document, const Projection& projection, const Element& element,
                 ImU32 tint) {
  const glm::dvec3 centre = centreAt(element, document.time);
  for (const glm::dvec3& image : mirrorImages(element)) {
    const glm::dvec3 sight =
        projection.rayThrough(projection.toScreen(image * centre).value_or(glm::dvec2(0)))
            .direction;
    const auto point = [&](int step) {
      const double angle = glm::two_pi<double>() * (step + 0.5) / kSegments;
      glm::dvec3 across = projection.axes() * glm::dvec3(std::cos(angle), std::sin(angle), 0);
      across -= sight * glm::dot(across, sight);
      return image * (centre + furthestPoint(document.content.scene, element, image * across));
    };
    for (int step = 0; step < kSegments; step += element.strength < 0 ? 2 : 1)
      drawLine(projection, point(step), point(step + 1), tint);
  }
}

/// Calls `visit(index, pixel)` for each badge.
void forEachBadge(const Document& document, const Projection& projection, const auto& visit) {
  const std::vector<Element>& elements = document.content.scene.elements;
  for (int i = 0; i < std::ssize(elements); ++i) {
    if (elements[i].strength >= 0 || elements[i].hidden || i == document.selected) continue;
    if (const auto pixel = projection.toScreen(centreAt(elements[i], document.time)))
      visit(i, *pixel);
  }
}

void drawBox(const Projection& projection, const auto& corner_at, ImU32 tint) {
  for (int corner = 0; corner < 8; ++corner) {
    for (int bit : {1, 2, 4}) {
      if ((corner & bit) == 0)
        drawLine(projection, corner_at(corner), corner_at(corner | bit), tint);
    }
  }
}

}  // namespace

void drawSelection(Document& document, const Projection& projection) {
  if (const Element* element = document.selection())
    drawOutline(document, projection, *element, ui::rgb(0xffb340, 220));
}

void drawCarvers(const Document& document, const Projection& projection) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  int outlines = 0;
  forEachBadge(document, projection, [&](int index, glm::dvec2 pixel) {
    if (++outlines <= kMostCarverOutlines)
      drawOutline(document, projection, document.content.scene.elements[index],
                  ui::rgb(0xff7a7a, 130));
    const ImVec2 at = toImGui(glm::round(pixel));
    list.AddCircleFilled(at, px(kBadgeRadius), ui::rgb(0xd9485a, 220));
    list.AddRectFilled({at.x - px(3), at.y - px(1)}, {at.x + px(3), at.y + px(1)},
                       ui::color::kText);
    ui::reportArea("carver/" + std::to_string(index), at, at);
  });
}

std::optional<int> carverAt(const Document& document, const Projection& projection,
                            glm::dvec2 mouse) {
  std::optional<int> found;
  double nearest = px(kBadgeRadius + 3);
  forEachBadge(document, projection, [&](int index, glm::dvec2 pixel) {
    if (glm::distance(pixel, mouse) > nearest) return;
    nearest = glm::distance(pixel, mouse);
    found = index;
  });
  return found;
}

void drawLimits(Document& document, const Projection& projection) {
  constexpr ImU32 kTint = ui::rgb(0x8fb0ff, 110);
  const Box& clip = document.content.cut.clip;
  if (document.data() != nullptr && clip != kUnitBox) {
    const Grid grid = document.data()->grid(document.content.cut);
    drawBox(
        projection, [&](int corner) { return pointIn(grid, cornerOf(clip, corner)); }, kTint);
  }
  if (!document.content.scene.bounds || document.selection() == nullptr) return;
  const Box bounds = document.content.scene.bounds.value_or(kNoBox);
  Box both = bounds;
  include(both, selectionBox(document));
  if (both != bounds)
    drawBox(
        projection, [&](int corner) { return cornerOf(bounds, corner); }, kTint);
}

}  // namespace metamarch::viewer
