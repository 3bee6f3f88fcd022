#include <array>
#include <cmath>

#include "app/ui/test_report.hpp"
#include "app/ui/widgets.hpp"
#include "app/viewer/dialogs/file_flow.hpp"
#include "app/viewer/panels/actions.hpp"
#include "app/viewer/panels/panels.hpp"

namespace metamarch::viewer {
namespace {

using ui::px;

bool beginMenu(const char* label, bool enabled = true) {
  const bool open = ImGui::BeginMenu(label, enabled);
  if (!open) ui::reportWidget(std::string("menu/") + label);
  return open;
}

bool menuItem(const std::string& label, const std::string& shortcut = {}, bool ticked = false,
              bool enabled = true) {
  const bool pressed = ImGui::MenuItem(label.c_str(), shortcut.c_str(), ticked, enabled);
  ui::reportWidget("menu/" + label);
  return pressed;
}

void drawRecentFiles(Studio& studio) {
  if (!beginMenu("Open recent", !studio.settings.recent.empty())) return;
  for (int i = 0; i < std::ssize(studio.settings.recent); ++i) {
    const std::string& path = studio.settings.recent[i];
    if (ui::listRow(i, std::filesystem::path(path).filename().string(), false, 0, px(260))) {
      studio.later([path](Studio& s) { openInput(s, path); });
      ImGui::CloseCurrentPopup();
    }
    ui::reportWidget("recent/" + std::to_string(i));
    ui::tooltip(path);
  }
  ImGui::EndMenu();
}

void drawScales(Studio& studio) {
  ImGui::Separator();
  if (!beginMenu("Interface size")) return;
  for (int percent : {0, 100, 125, 150, 200}) {
    const float scale = percent / 100.0F;
    if (menuItem(percent > 0 ? std::to_string(percent) + "%" : "As the display", {},
                 studio.settings.scale == scale)) {
      studio.settings.scale = scale;
    }
  }
  ImGui::EndMenu();
}

void drawMenu(Studio& studio, const char* title) {
  if (!beginMenu(title)) return;
  for (const Action& action : actions()) {
    if (action.menu != std::string_view(title)) continue;
    if (action.starts_group) ImGui::Separator();
    if (menuItem(action.label, shortcutOf(action), action.ticked(studio), action.enabled(studio)))
      studio.later(action.run);
    if (action.run == chooseAndOpen) drawRecentFiles(studio);
  }
  if (title == std::string_view("View")) drawScales(studio);
  ImGui::EndMenu();
}

void drawTab(Studio& studio, Tab tab, const char* label, const char* name, float width) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float height = ImGui::GetWindowHeight();
  if (ImGui::InvisibleButton(name, {width, height})) studio.tab = tab;
  ui::reportWidget(name);
  const bool shown = studio.tab == tab;
  const ui::WithFont font(ui::Font::kStrong);
  const ImVec2 size = ui::sizeOfText(label);
  ui::drawText(
      {std::floor(corner.x + (width - size.x) / 2), std::floor(corner.y + (height - size.y) / 2)},
      shown || ImGui::IsItemHovered() ? ui::color::kText : ui::color::kMuted, label);
  if (!shown) return;
  ImGui::GetWindowDrawList()->AddRectFilled({corner.x + px(10), corner.y + height - px(2)},
                                            {corner.x + width - px(10), corner.y + height},
                                            ui::color::kAccent);
}

void drawTitle(const Document& document) {
  const std::string title = document.title() + (document.modified() ? "  •  unsaved" : "");
  const float left =
      std::max(ImGui::GetCursorPosX(), ImGui::GetWindowWidth() - ui::sizeOfText(title).x - px(14));
  ui::drawText({std::floor(left), ImGui::GetStyle().FramePadding.y}, ui::color::kMuted, title);
}

}  // namespace

float drawMenuBar(Studio& studio, ScenesMenu& scenes) {
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(px(8), px(10)));
  const float height = ImGui::GetFrameHeight();
  if (ImGui::BeginMainMenuBar()) {
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(px(8), px(4)));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(px(10), px(9)));
    for (const char* title : {"File", "Edit", "Shape", "View"}) drawMenu(studio, title);
    if (beginMenu("Scenes")) {
      scenes.draw(studio);
      ImGui::EndMenu();
    }
    drawMenu(studio, "Help");
    ImGui::PopStyleVar(2);
    ImGui::SetCursorPosX(
        std::max(ImGui::GetCursorPosX(), std::floor(ImGui::GetWindowWidth() / 2) - px(96)));
    drawTab(studio, Tab::kStudio, "Studio", "tab/studio", px(72));
    drawTab(studio, Tab::kTutorial, "CUDA tutorial", "tab/tutorial", px(116));
    drawTitle(studio.document);
    ImGui::EndMainMenuBar();
  }
  ImGui::PopStyleVar();
  return height;
}

}  // namespace metamarch::viewer
