#include "app/viewer/panels/actions.hpp"

#include <algorithm>
#include <array>

#include "app/ui/widgets.hpp"
#include "app/viewer/dialogs/file_flow.hpp"
#include "app/viewer/model/editing.hpp"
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
  return s.document.data() == nullptr;
}
bool isEditable(Studio& s) {
  return s.document.isEditable();
}
bool hasSelection(Studio& s) {
  return s.document.selection() != nullptr;
}
bool moving(Studio& s) {
  return s.document.moves();
}

void toggle(bool& value) {
  value = !value;
}

void lookFrom(Studio& studio, double yaw, double pitch) {
  studio.document.camera.yaw = yaw;
  studio.document.camera.pitch = pitch;
}

void frameSelection(Studio& studio) {
  Camera& camera = studio.document.camera;
  camera.frame(selectionBox(studio.document), studio.view_size);
  if (hasSelection(studio)) camera.distance *= 1.6;  // Its neighbours matter too.
}

// clang-format off
constexpr auto kActions = std::to_array<Action>({
    {"File", "New", control(SDLK_n), newScene},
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
    {"Edit", "Add a ball", plain(SDLK_a), [](Studio& s) { addElement(s, Shape::kBall); },
     isEditable, true},
    {"Edit", "Duplicate", control(SDLK_d), [](Studio& s) { duplicateSelection(s.document); },
     hasSelection},
    {"Edit", "Delete", plain(SDLK_DELETE), [](Studio& s) { deleteSelection(s.document); },
     hasSelection},
    {"Edit", "Hide or show", plain(SDLK_h),
     [](Studio& s) { toggle(s.document.selection()->hidden); }, hasSelection},
    {"Edit", "Carve or fill", plain(SDLK_c),
     [](Studio& s) { s.document.selection()->strength *= -1; }, hasSelection},
    {"Edit", "Mirror in x", plain(SDLK_m),
     [](Studio& s) { toggle(s.document.selection()->mirror[0]); }, hasSelection},
    {"Edit", "Deselect", plain(SDLK_ESCAPE), [](Studio& s) { s.document.selected = -1; },
     hasSelection},
    {"Edit", "Move", plain(SDLK_w), [](Studio& s) { s.tool = Tool::kMove; }, isEditable, true},
    {"Edit", "Rotate", plain(SDLK_e), [](Studio& s) { s.tool = Tool::kRotate; }, isEditable},
    {"Edit", "Resize", plain(SDLK_r), [](Studio& s) { s.tool = Tool::kResize; }, isEditable},

    {"View", "Frame the selection", plain(SDLK_f), frameSelection},
    {"View", "Frame everything", plain(SDLK_HOME),
     [](Studio& s) { s.document.frameSubject(s.view_size); }},
    {"View", "From the front", plain(SDLK_1), [](Studio& s) { lookFrom(s, 0, 0); }, always, true},
    {"View", "From the side", plain(SDLK_3), [](Studio& s) { lookFrom(s, 90, 0); }},
    {"View", "From the top", plain(SDLK_7), [](Studio& s) { lookFrom(s, 0, 90); }},
    {"View", "Wireframe on or off", plain(SDLK_z),
     [](Studio& s) { toggle(s.document.content.look.wireframe); }, always, true},
    {"View", "Carvers on or off", plain(SDLK_x), [](Studio& s) { toggle(s.show_carvers); },
     isEditable},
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
        projection.toScreen(cornerOf(selectionBox(document), corner)).value_or(glm::dvec2(-1));
    if (glm::clamp(pixel, glm::dvec2(0), glm::dvec2(studio.view_size)) == pixel) continue;
    document.frameSubject(studio.view_size);
    document.camera.distance *= 1.15;
    return;
  }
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
