#include "app/viewer/model/picking.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "app/viewer/model/shapes.hpp"

namespace metamarch::viewer {
namespace {

constexpr int kSteps = 1024;

std::optional<glm::dvec3> firstInside(const Scene& scene, double time, const Ray& ray, double from,
                                      double step) {
  std::vector<Vec3> points(kSteps);
  for (int i = 0; i < kSteps; ++i) points[i] = toVec3(ray.at(from + i * step));
  const std::vector<float> values = sampleField(scene, points, time);
  for (int i = 0; i < kSteps; ++i) {
    const bool sampled = !scene.bounds || contains(*scene.bounds, toGlm(points[i]));
    if (sampled && values[i] >= scene.threshold) return toGlm(points[i]);
  }
  return std::nullopt;
}

/// How much the field rises from a little outside the point to a little inside it.
double rise(const Scene& scene, double time, const glm::dvec3& point, const glm::dvec3& outward) {
  const std::array points{toVec3(point - outward), toVec3(point + outward)};
  const std::vector<float> values = sampleField(scene, points, time);
  return values[0] - values[1];
}

}  // namespace

std::optional<Hit> pick(const Scene& scene, double time, const Box& subject, const Ray& ray) {
  if (scene.elements.empty()) return std::nullopt;
  const double reach = 1.3 * radiusOf(subject);
  const double from =
      std::max(0.0, glm::dot(centreOf(subject) - ray.origin, ray.direction) - reach);
  const double step = 2 * reach / kSteps;
  const std::optional<glm::dvec3> point = firstInside(scene, time, ray, from, step);
  if (!point) return std::nullopt;

  glm::dvec3 slope;
  for (int axis = 0; axis < 3; ++axis)
    slope[axis] = rise(scene, time, *point, glm::dmat3(step)[axis]);
  Hit hit{*point, slope == glm::dvec3(0) ? -ray.direction : glm::normalize(slope), 0};

  // In a hollow the solid's term is the larger, but it is the carver's that falls away steeply.
  Scene lone{.falloff = scene.falloff};
  double steepest = -HUGE_VAL;
  for (int i = 0; i < std::ssize(scene.elements); ++i) {
    if (scene.elements[i].hidden) continue;
    lone.elements = {scene.elements[i]};
    lone.elements[0].mirror = {};
    for (const glm::dvec3& image : mirrorImages(scene.elements[i])) {
      const double share = rise(lone, time, image * hit.point, image * hit.normal * step);
      if (share <= steepest) continue;
      steepest = share;
      hit.element = i;
      hit.image = image;
    }
  }
  return hit;
}

}  // namespace metamarch::viewer
