#include "app/tutorial/save_dialog.hpp"

#include <cstdio>
#include <filesystem>

#include "app/tutorial/sources.hpp"
#include "app/tutorial/widgets.hpp"
#include "app/ui/probe.hpp"
#include "metamarch/io.hpp"

namespace metamarch::tutorial {
namespace {

constexpr const char* kTitle = "Save the lesson as one file";

}  // namespace

void SaveDialog::draw(const Lesson& lesson, const Values& values) {
  if (ui::button("Save .cu…", "One file of your own, to change and build with nvcc")) {
    std::error_code ignored;  // Without a working directory, the name alone is offered.
    std::snprintf(path_.data(), path_.size(), "%s",
                  (std::filesystem::current_path(ignored) / lesson.file).c_str());
    error_.clear();
    saved_ = false;
    ImGui::OpenPopup(kTitle);
  }

  const ImVec2 display = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({display.x / 2, display.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({ui::px(660), 0});
  if (!ImGui::BeginPopupModal(kTitle, nullptr,
                              ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove)) {
    return;
  }
  saved_ ? drawSaved() : drawForm(lesson, values);
  ImGui::SameLine();
  if (ui::button("Close", "")) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void SaveDialog::drawForm(const Lesson& lesson, const Values& values) {
  ui::text(
      "The file holds the lesson, its helpers and a main() with your settings. It needs only "
      "the CUDA Toolkit.");
  ImGui::SetNextItemWidth(-1);
  if (ImGui::InputText("##path", path_.data(), path_.size())) error_.clear();
  ui::reportWidget("tutorial/save/path");

  const std::filesystem::path path(path_.data());
  std::error_code ignored;  // Writing it will say what is wrong.
  const bool exists = std::filesystem::exists(path, ignored);
  const bool named = path.extension() == ".cu";
  if (!named) ui::text("nvcc needs a name that ends in .cu.", ui::color::kWarning);
  if (named && exists) ui::text("There is already a file of this name.", ui::color::kWarning);
  if (!error_.empty()) ui::text(error_, ui::color::kError);

  const ui::DisabledIf disabled(!named);
  if (ui::button(named && exists ? "Replace it" : "Save", "", 0, ui::Emphasis::kPrimary)) {
    try {
      writeFile(path, standaloneSource(lesson, values, path.filename().string()));
      saved_ = true;
    } catch (const Error& error) {
      error_ = error.what();
    }
  }
}

void SaveDialog::drawSaved() {
  const std::string command = buildCommand(std::filesystem::path(path_.data()).filename().string());
  ui::text(std::string("Saved ") + path_.data() + ". In that folder, build and run it with:");
  ui::text(command, ui::color::kGood, ui::Font::kCode);
  ui::reportText("tutorial/save/command", command);
  if (ui::button("Copy the command", "")) ImGui::SetClipboardText(command.c_str());
}

}  // namespace metamarch::tutorial
