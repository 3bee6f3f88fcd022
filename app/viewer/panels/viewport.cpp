#include "app/viewer/panels/viewport.hpp"

#include <algorithm>

#include "app/ui/compat.hpp"
#include "app/ui/icons.hpp"
#include "app/ui/test_report.hpp"
#include "app/ui/widgets.hpp"
#include "app/viewer/model/editing.hpp"
#include "app/viewer/panels/actions.hpp"
#include "app/viewer/panels/outlines.hpp"

namespace metamarch::viewer {
namespace {

using ui::px;

constexpr double kOrbitDegrees = 0.4;  ///< For each pixel, at a display scale of 100%.
constexpr double kZoomStep = 0.88;     ///< For each notch of the wheel.
constexpr const char* kContextMenu = "add here";

glm::dvec2 toGlm(ImVec2 pixel) {
  return {pixel.x, pixel.y};
}

glm::dvec2 mouse() {
  return toGlm(ImGui::GetIO().MousePos);
}

std::optional<Hit> hitUnderMouse(Studio& studio, const Projection& projection) {
  const Document& document = studio.document;
  std::optional<Hit> hit;
  studio.attempt([&] {
    hit = pick(document.content.scene, document.time, document.subject(),
               projection.rayThrough(mouse()));
  });
  return hit;
}

/// A scene that is playing is there to be watched, so it is kept clear.
bool carversShown(const Studio& studio) {
  return studio.show_carvers && studio.document.isEditable() &&
         !(studio.playing && studio.document.moves());
}

/// A carver's badge comes before the surface that was hit.
int elementUnderMouse(const Studio& studio, const Projection& projection,
                      const std::optional<Hit>& hit) {
  const std::optional<int> carver = carverAt(studio.document, projection, mouse());
  if (carver && carversShown(studio)) return *carver;
  return hit ? hit->element : -1;
}

std::optional<Gizmo> gizmoFor(Studio& studio, const Projection& projection) {
  const Element* element = studio.document.selection();
  if (element == nullptr) return std::nullopt;
  return Gizmo(studio.document.content.scene, *element, studio.document.time, studio.tool,
               projection);
}

void zoom(Document& document, float notches) {
  const double size = radiusOf(document.subject());
  const double distance = document.camera.distance;
  document.camera.distance =
      std::clamp(distance * std::pow(kZoomStep, notches), std::min(distance, size / 200),
                 std::max(distance, size * 100));
}

void drawToolbar(Studio& studio) {
  const bool scene = studio.document.isEditable();
  const float button = ImGui::GetFrameHeight();
  const float gap = px(3);
  ImGui::SetCursorPos({px(10), px(10)});
  ImGui::PushStyleColor(ImGuiCol_ChildBg, ui::rgb(0x121318, 215));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(gap, gap));
  ui::beginPaddedChild("toolbar",
                       {(scene ? 7 : 3) * (button + px(2) + gap) + gap, button + 2 * gap},
                       ImGuiWindowFlags_NoScrollbar);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  const auto add = [&](const char* label, const char* icon, bool on = false) {
    actionButton(studio, label, icon, on);
    ImGui::SameLine(0, gap);
  };
  if (scene) {
    add("Move", ui::icon::kMove, studio.tool == Tool::kMove);
    add("Rotate", ui::icon::kRotate, studio.tool == Tool::kRotate);
    add("Resize", ui::icon::kResize, studio.tool == Tool::kResize);
    add("Carvers on or off", ui::icon::kCarve, studio.show_carvers);
  }
  add("Frame the selection", ui::icon::kFrame);
  add("Undo", ui::icon::kUndo);
  add("Redo", ui::icon::kRedo);
  ImGui::EndChild();
}

/// A line of text on a dark pill. The pivot says which of its corners stands at `at`.
void drawPill(std::string_view words, ImVec2 at, ImVec2 pivot, ImU32 tint) {
  const ui::WithFont font(ui::Font::kSmall);
  const ImVec2 padding(px(10), px(5));
  const ImVec2 size(ui::sizeOfText(words).x + 2 * padding.x,
                    ui::sizeOfText(words).y + 2 * padding.y);
  if (size.x > ImGui::GetWindowWidth()) return;
  const ImVec2 corner(std::floor(at.x - pivot.x * size.x), std::floor(at.y - pivot.y * size.y));
  ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + size.x, corner.y + size.y},
                                            ui::rgb(0x121318, 190), size.y / 2);
  ui::drawText({corner.x + padding.x, corner.y + padding.y}, tint, words);
}

