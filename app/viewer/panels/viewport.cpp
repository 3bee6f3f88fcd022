#include "app/viewer/panels/viewport.hpp"

#include <algorithm>

#include "app/ui/compat.hpp"
#include "app/ui/test_report.hpp"
#include "app/ui/widgets.hpp"
#include "app/viewer/model/adding.hpp"
#include "app/viewer/panels/outlines.hpp"
#include "app/viewer/panels/overlay.hpp"

namespace metamarch::viewer {
namespace {

using ui::px;

constexpr double kOrbitDegrees = 0.4;  ///< For each pixel, at a display scale of 100%.
constexpr double kZoomStep = 0.88;     ///< For each notch of the wheel.
constexpr const char* kContextMenu = "add here";

std::optional<Hit> hitUnderMouse(Studio& studio, const Projection& projection) {
  std::optional<Hit> hit;
  studio.attempt([&] { hit = pick(studio.document, projection.rayThrough(mousePixel())); });
  return hit;
}

/// A scene that is playing is there to be watched, so it is kept clear.
bool cuttersShown(const Studio& studio) {
  return studio.show_cutters && !(studio.playing && studio.document.moves());
}

Path badgeUnderMouse(const Studio& studio, const Projection& projection) {
  return cuttersShown(studio) ? cutterAt(studio.document, projection, mousePixel()) : Path();
}

/// A cutter's badge comes before the surface.
void selectUnderMouse(Studio& studio, const Projection& projection) {
  Selection& selection = studio.document.selection;
  Path path = badgeUnderMouse(studio, projection);
  const std::optional<Hit> hit = path.empty() ? hitUnderMouse(studio, projection) : std::nullopt;
  if (!ImGui::GetIO().KeyCtrl && !ImGui::GetIO().KeyShift) {
    if (hit) path = clickTarget(selection, hit->path);
    selection = path.empty() ? Selection() : Selection(path);
  } else if (hit) {
    const Path held = selection.covering(hit->path);
    selection.toggle(held.empty() ? clickTarget(selection, hit->path) : held);
  } else if (!path.empty()) {
    selection.toggle(path);
  }
}

/// Adds each element of the scene's own list that has the middle of a shape within the box.
void selectInBox(Document& document, const Projection& projection, glm::dvec2 from, glm::dvec2 to) {
  const Scene& scene = document.content.scene;
  forEachShape(scene, {}, document.now(), [&](const PlacedShape& shape) {
    const auto pixel =
        projection.toScreen(centreOf(boxOf(scene, shape.element, shape.frame, document.now())));
    if (pixel && glm::clamp(*pixel, glm::min(from, to), glm::max(from, to)) == *pixel)
      document.selection.add({shape.path[0]});
    return true;
  });
}

void zoom(Document& document, float notches) {
  const double size = radiusOf(document.subject());
  const double distance = document.camera.distance;
  document.camera.distance =
      std::clamp(distance * std::pow(kZoomStep, notches), std::min(distance, size / 200),
                 std::max(distance, size * 100));
}

}  // namespace

void Viewport::draw(Studio& studio, const Readings& readings) {
  Document& document = studio.document;
  const ImVec2 corner = ImGui::GetWindowPos();
  const ImVec2 size = ImGui::GetWindowSize();
  const auto project = [&] { return Projection(document.camera, toGlm(corner), toGlm(size)); };

  ImGui::SetCursorPos({0, 0});
  ImGui::InvisibleButton("view", size,
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  ui::reportArea("view", corner, {corner.x + size.x, corner.y + size.y});
  const bool hovered = ImGui::IsItemHovered();
  const bool held = ImGui::IsItemActive();
  if (ImGui::IsItemActivated()) press(studio, project());
  if (ImGui::IsItemDeactivated()) release(studio, project());
  if (hovered && ImGui::GetIO().MouseWheel != 0) zoom(document, ImGui::GetIO().MouseWheel);
  dragged_ |= held && glm::distance(mousePixel(), pressed_at_) > px(3);

  if (held && drag_ && ui::escapePressed()) {
    document.abandonEdit();
    drag_ = [](Document&, glm::dvec2, double) { return std::string(); };
  }
  std::string amount;
  if (held && dragged_ && drag_ && drag_document_ == studio.documents_opened) {
    const bool snap = studio.snap != ImGui::GetIO().KeyCtrl;
    amount = drag_(document, mousePixel(), snap ? gridOnShow(studio).step : 0);
  } else if (held && dragged_) {
    steer(studio, project());
  }

  const Projection projection = project();
  drawLimits(document, projection);
  if (cuttersShown(studio)) drawCutters(document, projection);
  drawSelection(document, projection);
  Handles(document, studio.tool, projection)
      .draw(hovered && !held ? std::optional(mousePixel()) : std::nullopt);
  if (!amount.empty())
    drawPill(amount, toImGui(mousePixel() + glm::dvec2(px(16), px(16))), {0, 0},
             ui::color::kWarning);
  drawViewControls(studio, readings);
  drawContextMenu(studio);
}

void Viewport::press(Studio& studio, const Projection& projection) {
  for (ImGuiMouseButton button :
       {ImGuiMouseButton_Middle, ImGuiMouseButton_Right, ImGuiMouseButton_Left}) {
    if (ImGui::IsMouseClicked(button)) button_ = button;
  }
  Document& document = studio.document;
  pressed_at_ = mousePixel();
  dragged_ = boxing_ = on_handle_ = false;
  drag_document_ = studio.documents_opened;
  if (button_ != ImGuiMouseButton_Left || ImGui::GetIO().KeyShift || !document.isScene()) return;
  const Handles handles(document, studio.tool, projection);
  drag_ = handles.grab(document, pressed_at_);
  // A click on a curve's point chooses it, and must not go on to what lies under it.
  on_handle_ =
      drag_ && document.selection.size() == 1 && document.active()->shape == ShapeKind::kCurve;
  if (!drag_ && studio.tool == Tool::kMove && !document.selection.empty() &&
      badgeUnderMouse(studio, projection).empty()) {
    const std::optional<Hit> hit = hitUnderMouse(studio, projection);
    if (hit) drag_ = handles.grabBody(document, pressed_at_, *hit);
  }
  boxing_ = !drag_ && ImGui::GetIO().KeyCtrl;
  if (drag_ || boxing_) studio.playing = false;
}

void Viewport::steer(Studio& studio, const Projection& projection) const {
  const ImGuiIO& io = ImGui::GetIO();
  Camera& camera = studio.document.camera;
  if (boxing_) {
    const ImVec2 min = toImGui(glm::min(pressed_at_, mousePixel()));
    const ImVec2 max = toImGui(glm::max(pressed_at_, mousePixel()));
    ImGui::GetWindowDrawList()->AddRectFilled(min, max, ui::rgb(0x6c9bff, 40));
    ImGui::GetWindowDrawList()->AddRect(min, max, ui::color::kAccent);
  } else if (button_ == ImGuiMouseButton_Right || io.KeyShift) {
    const glm::dvec3 target = toGlm(camera.target);
    camera.target =
        toVec3(target + projection.axes() * glm::dvec3(-io.MouseDelta.x, io.MouseDelta.y, 0) *
                            projection.pixelSize(target));
  } else {
    const double per_pixel = kOrbitDegrees * 100 / px(100);
    if (std::exchange(studio.orthographic_until_orbit, false)) camera.orthographic = false;
    camera.orbit(-io.MouseDelta.x * per_pixel, io.MouseDelta.y * per_pixel);
  }
}

void Viewport::release(Studio& studio, const Projection& projection) {
  drag_ = {};
  if (dragged_ && boxing_) selectInBox(studio.document, projection, pressed_at_, mousePixel());
  if (dragged_ || on_handle_ || !studio.document.isScene()) return;
  if (button_ == ImGuiMouseButton_Left) {
    selectUnderMouse(studio, projection);
    if (!studio.document.selection.empty()) studio.playing = false;
  } else if (button_ == ImGuiMouseButton_Right) {
    menu_hit_ = hitUnderMouse(studio, projection);
    if (!menu_hit_) return;
    studio.playing = false;
    ImGui::OpenPopup(kContextMenu);
  }
}

void Viewport::drawContextMenu(Studio& studio) const {
  if (!ImGui::BeginPopup(kContextMenu)) return;
  struct Column {
    Operation op;
    const char* title;
    ImU32 tint;
  };
  const SceneKind kind = studio.document.content.scene.kind;
  for (const Column& column : {Column{Operation::kAdd, "Add here", ui::color::kAccent},
                               Column{Operation::kSubtract, "Carve here", ui::color::kError},
                               Column{Operation::kPaint, "Paint here", ui::color::kWarning}}) {
    if (column.op == Operation::kPaint && kind != SceneKind::kSolids) continue;
    if (column.op != Operation::kAdd) ImGui::SameLine(0, px(10));
    ImGui::PushID(column.title);
    ImGui::BeginGroup();
    ui::text(column.title, column.tint, ui::Font::kStrong);
    for (const Shape shape : shapesFor(kind)) {
      if (ImGui::Selectable(nameOf(shape), false, 0, {px(84), 0}) && menu_hit_) {
        studio.later([shape, op = column.op, hit = *menu_hit_](Studio& s) {
          addAt(s.document, shape, hit, op);
        });
      }
      ui::reportWidget(column.title + std::string("/") + nameOf(shape));
    }
    ImGui::EndGroup();
    ImGui::PopID();
  }
  ImGui::EndPopup();
}

}  // namespace metamarch::viewer
