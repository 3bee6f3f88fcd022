#include <algorithm>
#include <array>

#include "app/ui/icons.hpp"
#include "app/ui/test_report.hpp"
#include "app/ui/widgets.hpp"
#include "app/viewer/panels/panels.hpp"

namespace metamarch::viewer {
namespace {

using ui::px;

constexpr double kNewsMs = 4000;

/// Returns whether it was dismissed.
bool drawMessage(const Message& message) {
  constexpr std::array kTints{ui::color::kGood, ui::color::kWarning, ui::color::kError};
  const bool error = message.kind == Message::Kind::kError;
  const float button_left = ImGui::GetWindowWidth() - ImGui::GetFrameHeight() - px(10);
  ImGui::AlignTextToFramePadding();
  ui::text(error ? ui::icon::kError : ui::icon::kInfo, kTints[static_cast<int>(message.kind)]);
  ImGui::SameLine();
  ImGui::PushTextWrapPos(button_left - px(4));
  ImGui::TextUnformatted(message.text.c_str());
  ImGui::PopTextWrapPos();
  ImGui::SameLine(button_left);
  ui::reportText(error ? "error" : "message", message.text);
  ImGui::PushID(&message);
  const bool dismissed = ui::iconButton(ui::icon::kClose, "Dismiss", {});
  ImGui::PopID();
  return dismissed;
}

}  // namespace

void drawMessages(Studio& studio, ImVec2 foot, float width) {
  std::erase_if(studio.messages, [](const Message& message) {
    return message.kind == Message::Kind::kNews && message.age.milliseconds() > kNewsMs;
  });
  if (studio.messages.empty()) return;
  ImGui::SetNextWindowPos(foot, ImGuiCond_Always, {0.5F, 1});
  ImGui::SetNextWindowSize({std::min(width, px(520)), 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(8));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(px(12), px(6)));
  ImGui::Begin("messages", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar(3);
  std::erase_if(studio.messages, drawMessage);
  ImGui::End();
}

}  // namespace metamarch::viewer
