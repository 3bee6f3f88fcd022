// A scene as a tree: naming an element in it, and finding where that and its copies are.
#pragma once

#include <functional>
#include <glm/gtc/quaternion.hpp>
#include <span>
#include <vector>

#include "app/viewer/model/maths.hpp"
#include "plan/pose.hpp"

namespace metamarch::viewer {

/// An index for each level: {2, 0} is the first member of the third element. {} is the scene.
using Path = std::vector<int>;

Path parentOf(Path path);
Path childOf(Path path, int index);
/// Whether `path` is `root` or lies within it.
bool isWithin(const Path& path, const Path& root);
/// "2/0"
std::string textOf(const Path& path);

/// Null if there is none.
const Element* find(const Scene& scene, const Path& path);
Element* find(Scene& scene, const Path& path);
/// The list of a group that exists, or of the scene.
std::vector<Element>& membersOf(Scene& scene, const Path& group);

/// In the order of the list. It enters a group if `visit` returns true for it.
void forEachElement(const Scene& scene,
                    const std::function<bool(const Path&, const Element&)>& visit);
std::size_t countElements(const Scene& scene);

glm::dquat toGlm(const Quaternion& rotation);
glm::dmat4 toGlm(const Similarity& map);

/// From the element's frame to its parent's.
glm::dmat4 ownFrame(const Element& element, double time);
/// From the frame of the element at `path` to the world's, leaving repeats and mirror images aside.
glm::dmat4 worldFrame(const Scene& scene, const Path& path, double time);

/// One copy of one shape.
struct PlacedShape {
  const Element& element;
  const Path& path;
  /// For each level of the path, from the parent's frame to the world's, with that level's own
  /// repeat or mirror applied.
  std::span<const glm::dmat4> parents;
  glm::dmat4 frame;  ///< From its own frame to the world's.
};

/// Every visible copy of every shape at or within `root`, until `visit` returns false.
void forEachShape(const Scene& scene, const Path& root, double time,
                  const std::function<bool(const PlacedShape&)>& visit);

}  // namespace metamarch::viewer
