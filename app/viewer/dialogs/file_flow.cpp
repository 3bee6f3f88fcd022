#include "app/viewer/dialogs/file_flow.hpp"

#include <utility>

#include "app/viewer/render/picture_texture.hpp"

namespace metamarch::viewer {
namespace {

/// Runs `then` at once if nothing would be lost, and otherwise after asking.
void guardWork(Studio& studio, const Continuation& then) {
  if (!studio.document.modified()) return then(studio);
  studio.show(question(
      "Save your changes?",
      "The changes to “" + studio.document.title() + "” will be lost unless you save them.",
      {{{"Don't save", then}, {"Cancel", {}}, {"Save", [then](Studio& s) { save(s, then); }}}}));
}

void saveTo(Studio& studio, const std::filesystem::path& path, const Continuation& then) {
  studio.document.commit();
  studio.document.save(path);
  studio.settings.addRecent(path);
  studio.tell(Message::Kind::kNews, "Saved " + path.string());
  if (then) then(studio);
}

}  // namespace

void newScene(Studio& studio, SceneKind kind) {
  guardWork(studio, [kind](Studio& s) { s.replace(Document::blank(kind)); });
}

void openInput(Studio& studio, const std::string& name) {
  guardWork(studio, [name](Studio& s) { s.show(openingDialog(name)); });
}

void chooseAndOpen(Studio& studio) {
  studio.show(fileChooser({.title = "Open a scene, particles or a volume",
                           .start = suggestPath(studio),
                           .then = openInput}));
}

void useReference(Studio& studio, const std::filesystem::path& path) {
  PictureTexture().load(path);  // One that cannot be read must not replace the last.
  Document& document = studio.document;
  const Box& box = document.subject();
  const double height = roundToDigits(1.2 * radiusOf(box), 2);
  document.content.reference = {.file = std::filesystem::absolute(path).lexically_normal(),
                                .centre = toVec3(tidy(centreOf(box), height / 10)),
                                .height = height,
                                .yaw = snapped(document.camera.yaw, 90),
                                .pitch = snapped(document.camera.pitch, 90)};
  document.selection = {};  // Its fields are among the scene's.
}

void chooseReference(Studio& studio) {
  studio.show(fileChooser({.title = "Choose a PNG or a JPEG to trace",
                           .start = suggestPath(studio),
                           .then = useReference}));
}

void save(Studio& studio, const Continuation& then) {
  const std::filesystem::path path = studio.document.path();
  path.empty() ? saveAs(studio, then) : saveTo(studio, path, then);
}

void saveAs(Studio& studio, const Continuation& then) {
  studio.show(fileChooser(
      {.title = "Save the scene as",
       .verb = "Save",
       .start = suggestPath(studio, ".json"),
       .extensions = {".json"},
       .then = [then](Studio& s, const std::filesystem::path& path) { saveTo(s, path, then); }}));
}

void quit(Studio& studio) {
  Dialog* dialog = studio.dialog.get();
  if (dialog != nullptr && dialog->busy() && !std::exchange(dialog->quit_refused, true)) {
    return studio.tell(Message::Kind::kNews,
                       dialog->title() + " is not finished. Close again to abandon it.");
  }
  guardWork(studio, [](Studio& s) {
    s.discardAutosave();
    s.quit = true;
  });
}

void offerRecovery(Studio& studio) {
  const std::shared_ptr<Autosave> work = studio.findAbandonedWork();
  if (!work) return;
  const std::string name =
      work->origin().empty() ? "an untitled scene" : "“" + work->origin().string() + "”";
  const auto discard = [work](Studio& s) {
    work->discard();
    offerRecovery(s);
  };
  studio.show(question("Recover unsaved work?",
                       "metamarch was stopped with unsaved changes to " + name + ".",
                       {{{"Discard", discard}, {"Not now", {}}, {"Recover", [work](Studio& s) {
                                                                   s.recover(work);
                                                                 }}}}));
}

}  // namespace metamarch::viewer
