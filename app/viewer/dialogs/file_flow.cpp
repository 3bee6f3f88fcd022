#include "app/viewer/dialogs/file_flow.hpp"

#include <utility>

#include "app/ui/widgets.hpp"
#include "app/viewer/model/background.hpp"
#include "app/viewer/render/picture_texture.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "metamarch/input.hpp"

namespace metamarch::viewer {
namespace {

Document openWithSequence(const std::string& name) {
  const auto place = extensionOf(name) == ".json" ? std::nullopt : findSequence(name);
  if (!place) return Document::open(name);
  try {
    Document document =
        Document::open(place->pattern, {.telling_frame = place->frame}, place->frame);
    document.starts_paused = true;  // The others may be unrelated, like patient2 beside patient1.
    document.found_sequence = true;
    return document;
  } catch (const Error&) {
    return Document::open(name);  // A bad neighbour must not keep a good file shut.
  }
}

class Opening final : public Dialog {
 public:
  explicit Opening(const std::string& name)
      : name_(name), work_(std::async(std::launch::async, openWithSequence, name)) {}

  std::string title() const override { return "Opening"; }
  bool busy() const override { return true; }

  void draw(Studio& studio) override {
    ui::text(name_);
    const int seconds = watch_.milliseconds() / 1000;
    ui::text("Reading for " + std::to_string(seconds) + " s", ui::color::kMuted);
    if (buttonRow({"Cancel"}) == 0) cancel(studio);
  }

  void cancel(Studio& studio) override {
    if (work_.valid()) studio.abandon(std::move(work_));
    studio.show(nullptr);
  }

  /// It is first called before the dialog is drawn, so a small file opens without one.
  void work(Studio& studio) override {
    if (!finished(work_, std::chrono::milliseconds(150))) return;
    studio.replace(work_.get());
    studio.show(nullptr);
  }

 private:
  std::string name_;
  Stopwatch watch_;
  std::future<Document> work_;
};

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
  guardWork(studio, [name](Studio& s) { s.show(std::make_shared<Opening>(name)); });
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
