#include "app/viewer/model/adding.hpp"

#include <algorithm>

#include "app/viewer/model/arranging.hpp"
#include "app/viewer/model/placing.hpp"

namespace metamarch::viewer {
namespace {

// As multiples of the threshold.
constexpr double kBodyStrength = 8;
constexpr double kDetailStrength = 20;

/// Half of the box's middle side, which for a rod or a plate says more than the others do.
double sizeOf(const Box& box) {
  Vec3 sides = toVec3(toGlm(box.max) - toGlm(box.min));
  std::ranges::sort(sides);
  return sides[1] / 2;
}

Element elementFor(const Scene& scene, Shape shape, double size, double strength) {
  if (scene.kind == SceneKind::kSolids) return makeSolid(shape, roundToDigits(size, 2));
  const double threshold = scene.threshold > 0 ? scene.threshold : Scene().threshold;
  return makeMetaball(scene, shape, size, tidy(strength * threshold, threshold / 100));
}

/// A solid's axis stands out from the surface. So does a long metaball, like a nose or an arm,
/// unless it carves: then it lies along it, like a mouth. A slab or a box lies flat.
glm::dquat lieOnSurface(const Element& element, const glm::dvec3& normal, const glm::dmat3& view) {
  const Shape shape = shapeOf(element);
  if (shape == Shape::kBall || shape == Shape::kSphere) return {1, 0, 0, 0};
  const glm::dvec3 level = glm::cross(view[1], normal);
  const glm::dvec3 across = glm::length(level) > 0.1 ? glm::normalize(level) : view[0];
  const glm::dvec3 upward = glm::normalize(glm::cross(normal, across));
  if (element.shape != ShapeKind::kMetaball || shape == Shape::kSlab || shape == Shape::kBox)
    return glm::dmat3(glm::cross(upward, normal), normal, -upward);
  return cuts(element) ? glm::dmat3(across, upward, normal) : glm::dmat3(normal, upward, -across);
}

/// Where something with the box `own` sinks a little into the top of `base`, or into another of its
/// sides if the scene's bounds leave no room there.
glm::dvec3 placeBeside(const Document& document, const Box& base, const Box& own) {
  const Scene& scene = document.content.scene;
  const glm::dvec3 up = document.camera.heading()[1];
  if (scene.elements.empty())
    return scene.kind == SceneKind::kSolids ? -up * toGlm(own.min) : centreOf(base);
  const glm::dvec3 reach = -toGlm(own.min);
  const glm::dvec3 apart = toGlm(base.max) - centreOf(base) + 0.8 * reach;
  for (const glm::dvec3& side : {up, glm::dvec3(1, 0, 0), glm::dvec3(-1, 0, 0), -up}) {
    const glm::dvec3 centre = centreOf(base) + side * apart;
    if (!scene.bounds || contains(*scene.bounds, centre + side * reach)) return centre;
  }
  return centreOf(base);
}

/// At the end of a list, where nothing can cut it. `element` is in the world's frame.
void addTo(Document& document, const Path& list, const Element& element) {
  Scene& scene = document.content.scene;
  insertAt(document, childOf(list, membersOf(scene, list).size()),
           {carried(element, glm::inverse(worldFrame(scene, list, document.now())))});
}

/// The list of the innermost group round the path, so that a detail moves with it. A group that
/// cuts or has copies would give it another meaning.
Path listForDetail(const Scene& scene, Path path) {
  for (path.pop_back(); !path.empty(); path.pop_back()) {
    const Element& group = *find(scene, path);
    if (group.op == Operation::kAdd && copiesOf(group) == 1) return path;
  }
  return path;
}

std::optional<Color> latestPaint(const Scene& scene) {
  std::optional<Color> color;
  forEachElement(scene, [&](const Path&, const Element& element) {
    if (element.op == Operation::kPaint) color = element.color;
    return true;
  });
  return color;
}

}  // namespace

void addOnTop(Document& document, Shape shape) {
  const Scene& scene = document.content.scene;
  const Element* below = document.active();
  const Box base = document.selectionBox();
  const bool first_solid = scene.kind == SceneKind::kSolids && scene.elements.empty();
  const double share = below != nullptr ? 0.72 : first_solid ? 0.5 : 0.3;
  const double size =
      share * sizeOf(base) > 0 ? share * sizeOf(base) : 0.3 * sizeOf(document.subject());
  Element element = elementFor(scene, shape, size, kBodyStrength);
  if (scene.kind == SceneKind::kSolids && document.camera.z_up)
    element.rotation = toQuaternion(glm::angleAxis(glm::half_pi<double>(), glm::dvec3(1, 0, 0)));
  for (const Element& other : scene.elements) {
    if (other.color && other.op == Operation::kAdd) element.color = other.color;
  }
  if (below != nullptr && below->color && below->op == Operation::kAdd)
    element.color = below->color;
  const glm::dvec3 position =
      placeBeside(document, base, boxOf(scene, element, ownFrame(element, 0), 0));
  element.position = toVec3(tidy(position, size / (scene.kind == SceneKind::kSolids ? 10 : 100)));
  addTo(document, below != nullptr ? parentOf(document.selection.active()) : Path(), element);
}

void addAt(Document& document, Shape shape, const Hit& hit, Operation op) {
  const Scene& scene = document.content.scene;
  const double time = document.now();
  const Element& host = *find(scene, hit.path);
  const glm::dmat4 host_frame = hit.parents.back() * ownFrame(host, time);
  const double size =
      std::max((op == Operation::kAdd ? 0.19 : 0.3) * sizeOf(boxOf(scene, host, host_frame, time)),
               0.03 * radiusOf(document.subject()));
  // A curve is a limb or a tail rather than a detail.
  Element element =
      elementFor(scene, shape, shape == Shape::kCurve ? 3.5 * size : size, kDetailStrength);
  setEffect(element, op);
  if (host.op == Operation::kAdd && op == Operation::kAdd) element.color = host.color;
  if (op == Operation::kPaint) element.color = latestPaint(scene).value_or(kFirstPaint);

  // It swings as its host does, so that it stays on the spot.
  const glm::dmat3 to_world(hit.parents.back());
  element.motion = host.motion;
  element.motion.amplitude = toVec3(to_world * toGlm(host.motion.amplitude) + 0.0);
  const glm::dvec3 swing =
      to_world * (toGlm(positionAt(host, time)) - toGlm(keyedPose(host, time).position));
  const double lift = shape == Shape::kCurve       ? -0.2
                      : op == Operation::kAdd      ? 0.45
                      : op == Operation::kSubtract ? 0.15
                                                   : 0;
  glm::dvec3 position = hit.point - swing + hit.normal * size * lift;
  // A nose or a mouth is meant for the middle, which a click never quite hits.
  const glm::dvec3 middle = glm::dvec3(host_frame[3]) - swing;
  for (const int axis : {0, 2}) {
    if (std::abs(position[axis] - middle[axis]) < 0.5 * size && std::abs(hit.normal[axis]) < 0.5)
      position[axis] = middle[axis];
  }
  element.position = toVec3(tidy(position, size / 100));
  const glm::dquat rotation = lieOnSurface(element, hit.normal, document.camera.axes());
  if (shape != Shape::kCurve) element.rotation = toQuaternion(rotation);
  // It curls upward, and its points keep the world's axes.
  for (CurvePoint& point : element.points) {
    const auto [bend, out, zero] = point.position;
    point.position = toVec3(tidy(rotation * glm::dvec3(zero, out, -bend), size / 10));
  }
  addTo(document, listForDetail(scene, hit.path), element);
}

}  // namespace metamarch::viewer
