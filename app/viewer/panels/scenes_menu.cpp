#include "app/viewer/panels/scenes_menu.hpp"

#include "app/ui/painter.hpp"
#include "app/ui/test_report.hpp"
#include "app/ui/widgets.hpp"
#include "app/viewer/dialogs/file_flow.hpp"
#include "base/embedded.hpp"
#include "metamarch/input.hpp"

namespace metamarch {

std::span<const EmbeddedFile> embeddedThumbnails();

namespace viewer {

void ScenesMenu::draw(Studio& studio) {
  using ui::px;
  constexpr int kColumns = 5;
  const ImVec2 picture(px(96), px(84));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  int column = 0;
  for (const std::string& name : builtinSceneNames()) {
    const auto [entry, is_new] = thumbnails_.try_emplace(name);
    if (is_new) entry->second.decode(embeddedBytes(embeddedThumbnails(), name + ".jpg"));
    if (column++ % kColumns != 0) ImGui::SameLine(0, px(6));
    const ImVec2 min = ImGui::GetCursorScreenPos();
    const ImVec2 max(min.x + picture.x, min.y + picture.y);
    if (ImGui::InvisibleButton(name.c_str(), {picture.x, picture.y + px(20)})) {
      studio.later([name](Studio& s) { openInput(s, name); });
      ImGui::CloseCurrentPopup();
    }
    ui::reportWidget("menu/" + name);
    const bool hovered = ImGui::IsItemHovered();
    list.AddImageRounded(ui::textureId(entry->second.texture()), min, max, {0, 0}, {1, 1},
                         IM_COL32_WHITE, px(6));
    if (hovered) list.AddRect(min, max, ui::color::kAccent, px(6), 0, px(2));
    ui::drawText({std::floor(min.x + (picture.x - ui::sizeOfText(name).x) / 2), max.y + px(3)},
                 hovered ? ui::color::kAccent : ui::color::kText, name);
  }
}

}  // namespace viewer
}  // namespace metamarch
