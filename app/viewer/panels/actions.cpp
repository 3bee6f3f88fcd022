#include "app/viewer/panels/actions.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "app/ui/widgets.hpp"
#include "app/viewer/dialogs/file_flow.hpp"
#include "app/viewer/model/adding.hpp"
#include "app/viewer/model/arranging.hpp"
#include "app/viewer/model/keys.hpp"
#include "app/viewer/panels/panels.hpp"

namespace metamarch::viewer {
namespace {

constexpr ui::KeyPress plain(SDL_Keycode key) {
  return {key, false, false};
}
constexpr ui::KeyPress control(SDL_Keycode key) {
  return {key, true, false};
}
constexpr ui::KeyPress controlShift(SDL_Keycode key) {
  return {key, true, true};
}

bool always(Studio& /*studio*/) {
  return true;
}
bool isScene(Studio& s) {
  return s.document.isScene();
}
bool hasSelection(Studio& s) {
  return !s.document.selection.empty();
}
bool hasGroup(Studio& s) {
  return std::ranges::any_of(s.document.selection.paths(), [&](const Path& path) {
    return find(s.document.content.scene, path)->shape == ShapeKind::kGroup;
  });
}
bool moving(Studio& s) {
  return s.document.moves();
}

void toggle(bool& value) {
  value = !value;
}

/// Gives all the selection the opposite of what the active element has.
void toggleSelected(Studio& studio, bool (*is_on)(const Element&), void (*set)(Element&, bool)) {
  const bool on = !is_on(*studio.document.active());
  studio.document.editSelected([&](Element& element) { set(element, on); });
}

void toggleHidden(Studio& studio) {
  toggleSelected(
      studio, [](const Element& e) { return e.hidden; },
      [](Element& e, bool on) { e.hidden = on; });
}

void toggleMirror(Studio& studio) {
  toggleSelected(
      studio, [](const Element& e) { return e.mirror[0]; },
      [](Element& e, bool on) { e.mirror[0] = on; });
}

void toggleCarving(Studio& studio) {
  setEffectOfSelection(studio.document,
                       cuts(*studio.document.active()) ? Operation::kAdd : Operation::kSubtract);
}

void ungroup(Studio& studio) {
  if (ungroupSelection(studio.document))
    studio.tell(Message::Kind::kNews,
                "Its members now also cut or paint what is above them in the list.");
}

/// The first key in a scene that stood still also makes it loop.
void toggleKey(Studio& studio) {
  Document& document = studio.document;
  const double time = document.now();
  std::optional<double>& loop = document.content.scene.duration;
  if (!loop && !document.moves()) loop = std::max(kUsualLoop, std::ceil(time));
  const bool had = keyAt(*document.active(), time) != nullptr;
  document.editSelected(
      [&](Element& element) { had ? removeKey(element, time) : void(ensureKey(element, time)); });
  studio.playing = false;
}

void copy(Studio& studio) {
  ImGui::SetClipboardText(copySelection(studio.document).c_str());
}

void toggleSection(Studio& studio) {
  Document& document = studio.document;
  const Vec3 facing = toVec3(glm::abs(document.camera.axes()[2]));
  const int axis = std::ranges::max_element(facing) - facing.begin();
  document.section =
      document.section ? std::nullopt : std::optional(sectionAcross(document.subject(), axis));
}

void toggleOrthographic(Studio& studio) {
  toggle(studio.document.camera.orthographic);
  studio.orthographic_until_orbit = false;
}

/// 0 is the side, 1 the top and 2 the front, whichever axis is up.
void lookAlong(Studio& studio, int axis) {
  lookFrom(studio, Camera{.yaw = 0, .z_up = studio.document.camera.z_up}.heading()[axis]);
}

void frameSelection(Studio& studio) {
  Camera& camera = studio.document.camera;
  camera.frame(studio.document.selectionBox(), studio.view_size);
  if (hasSelection(studio)) camera.distance *= 1.6;  // Its neighbours matter too.
}

// clang-format off
constexpr auto kActions = std::to_array<Action>({
    {"File", "New metaballs", control(SDLK_n),
     [](Studio& s) { newScene(s, SceneKind::kMetaballs); }},
    {"File", "New solids", controlShift(SDLK_n),
     [](Studio& s) { newScene(s, SceneKind::kSolids); }},
    {"File", "Open…", control(SDLK_o), chooseAndOpen},
    {"File", "Save", control(SDLK_s), [](Studio& s) { save(s); }, isScene, true},
    {"File", "Save as…", controlShift(SDLK_s), [](Studio& s) { saveAs(s); }, isScene},
    {"File", "Export a mesh…", control(SDLK_e), [](Studio& s) { s.show(exportDialog()); },
     always, true},
    {"File", "Render a picture…", control(SDLK_p),
     [](Studio& s) { s.show(pictureDialog(s.document)); }},
    {"File", "Quit", control(SDLK_q), quit, always, true},

    {"Edit", "Undo", control(SDLK_z), [](Studio& s) { s.document.undo(); },
     [](Studio& s) { return s.document.history().canUndo(); }},
    {"Edit", "Redo", controlShift(SDLK_z), [](Studio& s) { s.document.redo(); },
     [](Studio& s) { return s.document.history().canRedo(); }},
    {"Edit", "Cut", control(SDLK_x), [](Studio& s) { copy(s); deleteSelection(s.document); },
     hasSelection, true},
    {"Edit", "Copy", control(SDLK_c), copy, hasSelection},
    {"Edit", "Paste", control(SDLK_v),
     [](Studio& s) { paste(s.document, ImGui::GetClipboardText()); }, isScene},
    {"Edit", "Duplicate", control(SDLK_d), [](Studio& s) { duplicateSelection(s.document); },
     hasSelection},
    {"Edit", "Delete", plain(SDLK_DELETE), [](Studio& s) { deleteSelection(s.document); },
     hasSelection},
    {"Edit", "Select all", control(SDLK_a), [](Studio& s) { selectAll(s.document); },
     isScene, true},
    {"Edit", "Deselect", plain(SDLK_ESCAPE), [](Studio& s) { s.document.selection = {}; },
     hasSelection},

    {"Shape", "Add a ball", plain(SDLK_a),
     [](Studio& s) { addElement(s, shapesFor(s.document.content.scene.kind)[0]); }, isScene},
    {"Shape", "Group", control(SDLK_g), [](Studio& s) { groupSelection(s.document); },
     hasSelection},
    {"Shape", "Ungroup", controlShift(SDLK_g), ungroup, hasGroup},
    {"Shape", "Hide or show", plain(SDLK_h), toggleHidden, hasSelection, true},
    {"Shape", "Carve or fill", plain(SDLK_c), toggleCarving, hasSelection},
    {"Shape", "Mirror in x", plain(SDLK_m), toggleMirror, hasSelection},
    {"Shape", "Add or remove a key", plain(SDLK_k), toggleKey, hasSelection},
    {"Shape", "Move", plain(SDLK_w), [](Studio& s) { s.tool = Tool::kMove; }, isScene, true,
     [](Studio& s) { return s.tool == Tool::kMove; }},
    {"Shape", "Rotate", plain(SDLK_e), [](Studio& s) { s.tool = Tool::kRotate; }, isScene, false,
     [](Studio& s) { return s.tool == Tool::kRotate; }},
    {"Shape", "Resize", plain(SDLK_r), [](Studio& s) { s.tool = Tool::kResize; }, isScene, false,
     [](Studio& s) { return s.tool == Tool::kResize; }},
    {"Shape", "Snap to the grid", plain(SDLK_s), [](Studio& s) { toggle(s.snap); }, isScene, false,
     [](Studio& s) { return s.snap; }},

    {"View", "Frame the selection", plain(SDLK_f), frameSelection},
    {"View", "Frame everything", plain(SDLK_HOME),
     [](Studio& s) { s.document.frameSubject(s.view_size); }},
    {"View", "From the front", plain(SDLK_1), [](Studio& s) { lookAlong(s, 2); }, always, true},
    {"View", "From the side", plain(SDLK_3), [](Studio& s) { lookAlong(s, 0); }},
    {"View", "From the top", plain(SDLK_7), [](Studio& s) { lookAlong(s, 1); }},
    {"View", "Orthographic", plain(SDLK_5), toggleOrthographic, always, false,
     [](Studio& s) { return s.document.camera.orthographic; }},
    {"View", "Section view", plain(SDLK_v), toggleSection, always, true,
     [](Studio& s) { return s.document.section.has_value(); }},
    {"View", "Grid", plain(SDLK_g), [](Studio& s) { toggle(s.document.shows_grid); }, isScene,
     false, [](Studio& s) { return s.document.shows_grid; }},
    {"View", "Wireframe", plain(SDLK_z),
     [](Studio& s) { toggle(s.document.content.look.wireframe); }, always, false,
     [](Studio& s) { return s.document.content.look.wireframe; }},
    {"View", "Cutters' outlines", plain(SDLK_x), [](Studio& s) { toggle(s.show_cutters); },
     isScene, false, [](Studio& s) { return s.show_cutters; }},
    {"View", "Reference picture…", plain(SDLK_i), chooseReference, isScene},
    {"View", "Labels or a level", control(SDLK_l),
     [](Studio& s) { s.document.useLabels(!s.document.content.by_labels); },
     [](Studio& s) { return s.document.isVolume(); }},
    {"View", "Play or pause", plain(SDLK_SPACE), [](Studio& s) { toggle(s.playing); },
     moving, true},
    {"View", "Rewind", plain(SDLK_0), [](Studio& s) { s.document.time = 0; }, moving},

    {"Help", "Mouse and keys", plain(SDLK_F1), [](Studio& s) { s.show(shortcutsDialog()); }},
});
// clang-format on

/// Second keys that other programs have taught people's fingers.
ui::KeyPress usualKey(ui::KeyPress key) {
  if (key == control(SDLK_y)) return controlShift(SDLK_z);
  return key == plain(SDLK_BACKSPACE) ? plain(SDLK_DELETE) : key;
}

}  // namespace

void addElement(Studio& studio, Shape shape) {
  Document& document = studio.document;
  addOnTop(document, shape);
  document.update();
  studio.playing = false;
  const Projection projection(document.camera, {}, studio.view_size);
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec2 pixel =
        projection.toScreen(cornerOf(document.selectionBox(), corner)).value_or(glm::dvec2(-1));
    if (glm::clamp(pixel, glm::dvec2(0), glm::dvec2(studio.view_size)) == pixel) continue;
    document.frameSubject(studio.view_size);
    document.camera.distance *= 1.15;
    return;
  }
}

