#include "app/tutorial/code_view.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

#include "app/tutorial/canvas.hpp"
#include "app/tutorial/sources.hpp"
#include "app/tutorial/widgets.hpp"
#include "app/ui/compat.hpp"
#include "app/ui/test_report.hpp"

namespace metamarch::tutorial {
namespace {

constexpr float kLeading = 19;
constexpr ImU32 kCommentColor = ui::rgb(0x8891a6);
constexpr ImU32 kPlainColor = ui::rgb(0xd6dae6);

ImU32 colorOfWord(std::string_view word) {
  constexpr std::string_view kKeywords =
      " auto bool catch char class const constexpr decltype double else explicit extern false float"
      " for if inline int long namespace nullptr private public return size_t sizeof static struct"
      " template throw true try uint32_t unsigned using virtual void while ";
  constexpr std::string_view kBuiltIns = " threadIdx blockIdx blockDim gridDim dim3 atomicAdd cub ";
  if (std::isdigit(static_cast<unsigned char>(word[0])) != 0) return kHostColor;
  const std::string spaced = std::string(1, ' ').append(word).append(1, ' ');
  if (word.starts_with("__") || word.starts_with("cuda") ||
      kBuiltIns.find(spaced) != std::string_view::npos) {
    return kDeviceColor;
  }
  return kKeywords.find(spaced) != std::string_view::npos ? ui::color::kAccent : kPlainColor;
}

struct Token {
  std::size_t length;
  ImU32 color;
};

/// The token that `rest` starts with. No token of the lessons runs over two lines.
Token firstToken(std::string_view rest) {
  const auto through = [rest](std::string_view end) {
    return std::min(rest.find(end, 1), rest.size() - end.size()) + end.size();
  };
  const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c > 127; };
  if (rest.starts_with("//") || rest[0] == '#') return {rest.size(), kCommentColor};
  if (rest.starts_with("/*")) return {through("*/"), kCommentColor};
  if (rest[0] == '"') return {through("\""), kCopyColor};
  if (rest.starts_with("<<<") || rest.starts_with(">>>")) return {3, kDeviceColor};
  const std::size_t length = std::find_if_not(rest.begin(), rest.end(), in_word) - rest.begin();
  return length == 0 ? Token{1, kPlainColor} : Token{length, colorOfWord(rest.substr(0, length))};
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
  for (std::size_t done = 0; done < line.size();) {
    const Token token = firstToken(line.substr(done));
    ui::drawText({at.x + margin + column * done, at.y + ui::px(1)}, token.color,
                 line.substr(done, token.length));
    done += token.length;
  }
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

}  // namespace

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
