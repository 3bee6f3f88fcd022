#include "app/ui/theme.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "base/embedded.hpp"

namespace metamarch {

std::span<const EmbeddedFile> embeddedFonts();

namespace ui {
namespace {

constexpr float kIndent = 16;

void addFont(std::string_view name, float size, bool merge = false, float drop = 0) {
  // All that the fonts hold: Latin, Greek, Cyrillic, punctuation, mathematics, ticks and icons.
  static constexpr std::array<ImWchar, 9> kRanges{0x20,   0x45f,  0x2010, 0x2265, 0x2713,
                                                  0x2717, 0xe000, 0xf8ff, 0};
  const std::string_view bytes = embeddedBytes(embeddedFonts(), name);
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.MergeMode = merge;
  config.GlyphOffset.y = std::round(drop);
  config.OversampleH = 2;
  config.RasterizerMultiply = 1.15F;  // Light text on a dark ground reads thinner than it is.
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(bytes.data()),
                                             static_cast<int>(bytes.size()), std::round(size),
                                             &config, kRanges.data());
}

/// In the order of Font.
void loadFonts(float scale) {
  ImGui::GetIO().Fonts->Clear();
  for (const char* name : {"Inter-Regular.otf", "Inter-SemiBold.otf"}) {
    addFont(name, 16 * scale);
    addFont("MaterialIcons-Regular.ttf", 16 * scale, true, 3 * scale);
  }
  addFont("Inter-Regular.otf", 14 * scale);
  addFont("Inter-SemiBold.otf", 23 * scale);
  addFont("JetBrainsMono-Regular.ttf", 17 * scale);
}

void setColors(ImGuiStyle& style) {
  using namespace color;
  const auto set = [&](ImU32 value, std::initializer_list<ImGuiCol> roles) {
    for (ImGuiCol role : roles) style.Colors[role] = ImGui::ColorConvertU32ToFloat4(value);
  };
  set(kText, {ImGuiCol_Text});
  set(kMuted, {ImGuiCol_TextDisabled});
  set(kBar, {ImGuiCol_MenuBarBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
  set(kPanel, {ImGuiCol_WindowBg, ImGuiCol_Tab});
  set(rgb(0x1e2028), {ImGuiCol_PopupBg});
  set(kControl, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator, ImGuiCol_TableHeaderBg,
                 ImGuiCol_TableBorderLight});
  set(kHovered,
      {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered,
       ImGuiCol_Border, ImGuiCol_ScrollbarGrab, ImGuiCol_TableBorderStrong});
  set(rgb(0x3f4453), {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive,
                      ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
  set(rgb(0x2c3f73), {ImGuiCol_Header, ImGuiCol_TabActive});
  set(kAccent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive, ImGuiCol_PlotLines});
  set(kAccentFill, {ImGuiCol_SliderGrab, ImGuiCol_PlotHistogram, ImGuiCol_TextSelectedBg});
  set(rgb(0, 0), {ImGuiCol_ScrollbarBg});
  set(rgb(0xffffff, 6), {ImGuiCol_TableRowBgAlt});
  set(rgb(0x07080b, 150), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

void applyTheme(float scale) {
  ImGuiStyle& style = ImGui::GetStyle();
  style = ImGuiStyle();
  style.WindowPadding = {12, 10};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {6, 6};
  style.ItemInnerSpacing = {6, 4};
  style.IndentSpacing = kIndent;
  style.ScrollbarSize = 10;
  style.GrabMinSize = 8;
  style.WindowBorderSize = 0;
  style.FrameRounding = style.GrabRounding = style.TabRounding = 5;
  style.ChildRounding = style.ScrollbarRounding = 6;
  style.PopupRounding = 8;
  style.ScaleAllSizes(scale);
  style.IndentSpacing = kIndent * scale;  // Unrounded, since px reads the scale back from it.
  setColors(style);
  loadFonts(scale);
}

ImFont* font(Font which) {
  return ImGui::GetIO().Fonts->Fonts[static_cast<int>(which)];
}

float px(float length) {
  return std::round(length * ImGui::GetStyle().IndentSpacing / kIndent);
}

}  // namespace ui
}  // namespace metamarch