const char* hintFor(Studio& studio, const MeshFeed& feed) {
  const Document& document = studio.document;
  if (feed.mesh().info().triangles == 0 && !feed.busy()) {
    const auto shown = [&](const LabelCount& part) {
      return document.content.parts.shows(part.segment);
    };
    if (!document.parts().empty() && std::ranges::none_of(document.parts(), shown))
      return "Every part is hidden. Click an eye in the list to show one.";
    if (document.content.by_labels) return "There is no part here. Try a wider clipping box.";
    if (document.data() == nullptr && !document.isEditable()) return "There is no surface here.";
    return document.data() != nullptr
               ? "There is no surface here. Try another level, or a wider clipping box."
               : "There is no surface yet. Add a shape, or lower the threshold.";
  }
  if (!document.isEditable()) return "Drag to orbit  ·  Right-drag to pan  ·  Wheel to zoom";
  if (studio.document.selection() == nullptr)
    return "Click to select  ·  Drag to orbit  ·  Right-drag to pan  ·  F1 for more";
  if (studio.tool == Tool::kResize) return "Drag the ring to resize, or a square to stretch";
  if (studio.tool == Tool::kRotate) return "Drag a ring to rotate  ·  Hold Ctrl to snap";
  return "Drag it to move  ·  Right-click the surface to add or carve there";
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
  if (ImGui::IsItemActivated()) press(studio, project());
  if (ImGui::IsItemActive()) {
    dragged_ |= glm::distance(mouse(), pressed_at_) > px(3);
    if (dragged_) steer(studio, project());
  }
  if (ImGui::IsItemDeactivated()) release(studio, project());
  if (hovered && ImGui::GetIO().MouseWheel != 0) zoom(document, ImGui::GetIO().MouseWheel);

  const Projection projection = project();
  drawLimits(document, projection);
  if (carversShown(studio)) drawCarvers(document, projection);
  drawSelection(document, projection);
  if (const auto gizmo = gizmoFor(studio, projection)) {
    gizmo->draw(drag_ ? drag_->handle : hovered ? gizmo->handleAt(mouse()) : std::nullopt);
  }
  if (studio.messages.empty()) {
    drawPill(hintFor(studio, readings.feed), {corner.x + size.x / 2, corner.y + size.y - px(10)},
             {0.5F, 1}, ui::rgb(0xc3c8d6));
  }
  const std::optional<double> progress = readings.feed.progress();
  if (progress ||
      (readings.feed.busy() && readings.feed.status().options.samples != document.samples)) {
    const std::string words =
        progress ? "Meshing… " + std::to_string(std::lround(100 * *progress)) + "%" : "Meshing…";
    drawPill(words.c_str(), {corner.x + size.x - px(10), corner.y + px(13)}, {1, 0},
             ui::color::kWarning);
  }
  drawToolbar(studio);
  drawContextMenu(studio);
}

void Viewport::press(Studio& studio, const Projection& projection) {
  for (ImGuiMouseButton button :
       {ImGuiMouseButton_Middle, ImGuiMouseButton_Right, ImGuiMouseButton_Left}) {
    if (ImGui::IsMouseClicked(button)) button_ = button;
  }
  pressed_at_ = mouse();
  dragged_ = false;
  const std::optional<Gizmo> gizmo = gizmoFor(studio, projection);
  if (!gizmo || button_ != ImGuiMouseButton_Left || ImGui::GetIO().KeyShift) return;
  std::optional<int> handle = gizmo->handleAt(mouse());
  glm::dvec3 image(1);
  if (!handle && studio.tool == Tool::kMove) {
    const std::optional<Hit> hit = hitUnderMouse(studio, projection);
    if (elementUnderMouse(studio, projection, hit) != studio.document.selected) return;
    handle = Gizmo::kFreeHandle;
    image = hit.value_or(Hit{}).image;
  }
  if (!handle) return;
  drag_.emplace(Drag{*gizmo, *handle, studio.document.selected, image});
  studio.playing = false;
}

void Viewport::steer(Studio& studio, const Projection& projection) const {
  const ImGuiIO& io = ImGui::GetIO();
  Camera& camera = studio.document.camera;
  if (drag_) {
    Element* element = studio.document.selection();
    if (element != nullptr && drag_->element == studio.document.selected) {
      *element =
          drag_->gizmo.dragged(drag_->handle, pressed_at_, mouse(), io.KeyCtrl, drag_->image);
    }
  } else if (button_ == ImGuiMouseButton_Right || io.KeyShift) {
    const glm::dvec3 target = viewer::toGlm(camera.target);
    camera.target =
        toVec3(target + projection.axes() * glm::dvec3(-io.MouseDelta.x, io.MouseDelta.y, 0) *
                            projection.pixelSize(target));
  } else {
    const double per_pixel = kOrbitDegrees * 100 / px(100);
    camera.orbit(-io.MouseDelta.x * per_pixel, io.MouseDelta.y * per_pixel);
  }
}

void Viewport::release(Studio& studio, const Projection& projection) {
  drag_.reset();
  if (dragged_ || !studio.document.isEditable()) return;
  if (button_ == ImGuiMouseButton_Left) {
    studio.document.selected =
        elementUnderMouse(studio, projection, hitUnderMouse(studio, projection));
    if (studio.document.selected >= 0) studio.playing = false;
  } else if (button_ == ImGuiMouseButton_Right) {
    menu_hit_ = hitUnderMouse(studio, projection);
    if (!menu_hit_) return;
    studio.playing = false;
    ImGui::OpenPopup(kContextMenu);
  }
}

void Viewport::drawContextMenu(Studio& studio) const {
  if (!ImGui::BeginPopup(kContextMenu)) return;
  for (bool carve : {false, true}) {
    if (carve) ImGui::SameLine(0, px(10));
    ImGui::PushID(carve);
    ImGui::BeginGroup();
    const std::string title = carve ? "Carve here" : "Add here";
    ui::text(title, carve ? ui::color::kError : ui::color::kAccent, ui::Font::kStrong);
    for (int shape = 0; shape < std::ssize(kShapeNames); ++shape) {
      if (ImGui::Selectable(kShapeNames[shape], false, 0, {px(84), 0}) && menu_hit_) {
        studio.later([shape, carve, hit = *menu_hit_](Studio& s) {
          addAt(s.document, static_cast<Shape>(shape), hit, carve);
        });
      }
      ui::reportWidget(title + "/" + kShapeNames[shape]);
    }
    ImGui::EndGroup();
    ImGui::PopID();
  }
  ImGui::EndPopup();
}

}  // namespace metamarch::viewer
