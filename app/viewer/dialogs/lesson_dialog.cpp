#include "app/ui/test_report.hpp"
#include "app/ui/widgets.hpp"
#include "app/viewer/dialogs/dialogs.hpp"

namespace metamarch::viewer {
namespace {

class LessonSaved final : public Dialog {
 public:
  LessonSaved(std::filesystem::path path, std::string command)
      : path_(std::move(path)), command_(std::move(command)) {}

  std::string title() const override { return "Saved " + path_.filename().string(); }
  float width() const override { return 600; }

  void draw(Studio& studio) override {
    ui::text(
        "It is a whole program with your settings, and needs only the CUDA "
        "Toolkit. In " +
        path_.parent_path().string() + ", build and run it with:");
    ui::text(command_, ui::color::kGood, ui::Font::kCode);
    ui::reportText("tutorial/save/command", command_);
    const int pressed = buttonRow({"Copy", "Close"});
    if (pressed == 0) ImGui::SetClipboardText(command_.c_str());
    if (pressed == 1) studio.show(nullptr);
  }

  void accept(Studio& studio) override { studio.show(nullptr); }

 private:
  std::filesystem::path path_;
  std::string command_;
};

}  // namespace

std::shared_ptr<Dialog> lessonDialog(const Studio& studio, const tutorial::LessonFile& file) {
  return fileChooser({.title = "Save the lesson as one file",
                      .verb = "Save",
                      .start = suggestPath(studio) / file.name,
                      .extensions = {".cu"},
                      .then = [file](Studio& s, const std::filesystem::path& path) {
                        s.show(std::make_shared<LessonSaved>(path, file.write(path)));
                      }});
}

std::shared_ptr<Dialog> densityDialog(const Studio& studio,
                                      std::function<void(const std::filesystem::path&)> then) {
  return fileChooser(
      {.title = "Export the surface",
       .verb = "Export",
       .start = suggestPath(studio) / "density.stl",
       .extensions = {kMeshExtensions.begin(), kMeshExtensions.end()},
       .then = [then = std::move(then)](Studio& s, const std::filesystem::path& path) {
         s.show(nullptr);
         then(path);
       }});
}

}  // namespace metamarch::viewer
