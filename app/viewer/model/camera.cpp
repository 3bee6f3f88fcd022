#include "app/viewer/model/camera.hpp"

#include <algorithm>
#include <cmath>

namespace metamarch::viewer {

glm::dmat3 Camera::heading() const {
  const double sine = std::sin(glm::radians(yaw));
  const double cosine = std::cos(glm::radians(yaw));
  const glm::dmat3 turned(cosine, 0, -sine, 0, 1, 0, sine, 0, cosine);
  return z_up ? glm::dmat3(1, 0, 0, 0, 0, 1, 0, -1, 0) * turned : turned;
}

glm::dmat3 Camera::squareHeading() const {
  const glm::dmat3 near = Camera{.yaw = snapped(yaw, 90), .z_up = z_up}.heading();
  return {glm::round(near[0]), glm::round(near[1]), glm::round(near[2])};
}

glm::dmat3 Camera::axes() const {
  const double sine = std::sin(glm::radians(pitch));
  const double cosine = std::cos(glm::radians(pitch));
  return heading() * glm::dmat3(1, 0, 0, 0, cosine, -sine, 0, sine, cosine);
}

glm::dvec3 Camera::eye() const {
  return toGlm(target) + axes()[2] * distance;
}

void Camera::orbit(double yaw_degrees, double pitch_degrees) {
  yaw = std::remainder(yaw + yaw_degrees, 360.0);
  pitch = std::clamp(pitch + pitch_degrees, -90.0, 90.0);
}

void Camera::frame(const Box& box, glm::dvec2 size) {
  const glm::dvec2 half_view = kHalfView * size / std::min(size.x, size.y);
  const glm::dmat3 to_view = glm::transpose(axes());
  target = toVec3(centreOf(box));
  if (radiusOf(box) == 0) return;
  distance = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 p = to_view * (cornerOf(box, corner) - centreOf(box));
    distance =
        std::max({distance, p.z + std::abs(p.x) / half_view.x, p.z + std::abs(p.y) / half_view.y});
  }
  // The sphere round the box fits as well, and a long, thin box seen end on needs some room.
  distance = std::clamp(1.04 * distance, 2 * radiusOf(box), 1.05 * radiusOf(box) / kHalfView);
}

Projection::Projection(const Camera& camera, glm::dvec2 corner, glm::dvec2 size)
    : axes_(camera.axes()),
      eye_(camera.eye()),
      centre_(corner + size / 2.0),
      focal_length_(std::min(size.x, size.y) / 2 / kHalfView),
      fixed_depth_(camera.orthographic ? std::optional(camera.distance) : std::nullopt) {}

std::optional<glm::dvec2> Projection::toScreen(const glm::dvec3& point) const {
  const glm::dvec3 p = (point - eye_) * axes_;
  if (!fixed_depth_ && -p.z <= 0.01 * glm::length(p)) return std::nullopt;
  return centre_ + glm::dvec2(p.x, -p.y) * (focal_length_ / fixed_depth_.value_or(-p.z));
}

Ray Projection::rayThrough(glm::dvec2 pixel) const {
  const glm::dvec2 offset = pixel - centre_;
  if (fixed_depth_)
    return {eye_ + axes_ * glm::dvec3(offset.x, -offset.y, 0) * pixelSize(eye_), -axes_[2]};
  return {eye_, glm::normalize(axes_ * glm::dvec3(offset.x, -offset.y, -focal_length_))};
}

glm::dvec3 Projection::sightTo(const glm::dvec3& point) const {
  return fixed_depth_ || point == eye_ ? -axes_[2] : glm::normalize(point - eye_);
}

double Projection::along(const Ray& line, glm::dvec2 pixel) const {
  const Ray ray = rayThrough(pixel);
  const glm::dvec3 offset = ray.origin - line.origin;
  const double cosine = glm::dot(line.direction, ray.direction);
  return (glm::dot(line.direction, offset) - cosine * glm::dot(ray.direction, offset)) /
         std::max(1 - cosine * cosine, 0.01);
}

double Projection::pixelSize(const glm::dvec3& point) const {
  return fixed_depth_.value_or(glm::dot(eye_ - point, axes_[2])) / focal_length_;
}

}  // namespace metamarch::viewer
