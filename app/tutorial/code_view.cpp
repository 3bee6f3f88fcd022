#include "app/tutorial/code_view.hpp"

#include <string>

#include "app/tutorial/canvas.hpp"
#include "app/tutorial/sources.hpp"
#include "app/tutorial/widgets.hpp"
#include "app/ui/compat.hpp"
#include "app/ui/test_report.hpp"
#include "io/text.hpp"

namespace metamarch::tutorial {
namespace {

constexpr float kLeading = 19;
constexpr ImU32 kCommentColor = ui::rgb(0x8891a6);
constexpr ImU32 kPlainColor = ui::rgb(0xd6dae6);

ImU32 colorOfWord(std::string_view word) {
  constexpr std::string_view kKeywords =
      "auto bool break case catch char class const constexpr continue decltype do double else "
      "explicit extern false float float2 float3 float4 for if inline int int2 int3 int4 long "
      "namespace nullptr private public return short size_t sizeof static struct switch template "
      "throw true try typename uint32_t unsigned using virtual void volatile while";
  if (word.starts_with("__") || word.starts_with("cuda") || word.starts_with("atomic") ||
      io::isOneOf(word, "threadIdx blockIdx blockDim gridDim warpSize dim3 cub")) {
    return kDeviceColor;
  }
  return io::isOneOf(word, kKeywords) ? ui::color::kAccent : kPlainColor;
}

float columnWidth() {
  return ImGui::CalcTextSize("0123456789").x / 10;
}

/// Takes a line's room in the window, and draws it if it can be seen. The code font must be set.
void drawLine(std::string_view line, float margin) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float column = columnWidth();
  ImGui::Dummy({margin + column * line.size(), ui::px(kLeading)});
  if (!ImGui::IsItemVisible()) return;
  for (const lab::Token& token : lab::tokenize(line)) {
    const auto done = static_cast<float>(token.text.data() - line.data());
    ui::drawText({at.x + margin + column * done, at.y + ui::px(1)}, colorOf(token), token.text);
  }
}

}  // namespace

ImU32 colorOf(const lab::Token& token) {
  switch (token.kind) {
    case lab::Token::Kind::kComment:
      return kCommentColor;
    case lab::Token::Kind::kDirective:
    case lab::Token::Kind::kString:
      return kCopyColor;
    case lab::Token::Kind::kNumber:
      return kHostColor;
    case lab::Token::Kind::kWord:
      return colorOfWord(token.text);
    default:
      return token.text == "<<<" || token.text == ">>>" ? kDeviceColor : kPlainColor;
  }
}

ImVec2 sizeOfCodeCell() {
  return {columnWidth(), ui::px(kLeading)};
}

void beginCode(const char* id, float height, ImGuiWindowFlags flags) {
  ImGui::PushStyleColor(ImGuiCol_ChildBg, ui::color::kBar);
  ui::beginPaddedChild(id, {0, height}, flags | ImGuiWindowFlags_HorizontalScrollbar);
  ImGui::PopStyleColor();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  ui::pushFont(ui::font(ui::Font::kCode));
}

void endCode() {
  ImGui::PopFont();
  ImGui::PopStyleVar();
  ImGui::EndChild();
}

void drawExcerpt(const char* id, std::span<const std::string_view> lines) {
  const float height = ui::px(kLeading) * lines.size() + ui::px(24);
  beginCode(id, height, ImGuiWindowFlags_NoScrollWithMouse);
  for (const std::string_view line : lines) drawLine(line, 0);
  endCode();
}

CodeView::CodeView(const Lesson& lesson) : files_{lesson.file} {
  const std::vector<std::string_view> headers = headersOf(lesson.file);
  files_.insert(files_.end(), headers.rbegin(), headers.rend());
}

void CodeView::draw() {
  for (std::size_t i = 0; i < files_.size(); ++i) {
    if (i > 0) sameLineIfRoom(16 + 8 * files_[i].size(), 4);
    if (drawChoice("tutorial/file/" + std::string(files_[i]), files_[i], i == shown_)) shown_ = i;
  }
  beginCode(std::string(files_[shown_]).c_str(), 0, 0);
  drawLines(splitLines(sourceText(files_[shown_])));
  endCode();
  ui::reportText("tutorial/file", files_[shown_]);
}

void CodeView::drawLines(std::span<const std::string_view> lines) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float margin = 4 * columnWidth() + ui::px(4);
  bool in_kernel = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    in_kernel = in_kernel || lines[i].starts_with("__global__");
    if (in_kernel && !placed_) {
      ImGui::SetScrollHereY(0.35F);
      placed_ = true;
    }
    if (in_kernel) {  // What runs on the GPU stands out from what runs on the CPU.
      const float left = ImGui::GetWindowPos().x;
      list.AddRectFilled({left, at.y}, {left + ImGui::GetWindowWidth(), at.y + ui::px(kLeading)},
                         tint(kDeviceColor, 0.08F));
    }
    const std::string number = std::to_string(i + 1);
    list.AddText({at.x + columnWidth() * (3.0F - number.size()), at.y + ui::px(1)},
                 tint(in_kernel ? kDeviceColor : ui::color::kMuted, 0.55F), number.c_str());
    drawLine(lines[i], margin);
    in_kernel = in_kernel && lines[i] != "}";
  }
}

}  // namespace metamarch::tutorial
