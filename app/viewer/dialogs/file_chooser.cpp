#include <strings.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

#include "app/ui/fields.hpp"
#include "app/ui/icons.hpp"
#include "app/ui/test_report.hpp"
#include "app/viewer/dialogs/dialogs.hpp"
#include "base/text.hpp"
#include "metamarch/input.hpp"

namespace metamarch::viewer {
namespace {

namespace fs = std::filesystem;
using ui::px;

fs::path homeFolder() {
  const char* home = std::getenv("HOME");
  return home != nullptr ? home : "/";
}

class FileChooser final : public Dialog {
 public:
  explicit FileChooser(FileRequest request) : request_(std::move(request)) {
    enter(writing() ? request_.start.parent_path() : request_.start);
    if (writing()) name_ = request_.start.filename();
  }

  std::string title() const override { return request_.title; }
  float width() const override { return 600; }

  void draw(Studio& studio) override {
    drawPlace();
    bool confirmed = drawEntries();
    if (std::exchange(focus_name_, false)) ImGui::SetKeyboardFocusHere();
    const std::string before = name_;
    confirmed |=
        ui::textField("File name", name_, "A name, or a whole path",
                      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    if (name_ != before) problem_.clear();
    if (!problem_.empty()) ui::text(problem_, ui::color::kWarning);
    const int pressed = buttonRow(
        {"Cancel", !problem_.empty() && replacing_ == chosenPath() ? "Replace" : request_.verb});
    if (pressed == 0) studio.show(nullptr);
    if (pressed == 1 || confirmed) confirm(studio);
  }

 private:
  struct Entry {
    bool is_file;
    std::string name;
  };

  bool writing() const { return !request_.extensions.empty(); }

  bool suits(const fs::path& path) const {
    return !writing() || std::ranges::count(request_.extensions, extensionOf(path)) > 0;
  }

  void enter(const fs::path& folder) {
    folder_ = (folder / "").lexically_normal().parent_path();
    entries_.clear();
    std::error_code error;
    for (fs::directory_iterator at(folder_, error); !error && at != fs::directory_iterator();
         at.increment(error)) {
      std::error_code ignored;
      const Entry entry{!at->is_directory(ignored), at->path().filename()};
      if (entry.name[0] != '.' && (!entry.is_file || suits(entry.name))) entries_.push_back(entry);
    }
    problem_ = error ? "This folder cannot be read: " + error.message() : "";
    std::ranges::sort(entries_, [](const Entry& a, const Entry& b) {
      return a.is_file != b.is_file ? b.is_file : strcasecmp(a.name.c_str(), b.name.c_str()) < 0;
    });
    focus_name_ = true;
  }

  void drawPlace() {
    if (ui::iconButton(ui::icon::kParent, "Parent", "The folder above", ui::Emphasis::kNormal))
      enter(folder_.parent_path());
    ImGui::SameLine();
    if (ui::iconButton(ui::icon::kHome, "Home", "Your home folder", ui::Emphasis::kNormal))
      enter(homeFolder());
    ImGui::SameLine();
    ImGui::AlignTextToFramePadding();
    ui::text(folder_.string(), ui::color::kMuted);
  }

  /// Returns whether a file was double-clicked.
  bool drawEntries() {
    std::optional<Entry> clicked;
    ImGui::PushStyleColor(ImGuiCol_ChildBg, ui::color::kBar);
    ImGui::BeginChild("entries",
                      {0, std::clamp(ImGui::GetIO().DisplaySize.y - px(260), px(100), px(340))});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0, 0));
    ImGuiListClipper clipper;
    clipper.Begin(entries_.size());
    while (clipper.Step()) {
      for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
        const Entry& entry = entries_[i];
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        ui::listRow(i, entry.name, entry.name == name_, px(22));
        if (ImGui::IsItemClicked()) clicked = entry;
        ui::reportWidget("entry/" + entry.name);
        ui::drawText({corner.x + px(8), corner.y + px(4)},
                     entry.is_file ? ui::color::kMuted : ui::color::kAccent,
                     entry.is_file ? ui::icon::kFile : ui::icon::kFolder);
      }
    }
    ImGui::PopStyleVar();
    ImGui::EndChild();
    ImGui::PopStyleColor();
    if (!clicked) return false;
    // The second click of a double click on a folder must not choose what has come under it.
    if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) return clicked->name == name_;
    if (clicked->is_file) {
      name_ = clicked->name;
      problem_.clear();
    } else {
      enter(folder_ / clicked->name);
    }
    return false;
  }

  fs::path typedPath() const {
    return name_ == "~" || name_.starts_with("~/")
               ? fs::path(homeFolder().string() + name_.substr(1))
               : folder_ / name_;
  }

  fs::path chosenPath() const {
    fs::path path = typedPath();
    if (!suits(path)) path += request_.start.extension();
    return path;
  }

  void confirm(Studio& studio) {
    std::error_code ignored;
    const fs::path path = chosenPath();
    const std::vector<fs::path> files =
        request_.outputs ? request_.outputs(path) : std::vector{path};
    const auto taken = std::ranges::find_if(
        files, [&](const fs::path& file) { return fs::exists(file, ignored); });
    focus_name_ = true;
    if (fs::is_directory(typedPath(), ignored)) {
      enter(typedPath());
      name_ = writing() ? request_.start.filename() : "";
    } else if (writing() ? !fs::is_directory(path.parent_path(), ignored)
                         : !fs::exists(path, ignored) && !isPattern(path)) {
      problem_ = (writing() ? path.parent_path() : path).string() + " does not exist.";
    } else if (writing() && taken != files.end() && (problem_.empty() || replacing_ != path)) {
      problem_ = taken->filename().string() + " exists already. Replace it?";
      replacing_ = path;
    } else {
      studio.show(nullptr);
      studio.later([then = request_.then, path](Studio& s) { then(s, path); });
    }
  }

  FileRequest request_;
  fs::path folder_;
  std::vector<Entry> entries_;
  std::string name_;
  std::string problem_;
  fs::path replacing_;  ///< The file that the user has been warned of.
  bool focus_name_ = true;
};

}  // namespace

std::shared_ptr<Dialog> fileChooser(FileRequest request) {
  return std::make_shared<FileChooser>(std::move(request));
}

fs::path suggestPath(const Studio& studio, const std::string& extension) {
  std::error_code ignored;
  const std::vector<fs::path> inputs = studio.document.inputFiles();
  fs::path folder = inputs.empty() ? "" : fs::absolute(inputs[0], ignored).parent_path();
  if (folder.empty() && !studio.settings.recent.empty())
    folder = fs::path(studio.settings.recent[0]).parent_path();
  if (!fs::is_directory(folder, ignored)) folder = fs::current_path(ignored);
  if (extension.empty()) return folder;
  std::string stem = fs::path(studio.document.title()).stem();
  std::erase(stem, '#');  // A sequence's name is a pattern.
  return folder / (stem + extension);
}

}  // namespace metamarch::viewer
