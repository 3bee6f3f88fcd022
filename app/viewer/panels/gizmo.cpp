#include "app/viewer/panels/gizmo.hpp"

#include <algorithm>
#include <array>
#include <glm/gtc/matrix_transform.hpp>

#include "app/ui/test_report.hpp"
#include "app/viewer/panels/overlay.hpp"

namespace metamarch::viewer {
namespace {

using ui::px;

// Pixels at a display scale of 100%.
constexpr float kArmStart = 16;
constexpr float kArmEnd = 76;
constexpr float kOuterRing = 94;

constexpr double kSnapDegrees = 15;

double distanceToPath(const std::vector<glm::dvec2>& path, glm::dvec2 point) {
  double nearest = path.empty() ? HUGE_VAL : glm::distance(path[0], point);
  for (std::size_t i = 1; i < path.size(); ++i) {
    const glm::dvec2 step = path[i] - path[i - 1];
    const double share = glm::dot(point - path[i - 1], step) / std::max(glm::dot(step, step), 1e-9);
    nearest =
        std::min(nearest, glm::distance(path[i - 1] + std::clamp(share, 0.0, 1.0) * step, point));
  }
  return nearest;
}

void drawArrowhead(glm::dvec2 from, glm::dvec2 tip, ImU32 tint) {
  const glm::dvec2 ahead = glm::normalize(tip - from) * static_cast<double>(px(6));
  const glm::dvec2 aside(-ahead.y, ahead.x);
  ImGui::GetWindowDrawList()->AddTriangleFilled(toImGui(tip + ahead * 1.6),
                                                toImGui(tip - ahead * 0.6 + aside),
                                                toImGui(tip - ahead * 0.6 - aside), tint);
}

}  // namespace

Gizmo::Gizmo(const glm::dvec3& centre, Tool tool, const Projection& projection)
    : tool_(tool),
      projection_(projection),
      centre_(centre),
      on_screen_(projection.toScreen(centre_)),
      pixel_(projection.pixelSize(centre_)) {}

glm::dvec3 Gizmo::axis(int handle) const {
  return handle == kFreeHandle ? projection_.axes()[2] : glm::dmat3(1)[handle];
}

/// For an axis, the half of its ring that faces the camera, or all of it if it is seen face on.
std::vector<glm::dvec2> Gizmo::ring(int handle) const {
  const glm::dvec3 normal = axis(handle);
  const glm::dvec3 back = projection_.axes()[2];
  const bool face_on = std::abs(glm::dot(normal, back)) > 0.9;
  const glm::dvec3 aside =
      glm::normalize(glm::cross(normal, face_on ? projection_.axes()[1] : back));
  const glm::dvec3 nearest = glm::cross(aside, normal);
  const double radius = pixel_ * px(handle == kFreeHandle ? kOuterRing : kArmEnd);
  std::vector<glm::dvec2> points;
  for (int step = 0; step <= (face_on ? 64 : 32); ++step) {
    const double turn = glm::pi<double>() * step / 32;
    if (const auto point = projection_.toScreen(
            centre_ + radius * (std::cos(turn) * aside + std::sin(turn) * nearest)))
      points.push_back(*point);
  }
  return points;
}

std::vector<glm::dvec2> Gizmo::path(int handle) const {
  if (!on_screen_) return {};
  if (handle == kFreeHandle && tool_ == Tool::kMove) return {*on_screen_};
  if (handle == kFreeHandle || tool_ == Tool::kRotate) return ring(handle);
  if (tool_ == Tool::kResize) return {};
  const auto start = projection_.toScreen(centre_ + axis(handle) * (pixel_ * px(kArmStart)));
  const auto end = projection_.toScreen(centre_ + axis(handle) * (pixel_ * px(kArmEnd)));
  // An arm that points at the camera would turn the smallest drag into a leap.
  if (!start || !end || glm::distance(*on_screen_, *end) < px(kArmStart + kHandleReach)) return {};
  return {*start, *end};
}

std::optional<int> Gizmo::handleAt(glm::dvec2 mouse) const {
  std::array<double, kFreeHandle + 1> distances{};
  for (int handle = 0; handle <= kFreeHandle; ++handle)
    distances[handle] = distanceToPath(path(handle), mouse);
  const auto* nearest = std::ranges::min_element(distances);
  if (*nearest > px(kHandleReach)) return std::nullopt;
  return nearest - distances.begin();
}

void Gizmo::draw(std::optional<int> highlighted) const {
  constexpr std::array kNames{"handle/x", "handle/y", "handle/z", "handle/free"};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (int handle = 0; handle <= kFreeHandle; ++handle) {
    const std::vector<glm::dvec2> points = path(handle);
    if (points.empty()) continue;
    const ImU32 resting = handle == kFreeHandle ? ui::color::kText : ui::color::kAxes[handle];
    const ImU32 tint = handle == highlighted ? ui::color::kWarning : resting;
    const ImVec2 grip = toImGui(points.size() > 2 ? points[points.size() / 8] : points.back());
    ui::reportArea(kNames[handle], grip, grip);
    if (points.size() == 1) {
      list.AddCircleFilled(grip, px(7), ui::rgb(0, 110));
      list.AddCircleFilled(grip, px(5), tint);
      continue;
    }
    stroke(points, ui::rgb(0, 70), px(5));
    stroke(points, tint, px(handle == kFreeHandle ? 2 : 3));
    if (points.size() == 2) drawArrowhead(points[0], points[1], tint);
  }
}

glm::dvec3 Gizmo::movement(int handle, glm::dvec2 from, glm::dvec2 to) const {
  const Ray line{centre_, axis(handle)};
  if (handle != kFreeHandle)
    return line.direction * (projection_.along(line, to) - projection_.along(line, from));
  return projection_.axes() * glm::dvec3(to.x - from.x, from.y - to.y, 0) * pixel_;
}

/// A ring seen face on follows the mouse round; one seen from the side rolls under it.
double Gizmo::angle(int handle, glm::dvec2 from, glm::dvec2 to) const {
  const glm::dvec3 normal = axis(handle) * projection_.axes();
  if (std::abs(normal.z) < 0.4) {
    return glm::dot(to - from, glm::normalize(glm::dvec2(normal.y, normal.x))) / px(kArmEnd);
  }
  const glm::dvec2 a = from - on_screen_.value_or(from);
  const glm::dvec2 b = to - on_screen_.value_or(to);
  return std::atan2(a.y * b.x - a.x * b.y, glm::dot(a, b)) * glm::sign(normal.z);
}

Gizmo::Change Gizmo::dragged(int handle, glm::dvec2 from, glm::dvec2 to, double grid,
                             const glm::dmat3& to_original) const {
  if (from == to || !on_screen_) return {};
  const auto about_centre = [&](const glm::dmat4& map) {
    return glm::translate(glm::dmat4(1), centre_) * glm::translate(map, -centre_);
  };
  if (tool_ == Tool::kResize) {
    constexpr double kSmallest = 0.05;
    const double ratio =
        glm::distance(to, *on_screen_) / std::max(glm::distance(from, *on_screen_), 1.0);
    const double factor = std::max(snapped(ratio, grid > 0 ? 0.1 : 0.01), kSmallest);
    return {about_centre(glm::dmat4(glm::dmat3(factor))), "× " + showNumber(factor)};
  }
  if (tool_ == Tool::kRotate) {
    const double degrees =
        snapped(glm::degrees(angle(handle, from, to)), grid > 0 ? kSnapDegrees : 0.5);
    return {about_centre(glm::rotate(glm::dmat4(1), glm::radians(degrees), axis(handle))),
            showNumber(degrees) + "°"};
  }
  glm::dvec3 offset = tidy(to_original * movement(handle, from, to), pixel_);
  for (int i = 0; i < 3 && grid > 0; ++i) {
    if (offset[i] != 0) offset[i] = snapped(centre_[i] + offset[i], grid) - centre_[i];
  }
  const glm::dvec3 end = tidy(centre_ + offset, pixel_ / 10);
  return {glm::translate(glm::dmat4(1), offset),
          showNumber(end.x) + ",  " + showNumber(end.y) + ",  " + showNumber(end.z)};
}

}  // namespace metamarch::viewer
