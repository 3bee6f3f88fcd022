#include "app/viewer/model/arranging.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <iterator>
#include <utility>

#include "app/viewer/model/placing.hpp"
#include "app/viewer/model/shapes.hpp"
#include "io/units.hpp"

namespace metamarch::viewer {
namespace {

[[noreturn]] void refuse(const std::string& cause) {
  throw Error(Error::Kind::kInvalidInput, cause);
}

void append(std::vector<Element>& list, std::vector<Element> more) {
  std::ranges::move(more, std::back_inserter(list));
}

/// The selected elements, for a list whose frame is `frame`.
std::vector<Element> selectionIn(const Document& document, const glm::dmat4& frame) {
  const Scene& scene = document.content.scene;
  std::vector<Element> elements;
  for (const Path& path : document.selection.roots()) {
    const glm::dmat4 own = worldFrame(scene, parentOf(path), document.now());
    elements.push_back(own == frame ? *find(scene, path)
                                    : carried(*find(scene, path), glm::inverse(frame) * own));
  }
  return elements;
}

/// What a path becomes when the elements at `gone`, which are in order, are taken out.
Path afterRemoving(const Path& path, const std::vector<Path>& gone) {
  Path result = path;
  for (const Path& other : gone) {
    const std::size_t level = other.size() - 1;
    if (level < path.size() && std::equal(other.begin(), other.end() - 1, path.begin()))
      result[level] -= other[level] < path[level];
  }
  return result;
}

void removeSelected(std::vector<Element>& list, const Path& parent, const Selection& selection) {
  std::vector<Element> kept;
  for (int i = 0; i < std::ssize(list); ++i) {
    const Path path = childOf(parent, i);
    if (selection.contains(path)) continue;
    if (selection.reaches(path)) removeSelected(list[i].elements, path, selection);
    kept.push_back(std::move(list[i]));
  }
  list = std::move(kept);
}

/// Takes the selection out, and puts `elements` where `place` was.
void replaceSelection(Document& document, const Path& place, std::vector<Element> elements) {
  const Path now = afterRemoving(place, document.selection.roots());
  deleteSelection(document);
  insertAt(document, now, std::move(elements));
}

/// The middle of the members, but on the mirror planes and the axis that any of them uses.
glm::dvec3 pivotFor(const Document& document, const std::vector<Element>& members) {
  const Box box = boxOf(document.content.scene, {.shape = ShapeKind::kGroup, .elements = members},
                        glm::dmat4(1), document.now());
  glm::dvec3 pivot = tidy(centreOf(box), radiusOf(box) / 20);
  for (const Element& member : members) {
    for (int axis = 0; axis < 3; ++axis) {
      if (member.mirror[axis] || (member.repeat.turn != 0 && axis != 1)) pivot[axis] = 0;
    }
  }
  return pivot;
}

/// The softest blend among the members that add.
double blendOf(const std::vector<Element>& members) {
  double blend = 0;
  for (const Element& member : members) {
    if (member.op == Operation::kAdd) blend = std::max(blend, member.blend);
  }
  return blend;
}

/// A group joins the rest as softly as its members did, and cutters that are grouped go on cutting.
void takeOverJoint(Element& group) {
  std::vector<Element>& members = group.elements;
  const Operation op = members[0].op;
  if (std::ranges::count(members, op, &Element::op) == std::ssize(members)) {
    group.op = op;
    // To intersect with each is to intersect with what they have in common.
    for (Element& member :
         std::span(members).first(op == Operation::kIntersect ? 1 : members.size()))
      member.op = Operation::kAdd;
  }
  group.blend = blendOf(members);
}

/// The members of a group, for its parent's list.
std::vector<Element> membersAlone(const Element& group, const Path& path) {
  const std::string name = nameOf(group, path);
  const char* lost = !group.keys.empty()        ? "keyframes"
                     : group.motion != Motion{} ? "motion"
                     : group.shell > 0          ? "shell"
                                                : nullptr;
  if (lost != nullptr)
    refuse("Ungrouping “" + name + "” would lose its " + lost + ". Remove that first.");
  std::vector<Element> members = group.elements;
  if (!members.empty() && group.blend != blendOf(members))
    members[0].blend = group.blend / group.scale[0];
  for (Element& member : members) {
    const bool narrows = member.op == Operation::kIntersect;
    if (group.op == Operation::kAdd && narrows && path.back() > 0)
      refuse("“" + name +
             "” has a member that intersects, which on its own would cut away all that is above it "
             "in the list.");
    if (group.op != Operation::kAdd) {
      const bool may_narrow = group.op == Operation::kIntersect && &member != members.data();
      if (member.op != (may_narrow ? Operation::kIntersect : Operation::kAdd))
        refuse("The members of “" + name + "” have that effect only together. Make it Add first.");
      member.op = group.op;
    }
    if (!member.color && (member.op == Operation::kAdd || member.op == Operation::kPaint))
      member.color = group.color;
    member.hidden |= group.hidden;
  }

  Element shown = group;
  shown.hidden = false;
  std::vector<Element> result;
  forEachCopy(shown, [&](const Similarity& copy) {
    for (const Element& member : members)
      append(result, carriedLoose(member, toGlm(copy) * ownFrame(group, 0)));
  });
  return result;
}

/// The colour that the solid at `path` would take if it had none.
std::optional<Color> colorAbove(Scene& scene, const Path& path) {
  const std::vector<Element>& list = membersOf(scene, parentOf(path));
  for (int i = path.back() - 1; i >= 0; --i) {
    if (list[i].op == Operation::kAdd && list[i].color) return list[i].color;
  }
  return std::nullopt;
}

void scaleStrengths(std::vector<Element>& elements, double factor) {
  for (Element& element : elements) {
    if (element.shape == ShapeKind::kMetaball) element.strength *= factor;
    scaleStrengths(element.elements, factor);
  }
}

}  // namespace

void selectAll(Document& document) {
  document.selection = {};
  for (int i = 0; i < std::ssize(document.content.scene.elements); ++i) document.selection.add({i});
}

void insertAt(Document& document, const Path& place, std::vector<Element> elements) {
  const Path parent = parentOf(place);
  const int count = elements.size();
  std::vector<Element>& list = membersOf(document.content.scene, parent);
  list.insert(list.begin() + place.back(), std::move_iterator(elements.begin()),
              std::move_iterator(elements.end()));
  std::set<Path> folded;
  for (Path path : document.folded) {
    if (path.size() >= place.size() && isWithin(path, parent) &&
        path[parent.size()] >= place.back())
      path[parent.size()] += count;
    folded.insert(std::move(path));
  }
  document.folded = std::move(folded);
  document.selection = {};
  for (int i = 0; i < count; ++i) document.selection.add(childOf(parent, place.back() + i));
}

void moveSelection(Document& document, const Path& place) {
  const Path parent = parentOf(place);
  if (!document.selection.covering(parent).empty()) return;  // A group cannot go into itself.
  replaceSelection(
      document, place,
      selectionIn(document, worldFrame(document.content.scene, parent, document.now())));
}

void duplicateSelection(Document& document) {
  const Path last = document.selection.roots().back();
  const glm::dmat4 frame = worldFrame(document.content.scene, parentOf(last), document.now());
  const Box box = document.selectionBox();
  const glm::dvec3 right = document.camera.squareHeading()[0];
  const double width = std::abs(glm::dot(right, toGlm(box.max) - toGlm(box.min)));
  const glm::dvec3 aside = glm::inverse(glm::dmat3(frame)) * right * 0.75 * width;
  std::vector<Element> copies = selectionIn(document, frame);
  for (Element& copy : copies) shift(copy, tidy(aside, glm::length(aside) / 10));
  insertAt(document, childOf(parentOf(last), last.back() + 1), std::move(copies));
}

void deleteSelection(Document& document) {
  const std::vector<Path> gone = document.selection.roots();
  std::set<Path> folded;
  for (const Path& path : document.folded) {
    if (document.selection.covering(path).empty()) folded.insert(afterRemoving(path, gone));
  }
  document.folded = std::move(folded);
  removeSelected(document.content.scene.elements, {}, document.selection);
  document.selection = {};
}

void groupSelection(Document& document) {
  const std::vector<Path> roots = document.selection.roots();
  // It goes in the innermost list that holds them all, where the first of them was.
  std::size_t level = 0;
  while (level + 1 < roots[0].size() && level + 1 < roots.back().size() &&
         roots[0][level] == roots.back()[level])
    ++level;
  Path place(roots[0].begin(), roots[0].begin() + level + 1);
  const std::vector<Element> members =
      selectionIn(document, worldFrame(document.content.scene, parentOf(place), document.now()));
  const glm::dvec3 pivot = pivotFor(document, members);
  Element group{.position = toVec3(pivot), .shape = ShapeKind::kGroup};
  for (const Element& member : members)
    group.elements.push_back(carried(member, glm::translate(glm::dmat4(1), -pivot)));
  takeOverJoint(group);
  if (group.op != Operation::kAdd) place.back() = roots.back()[level] + 1;
  replaceSelection(document, place, {std::move(group)});
}

bool ungroupSelection(Document& document) {
  bool spills = false;
  const Scene& scene = document.content.scene;
  std::vector<std::pair<Path, std::vector<Element>>> groups;
  for (const Path& path : document.selection.roots()) {
    const Element& group = *find(scene, path);
    if (group.shape != ShapeKind::kGroup) continue;
    groups.emplace_back(path, membersAlone(group, path));
    spills |= path.back() > 0 &&
              std::ranges::count(group.elements, Operation::kAdd, &Element::op) <
                  std::ssize(group.elements) &&
              group.op == Operation::kAdd;
  }
  // From the last, so that the paths of the others hold. The first one's members stay selected.
  for (auto group = groups.rbegin(); group != groups.rend(); ++group) {
    document.selection = Selection(group->first);
    replaceSelection(document, group->first, std::move(group->second));
  }
  return spills;
}

void setEffectOfSelection(Document& document, Operation op) {
  Scene& scene = document.content.scene;
  for (const Path& path : document.selection.roots()) {
    Element& element = *find(scene, path);
    if (scene.kind == SceneKind::kMetaballs) {
      if (element.shape != ShapeKind::kGroup) setEffect(element, op);
      continue;
    }
    if (std::exchange(element.op, op) == op || op == Operation::kAdd) continue;
    // The colour of the body would not show as paint, and would stay on the faces that it cuts when
    // the body gets another. One of its own is kept.
    if (element.color && element.color != colorAbove(scene, path)) continue;
    element.color = op == Operation::kPaint ? std::optional(kFirstPaint) : std::nullopt;
  }
}

std::string copySelection(const Document& document) {
  const Scene& scene = document.content.scene;
  return formatScene({.falloff = scene.falloff,
                      .threshold = scene.threshold,
                      .elements = selectionIn(document, glm::dmat4(1)),
                      .kind = scene.kind,
                      .units = scene.units});
}

void paste(Document& document, const std::string& text) {
  const Scene& scene = document.content.scene;
  if (text.find('{') == std::string::npos)
    refuse("The clipboard holds no elements. Copy some first.");
  Scene given;
  try {
    given = parseScene(text);
  } catch (const Error& error) {
    refuse(std::string("The clipboard does not hold elements of a scene (") + error.what() + ").");
  }
  if (given.kind != scene.kind) {
    refuse(given.kind == SceneKind::kSolids ? "Solids cannot be pasted into a scene of metaballs."
                                            : "Metaballs cannot be pasted into a scene of solids.");
  }
  // A metaball's size follows its strength over the threshold.
  if (given.threshold > 0 && scene.threshold > 0)
    scaleStrengths(given.elements, scene.threshold / given.threshold);
  const std::optional<double> from = millimetresIn(given.units);
  const std::optional<double> to = millimetresIn(scene.units);
  const glm::dmat4 map(glm::dmat3(from && to ? *from / *to : 1));
  std::vector<Element> elements;
  for (const Element& element : given.elements) elements.push_back(carried(element, map));
  insertAt(document, {static_cast<int>(scene.elements.size())}, std::move(elements));
}

}  // namespace metamarch::viewer
