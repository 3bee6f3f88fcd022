#include "app/tutorial/figures/case_cube.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "app/tutorial/widgets.hpp"
#include "app/ui/test_report.hpp"
#include "core/case_table.hpp"
#include "cuda/tutorial/lab.hpp"

namespace metamarch::tutorial {
namespace {

using namespace ui::color;

constexpr Rect kStage{0, 0, 360, 300};
constexpr float kSide = 160;

}  // namespace

CaseCube::Point CaseCube::project(int corner_a, int corner_b) const {
  const auto along = [&](int axis) {
    return static_cast<float>((corner_a >> axis & 1) + (corner_b >> axis & 1) - 1) / 2;
  };
  const float x = along(0) * std::cos(yaw_) + along(2) * std::sin(yaw_);
  const float z = along(2) * std::cos(yaw_) - along(0) * std::sin(yaw_);
  const float y = along(1) * std::cos(pitch_) - z * std::sin(pitch_);
  const float depth = z * std::cos(pitch_) + along(1) * std::sin(pitch_);
  const float scale = kSide / (1 - depth / 6);
  return {{kStage.centre().x + x * scale, kStage.centre().y - y * scale}, depth};
}

void CaseCube::drawTriangles(Canvas& canvas) const {
  const CellCase cell = cellCase(case_);
  std::vector<std::array<Point, 3>> triangles(cell.triangle_count);
  for (int i = 0; i < 3 * cell.triangle_count; ++i) {
    const int edge = cell.triangles[i / 3][i % 3];
    triangles[i / 3][i % 3] = project(edgeStart(edge), edgeEnd(edge));
  }
  std::sort(triangles.begin(), triangles.end(), [](const auto& a, const auto& b) {
    return a[0].depth + a[1].depth + a[2].depth < b[0].depth + b[1].depth + b[2].depth;
  });
  for (const auto& [a, b, c] : triangles) {
    const bool faces_us =
        (b.at.x - a.at.x) * (c.at.y - a.at.y) < (b.at.y - a.at.y) * (c.at.x - a.at.x);
    canvas.polygon({a.at, b.at, c.at}, ui::rgb(faces_us ? 0x4f80f0 : 0x6a4bb0, 190));
    for (const auto& [from, to] : {std::pair{a, b}, {b, c}, {c, a}}) {
      canvas.line(from.at, to.at, ui::rgb(0xc9d9ff), 1.3F);
      canvas.dot(from.at, 3, kText);
    }
  }
}

void CaseCube::offerToggle(const Canvas& canvas, Rect target, int corner) {
  if (canvas.hovers(target)) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (canvas.clicks(target)) case_ ^= 1 << corner;
}

void CaseCube::drawCorners(Canvas& canvas, bool near) {
  for (int corner = 0; corner < 8; ++corner) {
    const auto [at, depth] = project(corner, corner);
    if ((depth > -0.4F) != near) continue;
    const Rect target = Rect{at.x, at.y, 0, 0}.shrunk(-13);
    const bool inside = (case_ >> corner & 1) != 0;
    canvas.dot(at, 12, canvas.hovers(target) ? kText : inside ? kDeviceColor : kMuted);
    canvas.dot(at, 10.5F, inside ? kDeviceColor : kControl);
    canvas.label(at, std::to_string(corner), inside ? kBar : kText);
    canvas.report("tutorial/corner/" + std::to_string(corner), target);
    offerToggle(canvas, target, corner);
  }
}

void CaseCube::drawBits(Canvas& canvas) {
  const float left = kStage.right() + 20;
  const int triangles = cellCase(case_).triangle_count;
  canvas.label({left, 60}, text("Case %d", case_), kText, Align::kLeft, ui::Font::kHeading);
  canvas.label({left, 88}, showAmount(triangles, "triangle"), kAccent, Align::kLeft,
               ui::Font::kStrong);
  ui::reportNumber("tutorial/case/triangles", triangles);
  canvas.label({left, 130}, "One bit for each corner, set if it is inside", kMuted, Align::kLeft);
  for (int corner = 0; corner < 8; ++corner) {
    const Rect bit = Rect{left - 2, 142, 272, 36}.cell(7 - corner, 8).shrunk(2);
    const bool inside = (case_ >> corner & 1) != 0;
    canvas.tile(bit, inside ? kDeviceColor : kControl, inside ? "1" : "0", inside ? kBar : kMuted,
                ui::Font::kCode);
    canvas.label({bit.centre().x, bit.bottom() + 12}, std::to_string(corner), kMuted);
    offerToggle(canvas, bit, corner);
  }
  canvas.label({left, 226}, "Blue is the outside of the surface,", kMuted, Align::kLeft);
  canvas.label({left, 244}, "and violet the inside.", kMuted, Align::kLeft);
}

void CaseCube::draw() {
  drawControl({"case", "Case", 0, 0, kCaseCount - 1}, case_);
  {
    Canvas canvas("tutorial/cube", kStage.height);
    if (canvas.drags(kStage) && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
      yaw_ += ImGui::GetIO().MouseDelta.x / ui::px(100);
      pitch_ = std::clamp(pitch_ + ImGui::GetIO().MouseDelta.y / ui::px(100), -1.4F, 1.4F);
    }
    for (int edge = 0; edge < kCellEdges; ++edge) {
      const int from = edgeStart(edge), to = edgeEnd(edge);
      canvas.line(project(from, from).at, project(to, to).at,
                  tint(kMuted, 0.55F + 0.5F * project(from, to).depth), 1.5F);
    }
    drawCorners(canvas, false);
    drawTriangles(canvas);
    drawCorners(canvas, true);
    drawBits(canvas);
  }
  drawCaption("Click a corner to move it in or out of the surface. Drag to turn the cell.");
}

}  // namespace metamarch::tutorial
