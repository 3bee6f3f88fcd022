#include "app/viewer/model/editing.hpp"

#include <algorithm>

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
  const double threshold = scene.threshold > 0 ? scene.threshold : Scene().threshold;
  return makeElement(scene, shape, size, tidy(strength * threshold, threshold / 100));
}

/// A long shape stands out from the surface, like a nose or an arm, unless it carves: then it lies
/// along it, like a mouth. A slab or a box lies flat.
glm::dquat lieOnSurface(Shape shape, const glm::dvec3& normal, const glm::dmat3& view, bool carve) {
  if (shape == Shape::kBall) return {1, 0, 0, 0};
  const glm::dvec3 level = glm::cross(view[1], normal);
  const glm::dvec3 across = glm::length(level) > 0.1 ? glm::normalize(level) : view[0];
  const glm::dvec3 upward = glm::normalize(glm::cross(normal, across));
  if (shape == Shape::kSlab || shape == Shape::kBox) return glm::dmat3(across, normal, -upward);
  return carve ? glm::dmat3(across, upward, normal) : glm::dmat3(normal, upward, -across);
}

/// A centre for something of this half size that sinks a little into the top of `base`, or into
/// another of its sides if the scene's bounds leave no room there.
glm::dvec3 placeBeside(const Document& document, const Box& base, const glm::dvec3& half_size) {
  const Scene& scene = document.content.scene;
  if (scene.elements.empty()) return centreOf(base);
  const glm::dvec3 apart = toGlm(base.max) - centreOf(base) + 0.8 * half_size;
  const glm::dvec3 up = document.camera.heading()[1];
  for (const glm::dvec3& side : {up, glm::dvec3(1, 0, 0), glm::dvec3(-1, 0, 0), -up}) {
    const glm::dvec3 centre = centreOf(base) + side * apart;
    if (!scene.bounds || contains(*scene.bounds, centre + side * half_size)) return centre;
  }
  return centreOf(base);
}

void insert(Document& document, Element element, const glm::dvec3& position) {
  std::vector<Element>& elements = document.content.scene.elements;
  element.position = toVec3(tidy(position, element.radius / 100));
  document.selected = elements.size();
  elements.push_back(std::move(element));
}

}  // namespace

void addOnTop(Document& document, Shape shape) {
  const Scene& scene = document.content.scene;
  const Element* below = document.selection();
  const Box base = selectionBox(document);
  Element element =
      elementFor(scene, shape, sizeOf(base) * (below != nullptr ? 0.72 : 0.3), kBodyStrength);
  for (const Element& other : scene.elements) {
    if (other.color) element.color = other.color;
  }
  if (below != nullptr && below->color) element.color = below->color;
  insert(document, element, placeBeside(document, base, toGlm(boxAround(scene, element, {}).max)));
}

void addAt(Document& document, Shape shape, const Hit& hit, bool carve) {
  const Scene& scene = document.content.scene;
  const Element& host = scene.elements[hit.element];
  const double size = std::max((carve ? 0.3 : 0.19) * sizeOf(boxAround(scene, host, {})),
                               0.03 * radiusOf(document.subject()));
  Element element = elementFor(scene, shape, size, carve ? -kDetailStrength : kDetailStrength);
  element.color = host.color;
  element.motion = host.motion;  // So that it stays on the spot as its host moves.
  element.motion.amplitude = toVec3(hit.image * toGlm(host.motion.amplitude) + 0.0);
  const glm::dvec3 moved = hit.image * (centreAt(host, document.time) - toGlm(host.position));
  glm::dvec3 position = hit.point - moved + hit.normal * size * (carve ? 0.15 : 0.45);
  // A nose or a mouth is meant for the middle, which a click never quite hits.
  const double middle = hit.image.x * host.position[0];
  if (std::abs(position.x - middle) < 0.5 * size) position.x = middle;
  setRotation(element, lieOnSurface(shape, hit.normal, document.camera.axes(), carve));
  insert(document, element, position);
}

void duplicateSelection(Document& document) {
  const Element* original = document.selection();
  if (original == nullptr) return;
  const glm::dvec3 right = document.camera.heading()[0];
  const double reach = glm::dot(right, furthestPoint(document.content.scene, *original, right));
  insert(document, *original, toGlm(original->position) + right * 1.5 * reach);
}

void deleteSelection(Document& document) {
  if (document.selection() == nullptr) return;
  std::vector<Element>& elements = document.content.scene.elements;
  elements.erase(elements.begin() + document.selected);
  document.selected = -1;
}

Box selectionBox(Document& document) {
  const Element* element = document.selection();
  if (element == nullptr) return document.subject();
  return boxAround(document.content.scene, *element, centreAt(*element, document.time));
}

}  // namespace metamarch::viewer
