#include "app/tutorial/widgets.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include "app/ui/fields.hpp"
#include "app/ui/test_report.hpp"
#include "base/text.hpp"
#include "cuda/tutorial/lab.hpp"

namespace metamarch::tutorial {
namespace {

constexpr ImU32 kProseColor = ui::rgb(0xcdd1dc);
constexpr ImU32 kInlineCodeColor = ui::rgb(0x9dbcff);

/// A word, or the part of one that is in one style. Code keeps its spaces, and so is never broken.
struct Span {
  std::string_view words;
  ui::Font font;
  bool starts_word;
  float width;
};

std::vector<Span> spansOf(std::string_view rest) {
  std::vector<Span> spans;
  bool strong = false;
  bool starts_word = true;
  while (!rest.empty()) {
    if (rest[0] == ' ') {
      starts_word = true;
      rest.remove_prefix(1);
      continue;
    }
    if (rest.starts_with("**")) {
      strong = !strong;
      rest.remove_prefix(2);
      continue;
    }
    const std::size_t ticks = rest[0] == '`' ? 1 : 0;
    const std::size_t end = std::min(rest.find_first_of(ticks > 0 ? "`" : " `*", 1), rest.size());
    const std::string_view words = rest.substr(ticks, end - ticks);
    const ui::Font font = ticks > 0 ? ui::Font::kCode
                          : strong  ? ui::Font::kStrong
                                    : ui::Font::kBody;
    const ui::WithFont with(font);
    const float width = ui::sizeOfText(words).x;
    spans.push_back({words, font, std::exchange(starts_word, false), width});
    rest.remove_prefix(std::min(end + ticks, rest.size()));
  }
  return spans;
}

void drawParagraph(const Paragraph& paragraph) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 origin = ImGui::GetCursorScreenPos();
  const float room = std::min(ImGui::GetContentRegionAvail().x, ui::px(800));
  const float indent = paragraph.bullet ? ui::px(18) : 0;
  const float leading = ui::px(22);
  if (paragraph.bullet) {
    list.AddCircleFilled({origin.x + ui::px(6), origin.y + ui::px(9)}, ui::px(2),
                         ui::color::kAccent);
  }

  const std::vector<Span> spans = spansOf(paragraph.text);
  ImVec2 pen{indent, 0};
  for (auto span = spans.begin(); span != spans.end(); ++span) {
    if (span->starts_word && pen.x > indent) {
      float word = span->width;
      for (auto next = span + 1; next != spans.end() && !next->starts_word; ++next) {
        word += next->width;
      }
      pen.x += ui::px(4);
      if (pen.x + word > room) pen = {indent, pen.y + leading};
    }
    const ImU32 color = span->font == ui::Font::kCode     ? kInlineCodeColor
                        : span->font == ui::Font::kStrong ? ui::rgb(0xffffff)
                                                          : kProseColor;
    const ui::WithFont with(span->font);
    ui::drawText({origin.x + pen.x, origin.y + pen.y}, color, span->words);
    pen.x += span->width;
  }
  ImGui::Dummy({room, pen.y + leading - (paragraph.bullet ? ui::px(3) : 0)});
}

}  // namespace

void drawHeading(std::string_view words) {
  drawGap(4);
  ui::text(words, ui::color::kAccent, ui::Font::kStrong);
}

void drawSection(const Section& section) {
  if (!section.heading.empty()) drawHeading(section.heading);
  for (const Paragraph& paragraph : section.paragraphs) drawParagraph(paragraph);
  drawGap(0);
}

void drawCaption(std::string_view words) {
  ui::note(words);
  drawGap(0);
}

void drawOutput(const std::string& output) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 padding = ImGui::GetStyle().WindowPadding;
  const float width = ImGui::GetContentRegionAvail().x;
  const float wrap = width - 2 * padding.x;
  const ui::WithFont with(ui::Font::kCode);
  ImGui::Dummy(
      {width, ImGui::CalcTextSize(output.c_str(), nullptr, false, wrap).y + 2 * padding.y});
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, ImGui::GetItemRectMax(), ui::color::kBar, ui::px(8));
  list.AddText(nullptr, 0, {corner.x + padding.x, corner.y + padding.y}, ui::color::kText,
               output.c_str(), nullptr, wrap);
}

void drawGap(float height) {
  ImGui::Dummy({0, ui::px(height)});
}

bool drawChoice(const std::string& name, std::string_view label, bool chosen) {
  const ImU32 lit = ImGui::GetColorU32(ImGuiCol_Header);
  ImGui::PushStyleColor(ImGuiCol_Button, chosen ? lit : ui::color::kControl);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, chosen ? lit : ui::color::kHovered);
  const bool clicked = ImGui::Button((std::string(label) + "##" + name).c_str());
  ImGui::PopStyleColor(2);
  ui::reportWidget(name);
  return clicked;
}

void drawLabelAbove(std::string_view words) {
  // A text widget would sink to the baseline of the buttons in the group before it.
  const ui::WithFont with(ui::Font::kSmall);
  ui::drawText(ImGui::GetCursorScreenPos(), ui::color::kMuted, words);
  ImGui::Dummy({0, ImGui::GetFontSize()});
}

void drawControl(const Control& control, int& value) {
  const std::string name = "tutorial/" + std::string(control.option);
  const bool by_one = control.steps == Control::Steps::kByOne;
  const auto step_button = [&](const char* label, const char* suffix, bool enabled) {
    const ui::DisabledIf disabled(!enabled);
    const bool pressed = ui::button(label, "", ui::px(30));
    ui::reportWidget(name + suffix);
    return pressed;
  };

  std::int64_t wanted = value;
  ImGui::PushID(name.c_str());
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ui::px(2), ui::px(3)});
  ImGui::BeginGroup();
  drawLabelAbove(control.label);
  if (step_button(by_one ? "−" : "÷2", "/less", value > control.min)) {
    wanted = by_one ? wanted - 1 : wanted / 2;
  }
  ImGui::SameLine();
  if (double typed = value; ui::numberBox(name, typed, {.per_pixel = 0, .whole = true},
                                          ui::px(control.max > 1000000 ? 100 : 56), {})) {
    wanted = std::llround(typed);
  }
  ImGui::SameLine();
  if (step_button(by_one ? "+" : "×2", "/more", value < control.max)) {
    wanted = by_one ? wanted + 1 : wanted * 2;
  }
  ImGui::PopStyleVar();
  ImGui::EndGroup();
  ImGui::PopID();

  value = static_cast<int>(std::clamp<std::int64_t>(wanted, control.min, control.max));
  if (control.steps == Control::Steps::kPowersOfTwo) value = std::bit_floor<unsigned>(value);
  ui::reportNumber(name, value);
}

void sameLineIfRoom(float width, float gap) {
  const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
  if (ImGui::GetItemRectMax().x + ui::px(gap + width) <= right) ImGui::SameLine(0, ui::px(gap));
}

std::string showTime(double ms) {
  if (ms >= 999.5) return text(ms < 1e5 ? "%.3g s" : "%.0f s", ms / 1000);
  if (ms >= 0.9995) return text("%.3g ms", ms);
  return ms >= 0.0009995 ? text("%.3g µs", ms * 1e3) : text("%.0f ns", ms * 1e6);
}

std::string showAmount(long long count, std::string_view thing) {
  return showCount(count) + ' ' + std::string(thing) + (count == 1 ? "" : "s");
}

}  // namespace metamarch::tutorial
