#include "app/viewer/model/shapes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "metamarch/input.hpp"

namespace metamarch::viewer {
namespace {

/// The n-th ball of `classic`. Past those in its file they repeat, each with a motion of its own.
Element classicBall(const Scene& classic, std::size_t n) {
  Element ball = classic.elements[n % classic.elements.size()];
  if (n < classic.elements.size()) return ball;
  std::mt19937 random(n);
  const auto hundredths = [&](int low, int high) {
    return (low + random() % (high - low + 1)) / 100.0;
  };
  for (int axis = 0; axis < 3; ++axis) {
    ball.motion.amplitude[axis] = hundredths(90, 130);
    ball.motion.frequency[axis] = hundredths(5, 20);
    ball.motion.phase[axis] = hundredths(0, 628);
  }
  return ball;
}

}  // namespace

Shape shapeOf(const Element& element) {
  const auto stretched =
      std::ranges::count_if(element.extent, [](double side) { return side > 0; });
  const bool even = element.scale[0] == element.scale[1] && element.scale[1] == element.scale[2];
  return stretched > 0 || even ? static_cast<Shape>(stretched) : Shape::kEllipsoid;
}

std::string nameOf(const Scene& scene, int index) {
  const Element& element = scene.elements[index];
  if (!element.name.empty()) return element.name;
  return std::string(kShapeNames[static_cast<int>(shapeOf(element))]) + ' ' +
         std::to_string(index + 1);
}

Element makeElement(const Scene& scene, Shape shape, double size, double strength) {
  struct Proportions {
    double radius;
    glm::dvec3 extent;
    Vec3 scale;
  };
  static constexpr std::array<Proportions, kShapeNames.size()> kProportions{{
      {1, {0, 0, 0}, {1, 1, 1}},
      {0.5, {1, 0, 0}, {1, 1, 1}},
      {0.25, {0.85, 0, 0.85}, {1, 1, 1}},
      {0.25, {0.6, 0.6, 0.6}, {1, 1, 1}},
      {1, {0, 0, 0}, {1.3, 0.7, 0.9}},
  }};
  const Proportions& proportions = kProportions[static_cast<int>(shape)];
  Element element{.strength = strength, .scale = proportions.scale};
  element.radius = tidy(proportions.radius * size / surfaceRadius(scene, element), size / 100);
  element.extent = toVec3(tidy(proportions.extent * size, size / 100));
  return element;
}

double surfaceRadius(const Scene& scene, const Element& element) {
  const double ratio = scene.threshold > 0 ? std::abs(element.strength) / scene.threshold : 1;
  const double squared = scene.falloff == Falloff::kCubic ? 1 - std::cbrt(1 / ratio) : ratio;
  // An element too weak to have a surface of its own still needs a size to be seen and picked by.
  return element.radius * std::sqrt(std::max(squared, 0.09));
}

glm::dquat rotationOf(const Element& element) {
  const auto [x, y, z, w] = element.rotation;
  return glm::normalize(glm::dquat(w, x, y, z));
}

void setRotation(Element& element, const glm::dquat& rotation) {
  constexpr double kStep = 1e-6;
  element.rotation = {tidy(rotation.x, kStep), tidy(rotation.y, kStep), tidy(rotation.z, kStep),
                      tidy(rotation.w, kStep)};
}

glm::dvec3 centreAt(const Element& element, double time) {
  return toGlm(positionAt(element, time));
}

glm::dvec3 furthestPoint(const Scene& scene, const Element& element, const glm::dvec3& direction) {
  const glm::dquat rotation = rotationOf(element);
  const glm::dvec3 scale = toGlm(element.scale);
  const glm::dvec3 local = glm::normalize(scale * (glm::conjugate(rotation) * direction));
  return rotation * (scale * (glm::sign(local) * toGlm(element.extent) +
                              local * surfaceRadius(scene, element)));
}

Box boxAround(const Scene& scene, const Element& element, const glm::dvec3& centre) {
  glm::dvec3 half;
  for (int axis = 0; axis < 3; ++axis)
    half[axis] = furthestPoint(scene, element, glm::dmat3(1)[axis])[axis];
  return {toVec3(centre - half), toVec3(centre + half)};
}

std::vector<glm::dvec3> mirrorImages(const Element& element) {
  std::vector<glm::dvec3> images{glm::dvec3(1)};
  for (int axis = 0; axis < 3; ++axis) {
    if (!element.mirror[axis]) continue;
    for (glm::dvec3 image : std::vector(images)) {
      image[axis] = -1;
      images.push_back(image);
    }
  }
  return images;
}

void setBallCount(Scene& scene, int count) {
  const Scene classic = builtinScene("classic").value_or(scene);
  const auto share = [count](std::size_t before) {
    return std::sqrt(static_cast<double>(before) / count);
  };
  std::vector<Element>& balls = scene.elements;
  for (Element& ball : balls) ball.radius *= share(balls.size());
  while (std::ssize(balls) < count) {
    balls.push_back(classicBall(classic, balls.size()));
    balls.back().radius *= share(classic.elements.size());
  }
  balls.resize(count);
}

bool isPlainList(const Scene& scene) {
  return scene.kind == SceneKind::kMetaballs &&
         std::ranges::all_of(scene.elements, [](const Element& element) {
           return element.shape == ShapeKind::kMetaball && element.keys.empty();
         });
}

}  // namespace metamarch::viewer
