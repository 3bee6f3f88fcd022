#include "app/viewer/model/picking.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace metamarch::viewer {
namespace {

constexpr int kRaySteps = 1024;
constexpr int kFinerSteps = 64;

/// How far inside each point is. It is negative outside.
std::vector<float> depthsAt(const Document& document, std::span<const Vec3> points) {
  const Content& content = document.content;
  std::vector<float> values = sampleField(content.scene, points, document.now());
  const bool falls_inward =
      (content.scene.kind == SceneKind::kSolids) != (content.inside == Inside::kBelow);
  const double level = content.level.value_or(levelOf(content.scene));
  for (float& value : values) value = falls_inward ? level - value : value - level;
  return values;
}

/// How far along the ray the first of some even steps is that lies inside.
std::optional<double> firstInside(const Document& document, const Ray& ray, double from,
                                  double step, int count) {
  std::vector<Vec3> points(count);
  for (int i = 0; i < count; ++i) points[i] = toVec3(ray.at(from + (i + 1) * step));
  const std::vector<float> depths = depthsAt(document, points);
  const std::optional<Box>& bounds = document.content.scene.bounds;
  const glm::dvec4 plane = document.sectionPlane();
  for (int i = 0; i < count; ++i) {
    const glm::dvec3 point = toGlm(points[i]);
    const bool shown =
        (!bounds || contains(*bounds, point)) && glm::dot(plane, glm::dvec4(point, 1)) >= 0;
    if (shown && depths[i] >= 0) return from + (i + 1) * step;
  }
  return std::nullopt;
}

glm::dvec3 normalAt(const Document& document, const glm::dvec3& point, double step,
                    const Ray& ray) {
  std::array<Vec3, 6> around{};
  for (int i = 0; i < 6; ++i) around[i] = toVec3(point + glm::dmat3(i < 3 ? -step : step)[i % 3]);
  const std::vector<float> depths = depthsAt(document, around);
  const glm::dvec3 slope(depths[0] - depths[3], depths[1] - depths[4], depths[2] - depths[5]);
  return glm::length(slope) > 0 ? glm::normalize(slope) : -ray.direction;
}

/// The field of one copy of a shape on its own, at a point a step inside the hit and one outside.
std::vector<float> loneField(const Scene& scene, const PlacedShape& placed, const Hit& hit,
                             double step, double time) {
  Scene lone{.falloff = scene.falloff, .elements = {placed.element}, .kind = scene.kind};
  Element& shape = lone.elements[0];
  shape.op = Operation::kAdd;
  shape.mirror = {};
  shape.repeat = {};
  const glm::dmat4 to_parent = glm::inverse(placed.parents.back());
  const std::array points{toVec3(transformed(to_parent, hit.point - hit.normal * step)),
                          toVec3(transformed(to_parent, hit.point + hit.normal * step))};
  return sampleField(lone, points, time);
}

bool paints(const Scene& scene, Path path) {
  for (; !path.empty(); path.pop_back()) {
    if (find(scene, path)->op == Operation::kPaint) return true;
  }
  return false;
}

/// The higher it is, the more a shape has to do with the surface at the hit.
double shareOf(const Document& document, const PlacedShape& placed, const Hit& hit, double step) {
  const Scene& scene = document.content.scene;
  const bool solids = scene.kind == SceneKind::kSolids;
  const std::vector<float> field = loneField(scene, placed, hit, solids ? 0 : step, document.now());
  // In a hollow the solid metaball's term is the larger, but the carver's falls away steeply.
  if (!solids) return (field[0] - field[1]) * (document.content.inside == Inside::kBelow ? -1 : 1);
  const double distance = field[0] * glm::length(glm::dvec3(placed.parents.back()[0]));
  if (paints(scene, placed.path)) return distance < 0 ? 0 : -HUGE_VAL;
  return std::min(step / 8 - std::abs(distance), 0.0);
}

}  // namespace

std::optional<Hit> pick(const Document& document, const Ray& ray) {
  const Scene& scene = document.content.scene;
  if (scene.elements.empty()) return std::nullopt;
  const double reach = 1.3 * radiusOf(document.subject());
  double from = glm::dot(centreOf(document.subject()) - ray.origin, ray.direction) - reach;
  if (!document.camera.orthographic) from = std::max(from, 0.0);
  const double step = 2 * reach / kRaySteps;
  const std::optional<double> coarse = firstInside(document, ray, from, step, kRaySteps);
  if (!coarse) return std::nullopt;
  const glm::dvec3 point =
      ray.at(firstInside(document, ray, *coarse - step, step / kFinerSteps, kFinerSteps)
                 .value_or(*coarse));

  Hit hit{point, normalAt(document, point, step, ray)};
  double best = -HUGE_VAL;
  forEachShape(scene, {}, document.now(), [&](const PlacedShape& placed) {
    // Of two that make the surface equally, the later lies on top.
    if (const double share = shareOf(document, placed, hit, step); share >= best) {
      best = share;
      hit.path = placed.path;
      hit.parents.assign(placed.parents.begin(), placed.parents.end());
    }
    return true;
  });
  return hit.path.empty() ? std::nullopt : std::optional(hit);
}

Path clickTarget(const Selection& selection, const Path& path) {
  Path target;
  for (const int index : path) {
    target.push_back(index);
    if (!selection.reaches(target)) break;
  }
  return target;
}

}  // namespace metamarch::viewer
