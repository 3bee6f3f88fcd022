#include "app/viewer/model/tree.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <utility>

namespace metamarch::viewer {
namespace {

void visitList(const std::vector<Element>& elements, Path& path,
               const std::function<bool(const Path&, const Element&)>& visit) {
  path.push_back(0);
  for (const Element& element : elements) {
    if (visit(path, element) && !element.elements.empty()) visitList(element.elements, path, visit);
    ++path.back();
  }
  path.pop_back();
}

struct ShapeWalk {
  const Path& root;
  double time;
  const std::function<bool(const PlacedShape&)>& visit;
  Path path{};
  std::vector<glm::dmat4> parents{};
  bool going = true;

  void walk(const std::vector<Element>& elements, const glm::dmat4& to_world) {
    const bool above_root = path.size() < root.size();
    const int first = above_root ? root[path.size()] : 0;
    const int end = std::min<int>(above_root ? first + 1 : elements.size(), elements.size());
    for (int i = first; i < end && going; ++i) {
      const Element& element = elements[i];
      const glm::dmat4 own = ownFrame(element, time);
      path.push_back(i);
      forEachCopy(element, [&](const Similarity& copy) {
        if (!going) return;
        const glm::dmat4 frame = parents.emplace_back(to_world * toGlm(copy)) * own;
        if (element.shape == ShapeKind::kGroup) {
          walk(element.elements, frame);
        } else {
          going = visit({element, path, parents, frame});
        }
        parents.pop_back();
      });
      path.pop_back();
    }
  }
};

}  // namespace

Path parentOf(Path path) {
  path.pop_back();
  return path;
}

Path childOf(Path path, int index) {
  path.push_back(index);
  return path;
}

bool isWithin(const Path& path, const Path& root) {
  return std::ranges::mismatch(root, path).in1 == root.end();
}

std::string textOf(const Path& path) {
  std::string text;
  for (const int index : path) text.append(text.empty() ? "" : "/").append(std::to_string(index));
  return text;
}

const Element* find(const Scene& scene, const Path& path) {
  const Element* element = nullptr;
  for (const int index : path) {
    const std::vector<Element>& list = element != nullptr ? element->elements : scene.elements;
    if (index < 0 || index >= std::ssize(list)) return nullptr;
    element = &list[index];
  }
  return element;
}

Element* find(Scene& scene, const Path& path) {
  return const_cast<Element*>(find(std::as_const(scene), path));
}

std::vector<Element>& membersOf(Scene& scene, const Path& group) {
  return group.empty() ? scene.elements : find(scene, group)->elements;
}

void forEachElement(const Scene& scene,
                    const std::function<bool(const Path&, const Element&)>& visit) {
  Path path;
  visitList(scene.elements, path, visit);
}

std::size_t countElements(const Scene& scene) {
  std::size_t count = 0;
  forEachElement(scene, [&](const Path&, const Element&) { return ++count > 0; });
  return count;
}

glm::dquat toGlm(const Quaternion& rotation) {
  const auto [x, y, z, w] = rotation;
  return glm::normalize(glm::dquat(w, x, y, z));
}

glm::dmat4 toGlm(const Similarity& map) {
  const glm::dmat3 rows(toGlm(map.turn[0]), toGlm(map.turn[1]), toGlm(map.turn[2]));
  glm::dmat4 matrix(glm::transpose(rows) * map.scale);
  matrix[3] = {toGlm(map.position), 1};
  return matrix;
}

glm::dmat4 ownFrame(const Element& element, double time) {
  const Pose pose = poseAt(element, time);
  return glm::scale(toGlm(Similarity{matrixOf(pose.rotation), 1, pose.position}),
                    toGlm(pose.scale));
}

glm::dmat4 worldFrame(const Scene& scene, const Path& path, double time) {
  glm::dmat4 frame(1);
  const std::vector<Element>* list = &scene.elements;
  for (const int index : path) {
    frame *= ownFrame((*list)[index], time);
    list = &(*list)[index].elements;
  }
  return frame;
}

void forEachShape(const Scene& scene, const Path& root, double time,
                  const std::function<bool(const PlacedShape&)>& visit) {
  ShapeWalk{root, time, visit}.walk(scene.elements, glm::dmat4(1));
}

}  // namespace metamarch::viewer
