#include <array>
#include <utility>

#include "app/ui/fields.hpp"
#include "app/viewer/dialogs/dialogs.hpp"
#include "app/viewer/panels/actions.hpp"
#include "app/viewer/panels/panels.hpp"

namespace metamarch::viewer {
namespace {

constexpr auto kGestures = std::to_array<std::pair<const char*, const char*>>({
    {"Select", "Click"},
    {"Select several", "Ctrl+ or Shift+click"},
    {"Select in a box", "Ctrl+drag"},
    {"Move the selection", "Drag it"},
    {"Snap a drag", "Hold Ctrl"},
    {"Add or carve here", "Right-click"},
    {"Orbit", "Drag"},
    {"Pan", "Right- or Shift+drag"},
    {"Zoom", "Wheel"},
});

void listMenu(const char* title) {
  ui::text(title, ui::color::kAccent, ui::Font::kStrong);
  for (const Action& action : actions()) {
    if (action.menu == std::string_view(title)) ui::readout(action.label, shortcutOf(action));
  }
}

class Shortcuts final : public Dialog {
 public:
  std::string title() const override { return "Mouse and keys"; }
  float width() const override { return 836; }

  void draw(Studio& studio) override {
    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, ImVec2(ui::px(8), 0));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(ui::px(6), ui::px(4)));
    if (ImGui::BeginTable("columns", 4,
                          ImGuiTableFlags_SizingStretchSame | ImGuiTableFlags_BordersInnerV)) {
      const ui::WithFont font(ui::Font::kSmall);
      ImGui::TableNextColumn();
      ui::text("Mouse", ui::color::kAccent, ui::Font::kStrong);
      for (const auto& [effect, gesture] : kGestures) ui::readout(effect, gesture);
      listMenu("File");
      for (const char* menu : {"Edit", "Shape", "View"}) {
        ImGui::TableNextColumn();
        listMenu(menu);
      }
      ImGui::EndTable();
    }
    ImGui::PopStyleVar(2);
    if (buttonRow({"Done"}) == 0) studio.show(nullptr);
  }
};

}  // namespace

std::shared_ptr<Dialog> shortcutsDialog() {
  return std::make_shared<Shortcuts>();
}

}  // namespace metamarch::viewer