void lookFrom(Studio& studio, const glm::dvec3& side) {
  Camera& camera = studio.document.camera;
  const glm::dvec3 way = side * Camera{.yaw = 0, .z_up = camera.z_up}.heading();
  camera.yaw = snapped(glm::degrees(std::atan2(way.x, way.z + 0.0)), 90);
  camera.pitch = snapped(glm::degrees(std::asin(way.y)), 90);
  studio.orthographic_until_orbit |= !std::exchange(camera.orthographic, true);
}

std::span<const Action> actions() {
  return kActions;
}

std::string shortcutOf(const Action& action) {
  return std::string(action.key.control ? "Ctrl+" : "") + (action.key.shift ? "Shift+" : "") +
         SDL_GetKeyName(action.key.key);
}

void pressKey(Studio& studio, ui::KeyPress key, bool typing) {
  const auto* action = std::ranges::find(kActions, usualKey(key), &Action::key);
  if (action == kActions.end()) return;
  const bool anywhere =
      action->menu == std::string_view("File") || action->menu == std::string_view("Help");
  if (!anywhere && (typing || studio.tab != Tab::kStudio)) return;
  studio.later([action](Studio& s) {
    if (action->enabled(s)) action->run(s);
  });
}

void actionButton(Studio& studio, const char* label, const char* icon, bool on) {
  const Action& action = *std::ranges::find(kActions, std::string_view(label), &Action::label);
  const ui::DisabledIf disabled(!action.enabled(studio));
  if (ui::iconButton(icon, label, label + ("  (" + shortcutOf(action) + ")"),
                     on ? ui::Emphasis::kPrimary : ui::Emphasis::kQuiet)) {
    pressKey(studio, action.key, false);
  }
}

}  // namespace metamarch::viewer
