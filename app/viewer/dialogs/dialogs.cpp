#include "app/viewer/dialogs/dialogs.hpp"

#include <algorithm>
#include <array>

#include "app/ui/compat.hpp"
#include "app/ui/fields.hpp"
#include "app/ui/test_report.hpp"
#include "base/text.hpp"

namespace metamarch::viewer {
namespace {

using ui::px;

class Question final : public Dialog {
 public:
  Question(std::string title, std::string text, std::array<Answer, 3> answers)
      : title_(std::move(title)), text_(std::move(text)), answers_(std::move(answers)) {}

  std::string title() const override { return title_; }

  void draw(Studio& studio) override {
    ui::text(text_);
    const int pressed = buttonRow({answers_[0].label, answers_[1].label, answers_[2].label});
    if (pressed >= 0) choose(studio, answers_[pressed]);
  }

  void accept(Studio& studio) override { choose(studio, answers_.back()); }

 private:
  static void choose(Studio& studio, const Answer& answer) {
    studio.show(nullptr);
    if (answer.then) studio.later(answer.then);
  }

  std::string title_;
  std::string text_;
  std::array<Answer, 3> answers_;
};

}  // namespace

void drawDialog(Studio& studio, const ui::Events& events) {
  constexpr const char* kId = "dialog";
  Dialog* dialog = studio.dialog.get();
  ui::reportText("dialog", dialog != nullptr ? dialog->title() : "");
  ui::setDimmed(dialog != nullptr);
  if (dialog != nullptr && !ImGui::IsPopupOpen(kId)) ImGui::OpenPopup(kId);
  if (!ImGui::IsPopupOpen(kId)) return;

  const ImVec2 display = ImGui::GetIO().DisplaySize;
  const float width = std::min(px(dialog != nullptr ? dialog->width() : 0), display.x);
  ImGui::SetNextWindowPos({display.x / 2, display.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, display.y});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(px(20), px(16)));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(10));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  const bool open = ImGui::BeginPopupModal(
      kId, nullptr,
      ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar(3);
  if (!open) return;
  if (dialog == nullptr) {
    ImGui::CloseCurrentPopup();
  } else {
    ui::text(dialog->title(), ui::color::kText, ui::Font::kHeading);
    ImGui::Spacing();
    dialog->draw(studio);
    if (events.pressed(SDLK_ESCAPE)) dialog->cancel(studio);
    if (events.pressed(SDLK_RETURN)) dialog->accept(studio);
  }
  ImGui::EndPopup();
}

int buttonRow(std::initializer_list<const char*> labels) {
  const float width = px(96);
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  ImGui::Dummy({0, px(4)});
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x + gap -
                       labels.size() * (width + gap));
  int pressed = -1;
  for (const char* const& label : labels) {
    const bool last = &label + 1 == labels.end();
    if (ui::button(label, {}, width, last ? ui::Emphasis::kPrimary : ui::Emphasis::kNormal))
      pressed = &label - labels.begin();
    if (!last) ImGui::SameLine();
  }
  return pressed;
}

bool drawProgress(std::string_view stage, double share) {
  ui::text(stage, ui::color::kMuted);
  ImGui::ProgressBar(share, {-FLT_MIN, px(8)}, "");
  return buttonRow({"Cancel"}) == 0;
}

void samplesField(const Document& document, int& samples) {
  if (document.isVolume()) return;
  if (document.cell) return ui::readout("Cell", showNumber(*document.cell) + ", as in the window");
  ui::wholeNumber("Samples", samples, 2, kMaxAxisSamples,
                  "Along the longest side. More give finer detail. Click to type any number.");
}

std::shared_ptr<Dialog> question(std::string title, std::string text,
                                 std::array<Answer, 3> answers) {
  return std::make_shared<Question>(std::move(title), std::move(text), std::move(answers));
}

}  // namespace metamarch::viewer
