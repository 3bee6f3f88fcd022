#include "app/viewer/panels/gizmo.hpp"

#include <algorithm>
#include <array>

#include "app/ui/test_report.hpp"
#include "app/ui/theme.hpp"
#include "app/viewer/model/shapes.hpp"

namespace metamarch::viewer {
namespace {

using ui::px;

// Pixels at a display scale of 100%.
constexpr float kArmStart = 16;
constexpr float kArmEnd = 76;
constexpr float kOuterRing = 94;
constexpr float kReach = 9;  ///< How near the mouse must come.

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

void stroke(const std::vector<glm::dvec2>& path, ImU32 tint, float thickness) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (const glm::dvec2& point : path) list.PathLineTo(toImGui(point));
  list.PathStroke(tint, 0, thickness);
}

void drawArrowhead(glm::dvec2 from, glm::dvec2 tip, ImU32 tint) {
  const glm::dvec2 ahead = glm::normalize(tip - from) * static_cast<double>(px(6));
  const glm::dvec2 aside(-ahead.y, ahead.x);
  ImGui::GetWindowDrawList()->AddTriangleFilled(toImGui(tip + ahead * 1.6),
                                                toImGui(tip - ahead * 0.6 + aside),
                                                toImGui(tip - ahead * 0.6 - aside), tint);
}

}  // namespace

Gizmo::Gizmo(const Scene& scene, const Element& element, double time, Tool tool,
             const Projection& projection)
    : element_(element),
      surface_radius_(surfaceRadius(scene, element)),
      tool_(tool),
      projection_(projection),
      centre_(centreAt(element, time)),
      on_screen_(projection.toScreen(centre_)),
      pixel_(projection.pixelSize(centre_)) {}

glm::dvec3 Gizmo::axis(int handle) const {
  if (handle == kFreeHandle) return projection_.axes()[2];
  const glm::dvec3 unit = glm::dmat3(1)[handle];
  return tool_ == Tool::kResize ? rotationOf(element_) * unit : unit;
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
  const auto start = projection_.toScreen(centre_ + axis(handle) * (pixel_ * px(kArmStart)));
  const auto end = projection_.toScreen(centre_ + axis(handle) * (pixel_ * px(kArmEnd)));
  // An arm that points at the camera would turn the smallest drag into a leap.
  if (!start || !end || glm::distance(*on_screen_, *end) < px(kArmStart + kReach)) return {};
  return {*start, *end};
}

std::optional<int> Gizmo::handleAt(glm::dvec2 mouse) const {
  std::array<double, kFreeHandle + 1> distances{};
  for (int handle = 0; handle <= kFreeHandle; ++handle)
    distances[handle] = distanceToPath(path(handle), mouse);
  const auto* nearest = std::ranges::min_element(distances);
  if (*nearest > px(kReach)) return std::nullopt;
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
    if (points.size() > 2) continue;
    if (tool_ == Tool::kMove) {
      drawArrowhead(points[0], points[1], tint);
    } else {
      list.AddRectFilled({grip.x - px(6), grip.y - px(6)}, {grip.x + px(6), grip.y + px(6)}, tint,
                         px(2));
    }
  }
}

double Gizmo::along(int handle, glm::dvec2 mouse) const {
  const Ray ray = projection_.rayThrough(mouse);
  const glm::dvec3 offset = ray.origin - centre_;
  const double cosine = glm::dot(axis(handle), ray.direction);
  return (glm::dot(axis(handle), offset) - cosine * glm::dot(ray.direction, offset)) /
         std::max(1 - cosine * cosine, 0.01);
}

glm::dvec3 Gizmo::movement(int handle, glm::dvec2 from, glm::dvec2 to) const {
  if (handle != kFreeHandle) return axis(handle) * (along(handle, to) - along(handle, from));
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

/// Along an axis, a capsule or a box grows longer and keeps its rounding, and a ball is stretched.
Element Gizmo::resized(int handle, glm::dvec2 from, glm::dvec2 to) const {
  constexpr double kSmallest = 0.05;  // Of its size at the start of the drag.
  Element element = element_;
  if (handle == kFreeHandle) {
    const glm::dvec2 centre = on_screen_.value_or(from);
    const double factor =
        std::max(glm::distance(to, centre) / std::max(glm::distance(from, centre), 1.0), kSmallest);
    element.radius = tidy(element.radius * factor, element.radius * factor / 100);
    element.extent = toVec3(tidy(toGlm(element.extent) * factor, element.radius / 100));
  } else if (element.extent[handle] > 0) {
    const double growth = (along(handle, to) - along(handle, from)) / element.scale[handle];
    element.extent[handle] =
        tidy(std::max(element.extent[handle] + growth, kSmallest * surface_radius_),
             surface_radius_ / 100);
  } else {
    const double scale =
        element.scale[handle] * std::max(along(handle, to) / along(handle, from), kSmallest);
    element.scale[handle] = tidy(scale, scale / 100);
  }
  return element;
}

Element Gizmo::dragged(int handle, glm::dvec2 from, glm::dvec2 to, bool snap,
                       const glm::dvec3& image) const {
  if (from == to || !on_screen_) return element_;
  if (tool_ == Tool::kResize) return resized(handle, from, to);
  Element element = element_;
  if (tool_ == Tool::kRotate) {
    double degrees = glm::degrees(angle(handle, from, to));
    if (snap) degrees = std::round(degrees / kSnapDegrees) * kSnapDegrees;
    setRotation(element,
                glm::angleAxis(glm::radians(degrees), axis(handle)) * rotationOf(element_));
    return element;
  }
  const glm::dvec3 offset = image * movement(handle, from, to);
  for (int i = 0; i < 3; ++i) {
    if (offset[i] != 0)
      element.position[i] = tidy(element.position[i] + offset[i], snap ? 60 * pixel_ : pixel_);
  }
  return element;
}

}  // namespace metamarch::viewer
