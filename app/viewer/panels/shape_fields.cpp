// The fields for one shape's own sizes.
#include <algorithm>

#include "app/ui/fields.hpp"
#include "app/viewer/model/grips.hpp"
#include "app/viewer/panels/panels.hpp"

namespace metamarch::viewer {
namespace {

void drawMetaballFields(const Document& document, Element& ball) {
  ui::number("Radius", ball.radius, sizesIn(document),
             "How far its influence reaches. The surface lies well within that.");
  if (double strength = std::abs(ball.strength);
      ui::slider("Strength", strength, {.min = 0.05, .max = 100, .logarithmic = true},
                 "A stronger element is larger and crisper, and keeps its own colour better.")) {
    ball.strength = std::copysign(strength, ball.strength);
  }
  ui::vector("Extent", ball.extent, lengthsIn(document, 0),
             "Draws it out: on one axis into a capsule, on two a slab, on three a box.");
}

void drawCurveFields(Document& document, Element& curve) {
  std::vector<CurvePoint>& points = curve.points;
  int& chosen = document.selection.point;
  const int count = points.size();
  double number = std::clamp(chosen + 1, 1, count);
  ui::fieldLabel("Point");
  const float width = ui::shareOfLine(3);
  ui::numberBox("Point", number, {1, 1.0 * count, 0.05, " of " + std::to_string(count), true},
                width,
                "Which point the fields below show. A click on one in the view chooses it too.");
  chosen = std::lround(number) - 1;
  ImGui::SameLine();
  if (const ui::DisabledIf full(count == kMaxCurvePoints);
      ui::button("Insert", "Adds a point after this one.", width)) {
    ++chosen;
    points.insert(points.begin() + chosen, pointToInsert(curve, chosen));
  }
  ImGui::SameLine();
  if (const ui::DisabledIf least(count <= 2);
      ui::button("Remove", "Takes this point out.", width)) {
    points.erase(points.begin() + chosen);
    chosen = std::max(chosen - 1, 0);
  }
  ImGui::PushID(chosen);
  ui::vector("At", points[chosen].position, lengthsIn(document),
             "Where the point is, from the curve's own position.");
  ui::number("Radius", points[chosen].radius, sizesIn(document, true),
             "The tube's radius at this point.");
  ImGui::PopID();
}

}  // namespace

void drawShapeFields(Document& document, Element& shape) {
  using enum ShapeKind;
  const ShapeKind kind = shape.shape;
  if (kind == kGroup) return;
  if (kind == kMetaball) return drawMetaballFields(document, shape);
  if (kind == kCurve) return drawCurveFields(document, shape);
  const ui::Range size = sizesIn(document);
  const ui::Range size_or_zero = sizesIn(document, true);
  if (kind == kBox || kind == kEllipsoid) {
    ui::vector("Size", shape.size, lengthsIn(document, size.min),
               "Its full length along each of its own axes.");
  } else {
    ui::number(
        "Radius", shape.radius, shape.top_radius > 0 && kind == kCone ? size_or_zero : size,
        kind == kTorus ? "From its centre to the middle of the tube." : "Half of its width.");
  }
  if (kind == kCone)
    ui::number("Top radius", shape.top_radius, shape.radius > 0 ? size_or_zero : size,
               "0 makes a point.");
  if (kind == kCylinder || kind == kCone)
    ui::number("Height", shape.height, size, "From end to end.");
  if (kind == kTorus) ui::number("Tube", shape.tube, size, "The tube's radius.");
  if (kind == kBox || kind == kCylinder || kind == kCone)
    ui::number("Round", shape.round, size_or_zero,
               "The radius of its edges. Its size stays the same.");
}

}  // namespace metamarch::viewer
