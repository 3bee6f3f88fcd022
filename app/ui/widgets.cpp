#include "app/ui/widgets.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "app/ui/compat.hpp"
#include "app/ui/test_report.hpp"

namespace metamarch::ui {
namespace {

bool emphasisedButton(const std::string& label, ImVec2 size, Emphasis emphasis) {
  const bool primary = emphasis == Emphasis::kPrimary;
  const ImU32 resting = emphasis == Emphasis::kQuiet ? 0 : color::kControl;
  ImGui::PushStyleColor(ImGuiCol_Button, primary ? color::kAccentFill : resting);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, primary ? rgb(0x4d78e8) : color::kHovered);
  // A button of a given width centres its label even where that leaves little room beside it.
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                      ImVec2(size.x > 0 ? 0 : 1.5F * padding.x, padding.y));
  const bool pressed = ImGui::Button(label.c_str(), size);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(2);
  return pressed;
}

}  // namespace

WithFont::WithFont(Font which) {
  pushFont(font(which));
}

void tooltip(std::string_view text) {
  if (text.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) return;
  if (ImGui::IsAnyItemActive() || hoveredSeconds() < kTooltipDelay) return;
  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(px(10), px(8)));
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(px(300));
  pushFont(font(Font::kBody));
  ImGui::TextUnformatted(text.data(), text.data() + text.size());
  ImGui::PopFont();
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
  ImGui::PopStyleVar(2);
}

void callout(std::string_view text, ImU32 tint) {
  const WithFont with(Font::kSmall);
  const float padding = px(6);
  const float wrap = px(220);
  const char* end = text.data() + text.size();
  const ImVec2 size = ImGui::CalcTextSize(text.data(), end, false, wrap);
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  ImVec2 at(std::clamp(ImGui::GetItemRectMax().x - size.x - padding, 2 * padding, display.x),
            ImGui::GetItemRectMax().y + 2 * padding);
  if (at.y + size.y + padding > display.y) at.y = ImGui::GetItemRectMin().y - size.y - 2 * padding;
  ImDrawList& list = *ImGui::GetForegroundDrawList();
  list.AddRectFilled({at.x - padding, at.y - padding},
                     {at.x + size.x + padding, at.y + size.y + padding}, color::kBar, padding);
  list.AddText(nullptr, 0, at, tint, text.data(), end, wrap);
}

void text(std::string_view words, ImU32 tint, Font face) {
  const WithFont with(face);
  ImGui::PushStyleColor(ImGuiCol_Text, tint);
  ImGui::PushTextWrapPos(0);
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
}

void note(std::string_view words, ImU32 tint) {
  text(words, tint, Font::kSmall);
}

void drawText(ImVec2 corner, ImU32 tint, std::string_view words) {
  ImGui::GetWindowDrawList()->AddText(corner, tint, words.data(), words.data() + words.size());
}

ImVec2 sizeOfText(std::string_view words) {
  return ImGui::CalcTextSize(words.data(), words.data() + words.size());
}

void section(const char* title) {
  if (ImGui::GetCursorPosY() > 2 * ImGui::GetStyle().WindowPadding.y) {
    ImGui::Spacing();
    ImGui::Separator();
  }
  text(title, color::kText, Font::kStrong);
}

float shareOfLine(int count) {
  return std::floor(
      (ImGui::GetContentRegionAvail().x - (count - 1) * ImGui::GetStyle().ItemSpacing.x) / count);
}

bool button(const char* label, std::string_view tip, float width, Emphasis emphasis,
            const char* icon) {
  const bool pressed = emphasisedButton(icon != nullptr ? icon + (std::string(" ") + label) : label,
                                        {width, 0}, emphasis);
  reportWidget(label);
  tooltip(tip);
  return pressed;
}

bool iconButton(const char* icon, const char* name, std::string_view tip, Emphasis emphasis) {
  const float side = ImGui::GetFrameHeight();
  const bool pressed =
      emphasisedButton(icon + (std::string("###") + name), {side + px(2), side}, emphasis);
  reportWidget(name);
  tooltip(tip);
  return pressed;
}

bool checkbox(const char* label, bool& value, std::string_view tip) {
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(px(1), px(1)));
  const bool changed = ImGui::Checkbox(label, &value);
  ImGui::PopStyleVar();
  reportWidget(label);
  tooltip(tip);
  return changed;
}

bool segmented(const char* name, std::span<const char* const> labels, int& chosen,
               std::string_view tip, int columns, bool capitals) {
  if (columns == 0) columns = labels.size();
  const int before = chosen;
  const float gap = px(2);
  const float width =
      std::floor((ImGui::GetContentRegionAvail().x - (columns - 1) * gap) / columns);
  ImGui::PushID(name);
  ImGui::BeginGroup();
  for (int i = 0; i < std::ssize(labels); ++i) {
    if (i % columns != 0) {
      ImGui::SameLine(0, gap);
    } else if (i > 0) {
      ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y + gap);
    }
    std::string label = labels[i];
    if (capitals) label[0] = std::toupper(static_cast<unsigned char>(label[0]));
    if (emphasisedButton(label, {width, 0}, i == before ? Emphasis::kPrimary : Emphasis::kNormal))
      chosen = i;
    reportWidget(std::string(name) + '/' + label);
    tooltip(tip);
  }
  ImGui::EndGroup();
  ImGui::PopID();
  return chosen != before;
}

bool listRow(int id, std::string_view words, bool selected, float indent, float width, ImU32 tint) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(width > 0 ? width : ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight());
  const ImVec2 end(corner.x + size.x, corner.y + size.y);
  ImGui::PushID(id);
  const bool pressed = ImGui::InvisibleButton("row", size);
  ImGui::PopID();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (selected || ImGui::IsItemHovered()) {
    list.AddRectFilled(corner, end,
                       ImGui::GetColorU32(selected ? ImGuiCol_Header : ImGuiCol_FrameBg),
                       ImGui::GetStyle().FrameRounding);
  }
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  list.PushClipRect(corner, end, true);
  drawText({corner.x + padding.x + indent, corner.y + padding.y}, tint,
           words.substr(0, words.find('\n')));
  list.PopClipRect();
  return pressed;
}

}  // namespace metamarch::ui
