#include "app/viewer/panels/handles.hpp"

#include <algorithm>

#include "app/ui/test_report.hpp"
#include "app/viewer/model/arranging.hpp"
#include "app/viewer/model/grips.hpp"
#include "app/viewer/model/placing.hpp"
#include "app/viewer/model/shapes.hpp"
#include "app/viewer/panels/overlay.hpp"

namespace metamarch::viewer {
namespace {

using ui::px;

constexpr double kSmallestShare = 0.02;  ///< Of a size at the start of a drag.
constexpr float kDotLift =
    9;  ///< Pixels beyond its place, which keeps a cone's two at its tip apart.

bool isAllSelected(const Document& document) {
  const std::vector<Path> roots = document.selection.roots();
  return roots.size() > 1 && roots.size() == document.content.scene.elements.size() &&
         std::ranges::all_of(roots, [](const Path& path) { return path.size() == 1; });
}

glm::dvec3 pivotOf(const Document& document) {
  if (isAllSelected(document)) return centreOf(document.subject());
  if (document.selection.size() > 1) return centreOf(document.selectionBox());
  return anchorOf(document.content.scene, document.selection.active(), document.now());
}

/// The selected elements as a drag finds them. Mirror planes and axes of repeating belong to the
/// list, so a whole scene that uses any is first grouped, to keep it in one piece.
std::vector<std::pair<Path, Element>> takeHold(Document& document) {
  const auto has_copies = [](const Element& element) { return copiesOf(element) > 1; };
  if (isAllSelected(document) && std::ranges::any_of(document.content.scene.elements, has_copies))
    groupSelection(document);
  std::vector<std::pair<Path, Element>> held;
  for (const Path& path : document.selection.roots())
    held.emplace_back(path, *find(document.content.scene, path));
  return held;
}

Drag dragWhole(const Gizmo& gizmo, int handle, glm::dvec2 from,
               const glm::dmat3& to_original = glm::dmat3(1)) {
  return [=, held = std::vector<std::pair<Path, Element>>()](Document& edited, glm::dvec2 mouse,
                                                             double grid) mutable {
    if (held.empty()) held = takeHold(edited);
    const Gizmo::Change change = gizmo.dragged(handle, from, mouse, grid, to_original);
    Scene& scene = edited.content.scene;
    // Beside one that has no keys, and so moves for all time, those with keys must too.
    const bool always =
        std::ranges::any_of(held, [](const auto& one) { return one.second.keys.empty(); });
    for (const auto& [path, original] : held) {
      const glm::dmat4 parent = worldFrame(scene, parentOf(path), edited.now());
      const glm::dmat4 map = glm::inverse(parent) * change.map * parent;
      Element& element = *find(scene, path) = original;
      if (always && !element.keys.empty()) {
        element = mapped(original, map);
      } else {
        transformPose(element, edited.now(), map);
      }
    }
    return change.words;
  };
}

Drag dragSize(const Element& shape, const Grip& grip, const glm::dmat4& frame,
              const Projection& projection, glm::dvec2 from) {
  const glm::dvec3 at = transformed(frame, grip.at);
  const glm::dvec3 way = glm::dmat3(frame) * grip.way;
  return [=](Document& edited, glm::dvec2 mouse, double grid) {
    const double pace = glm::length(way);
    const Ray line{at, way / pace};
    double size = grip.size + (projection.along(line, mouse) - projection.along(line, from)) / pace;
    const bool snaps = grid > 0 && grip.label != std::string_view("Scale");
    const double step = grid / glm::length(glm::dvec3(frame[0]));
    size = snaps ? snapped(size, step) : tidy(size, projection.pixelSize(at) / pace);
    size = std::max(size, grip.may_be_zero ? 0
                          : snaps          ? step
                                           : roundToDigits(kSmallestShare * grip.size, 2));
    if (size == 0 && !grip.may_be_zero) size = grip.size;
    *edited.active() = withSize(shape, grip, size);
    return grip.label + (' ' + showNumber(size, 5));
  };
}

/// The ends of a closed curve stay together.
Drag dragPoint(const Element& curve, int index, const glm::dmat4& frame,
               const Projection& projection, glm::dvec2 from) {
  const Gizmo gizmo(transformed(frame, toGlm(curve.points[index].position)), Tool::kMove,
                    projection);
  const int last = std::ssize(curve.points) - 1;
  const bool joined =
      (index == 0 || index == last) && curve.points[0].position == curve.points[last].position;
  return [=, start = toGlm(curve.points[index].position)](Document& edited, glm::dvec2 mouse,
                                                          double grid) {
    const Gizmo::Change change = gizmo.dragged(Gizmo::kFreeHandle, from, mouse, grid);
    const glm::dvec3 moved = glm::inverse(glm::dmat3(frame)) * glm::dvec3(change.map[3]);
    std::vector<CurvePoint>& points = edited.active()->points;
    points[index].position = toVec3(tidy(start + moved, glm::length(moved) * 1e-4));
    if (joined) points[last - index].position = points[index].position;
    return change.words;
  };
}

}  // namespace

Handles::Handles(const Document& document, Tool tool, const Projection& projection)
    : projection_(projection) {
  if (document.selection.empty()) return;
  gizmo_.emplace(pivotOf(document), tool, projection);
  if (document.selection.size() > 1) return;
  const Scene& scene = document.content.scene;
  const Element& element = *find(scene, document.selection.active());
  const glm::dmat4 frame = worldFrame(scene, document.selection.active(), document.now());
  if (element.shape == ShapeKind::kCurve && tool != Tool::kRotate)
    addPoints(element, frame, document.selection.point);
  if (tool == Tool::kResize) addSizes(scene, element, frame);
}

void Handles::addSizes(const Scene& scene, const Element& shape, const glm::dmat4& frame) {
  const glm::dvec3 right = glm::normalize(glm::inverse(glm::dmat3(frame)) * projection_.axes()[0]);
  for (const Grip& grip : gripsOf(scene, shape, right)) {
    const glm::dvec3 at = transformed(frame, grip.at);
    const glm::dvec3 way = glm::normalize(glm::dmat3(frame) * grip.way);
    // One that moves towards the camera would turn the smallest drag into a leap.
    if (std::abs(glm::dot(way, projection_.sightTo(at))) > 0.97) continue;
    const auto pixel = projection_.toScreen(at + way * (px(kDotLift) * projection_.pixelSize(at)));
    if (!pixel) continue;
    dots_.push_back({grip.name == "Round" ? Dot::Kind::kRounding : Dot::Kind::kSize, grip.name,
                     *pixel,
                     [grip, frame, projection = projection_](Document& document, glm::dvec2 mouse) {
                       return dragSize(*document.active(), grip, frame, projection, mouse);
                     }});
  }
}

void Handles::addPoints(const Element& curve, const glm::dmat4& frame, int chosen) {
  const int count = curve.points.size();
  const auto add = [&](Dot::Kind kind, const char* name, int index, const CurvePoint& point) {
    const auto pixel = projection_.toScreen(transformed(frame, toGlm(point.position)));
    if (!pixel || (kind == Dot::Kind::kNewPoint && dotAt(*pixel) != nullptr)) return;
    dots_.push_back({kind, name + std::to_string(index), *pixel,
                     [=, projection = projection_](Document& document, glm::dvec2 mouse) {
                       std::vector<CurvePoint>& points = document.active()->points;
                       if (kind == Dot::Kind::kNewPoint)
                         points.insert(points.begin() + index, point);
                       document.selection.point = index;
                       return dragPoint(*document.active(), index, frame, projection, mouse);
                     }});
  };
  for (int i = 0; i < count; ++i)
    add(i == chosen ? Dot::Kind::kChosenPoint : Dot::Kind::kPoint, "Point ", i, curve.points[i]);
  // New points are offered on each side of the chosen one, and past the end.
  const bool closed = curve.points[0].position == curve.points.back().position;
  for (const int i : {chosen, chosen + 1, count}) {
    if (i > 0 && i < count + !closed && count < kMaxCurvePoints)
      add(Dot::Kind::kNewPoint, "New point ", i, pointToInsert(curve, i));
  }
}

const Handles::Dot* Handles::dotAt(glm::dvec2 mouse) const {
  const auto apart = [&](const Dot& dot) { return glm::distance(dot.pixel, mouse); };
  const auto nearest = std::ranges::min_element(dots_, {}, apart);
  return nearest != dots_.end() && apart(*nearest) <= px(kHandleReach) ? &*nearest : nullptr;
}

void Handles::draw(std::optional<glm::dvec2> mouse) const {
  const Dot* hovered = mouse ? dotAt(*mouse) : nullptr;
  if (gizmo_) gizmo_->draw(mouse && hovered == nullptr ? gizmo_->handleAt(*mouse) : std::nullopt);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (const Dot& dot : dots_) {
    const ImVec2 at = toImGui(glm::round(dot.pixel));
    const auto block = [&](float x, float y, ImU32 tint, float rounding) {
      list.AddRectFilled({at.x - px(x), at.y - px(y)}, {at.x + px(x), at.y + px(y)}, tint,
                         px(rounding));
    };
    const bool lit = &dot == hovered || dot.kind == Dot::Kind::kChosenPoint;
    const ImU32 tint = lit                             ? ui::color::kWarning
                       : dot.kind == Dot::Kind::kPoint ? ui::color::kAccent
                                                       : ui::color::kText;
    if (dot.kind == Dot::Kind::kSize) {
      block(6, 6, ui::rgb(0, 150), 3);
      block(4.5F, 4.5F, tint, 2);
    } else if (dot.kind == Dot::Kind::kNewPoint) {
      list.AddCircleFilled(at, px(7), ui::rgb(0, 150));
      block(4, 1, tint, 0);
      block(1, 4, tint, 0);
    } else {
      list.AddCircleFilled(at, px(7), ui::rgb(0, 150));
      list.AddCircleFilled(at, px(5), tint);
      if (dot.kind == Dot::Kind::kRounding) list.AddCircleFilled(at, px(3), ui::rgb(0, 200));
    }
    ui::reportArea("handle/" + dot.name, at, at);
  }
}

Drag Handles::grab(Document& document, glm::dvec2 mouse) const {
  if (const Dot* dot = dotAt(mouse)) return dot->grab(document, mouse);
  if (!gizmo_) return {};
  const std::optional<int> handle = gizmo_->handleAt(mouse);
  return handle ? dragWhole(*gizmo_, *handle, mouse) : Drag();
}

Drag Handles::grabBody(const Document& document, glm::dvec2 mouse, const Hit& hit) const {
  const Path held = document.selection.covering(hit.path);
  if (!gizmo_ || held.empty()) return {};
  const glm::dmat3 original(worldFrame(document.content.scene, parentOf(held), document.now()));
  return dragWhole(*gizmo_, Gizmo::kFreeHandle, mouse,
                   original * glm::inverse(glm::dmat3(hit.parents[held.size() - 1])));
}

}  // namespace metamarch::viewer
