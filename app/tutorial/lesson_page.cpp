#include "app/tutorial/lesson_page.hpp"

#include <algorithm>
#include <array>

#include "app/tutorial/canvas.hpp"
#include "app/tutorial/results_view.hpp"
#include "app/tutorial/sources.hpp"
#include "app/tutorial/widgets.hpp"
#include "app/ui/icons.hpp"
#include "app/ui/test_report.hpp"
#include "metamarch/io.hpp"

namespace metamarch::tutorial {
namespace {

using namespace ui::color;

constexpr float kSourceWidth = 876;  // Enough for a hundred columns.
constexpr float kLeastTextWidth = 780;
constexpr float kMostTextWidth = 1000;

void drawOutcome(const Lesson& lesson, const Report& report, const Values& values) {
  constexpr std::array kStates{"running", "done", "cancelled", "failed"};
  ui::reportText("tutorial/state", kStates[static_cast<int>(report.state)]);
  ui::reportText("tutorial/failure", report.failure);
  if (report.state == Report::State::kFailed)
    ui::text("It failed: " + report.failure + '.', kError);
  if (report.state == Report::State::kCancelled) ui::text("Cancelled.", kWarning);
  if (report.state == Report::State::kDone && report.values != values) {
    std::string settings = "From a run with other settings.";
    for (std::size_t i = 0; i < values.size(); ++i) {
      settings.append(" ").append(lesson.controls[i].label).append(text(": %d.", report.values[i]));
    }
    drawCaption(settings);
  }
}

}  // namespace

LessonPage::LessonPage(const Lesson& lesson)
    : lesson_(lesson),
      chapter_(readChapter(lesson.name)),
      values_(lesson.initialValues()),
      figures_(makeFigures(lesson.id)),
      code_(lesson) {}

bool LessonPage::draw(const Surroundings& around, const Chapter* next) {
  const float room = Canvas::availableWidth();
  const bool side_by_side = room >= kLeastTextWidth + kSourceWidth;
  const float width = std::min(side_by_side ? room - kSourceWidth : room, kMostTextWidth);
  bool wants_next = false;

  ImGui::BeginChild("lesson", {ui::px(width), 0});
  drawToolbar(around, !side_by_side);
  if (shows_source_ && !side_by_side) {
    code_.draw();
  } else {
    ImGui::BeginChild("text", {0, 0}, {}, ImGuiWindowFlags_AlwaysVerticalScrollbar);
    drawBody(around, !side_by_side);
    wants_next = next != nullptr && drawNextButton(*next);
    ImGui::EndChild();
    ui::reportWidget("tutorial/text");
  }
  ImGui::EndChild();

  if (side_by_side) {
    ImGui::SameLine(0, ui::px(12));
    ImGui::BeginChild("source");
    code_.draw();
    ImGui::EndChild();
  }
  return wants_next;
}

void LessonPage::drawToolbar(const Surroundings& around, bool offer_source) {
  ui::text(chapter_.title, kText, ui::Font::kHeading);
  ImGui::SameLine(ImGui::GetWindowWidth() - ui::px(offer_source ? 234 : 98));
  if (offer_source) {
    if (drawChoice("tutorial/show/lesson", "Lesson", !shows_source_)) shows_source_ = false;
    ImGui::SameLine(0, ui::px(2));
    if (drawChoice("tutorial/show/source", "Source", shows_source_)) shows_source_ = true;
    ImGui::SameLine(0, ui::px(12));
  }
  if (ui::button("Save .cu…", "One file of your own, to change and build with nvcc")) {
    const auto write = [&lesson = lesson_, values = values_](const std::filesystem::path& path) {
      const std::string name = path.filename();
      writeFile(path, standaloneSource(lesson, values, name));
      return buildCommand(name);
    };
    around.save({std::string(lesson_.file), write});
  }

  for (std::size_t i = 0; i < values_.size(); ++i) {
    drawControl(lesson_.controls[i], values_[i]);
    sameLineIfRoom(120, 14);
  }
  drawRunButton(around);
  drawGap(0);
  ImGui::Separator();
}

void LessonPage::drawRunButton(const Surroundings& around) {
  const Lesson* running = around.runner.lesson();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ui::px(6), ui::px(3)});
  ImGui::BeginGroup();
  const bool ours = running == &lesson_ && !reports_.empty();
  const std::string status = ours                 ? reports_.back().work
                             : running != nullptr ? std::string(running->name) + " is running"
                                                  : "";
  drawLabelAbove(status);
  if (running == nullptr) {
    if (ui::button("Run", "Run and time the lesson with these settings", ui::px(90),
                   ui::Emphasis::kPrimary, ui::icon::kPlay)) {
      start(around, {values_});
    }
  } else {
    if (ui::button("Cancel", "Stop, and keep the results so far", ui::px(90)))
      around.runner.cancel();
    ImGui::SameLine();
    ImGui::ProgressBar(static_cast<float>(around.runner.share()), {-ui::px(10), 0});
  }
  ImGui::PopStyleVar();
  ImGui::EndGroup();
}

void LessonPage::drawBody(const Surroundings& around, bool with_code) {
  const FigureInput input{values_, reports_, around.gpu, around.scene, around.options};
  const std::size_t last = chapter_.sections.size() - 1;  // "Try this", which follows the results.
  drawGap(0);
  for (std::size_t section = 0; section < last; ++section) {
    drawSection(chapter_.sections[section]);
    figures_->drawUnder(section, input);
  }
  if (with_code) {
    drawHeading("The code that runs on the GPU");
    drawExcerpt("kernels", kernelLines(lesson_));
  }
  drawResults(around, input);
  drawSection(chapter_.sections[last]);
  if (with_code) {
    drawHeading("The code that runs on the host");
    drawExcerpt("host", hostLines(lesson_));
  }
}

void LessonPage::drawResults(const Surroundings& around, const FigureInput& input) {
  const Report* report = reports_.empty() ? nullptr : &reports_.back();
  drawHeading("Results");
  // The page grows as results arrive, so one jump would fall short.
  if (ImGui::GetIO().MouseWheel != 0 || ImGui::IsMouseDragging(0)) follows_results_ = false;
  if (follows_results_) ImGui::SetScrollHereY(0.02F);
  follows_results_ = follows_results_ && around.runner.lesson() == &lesson_;

  if (report != nullptr) drawOutcome(lesson_, *report, values_);
  drawTimeCards(report, around.gpu);
  start(around, figures_->drawWithResults(input));
  if (report != nullptr) drawResultDetails(*report);
}

void LessonPage::start(const Surroundings& around, const std::vector<Values>& runs) {
  if (runs.empty()) return;
  std::vector<Request> requests;
  requests.reserve(runs.size());
  for (const Values& values : runs) {
    requests.push_back({&lesson_, values, {}, around.scene, around.options});
  }
  around.runner.start(std::move(requests));
  shows_source_ = false;
  follows_results_ = true;
}

bool drawNextButton(const Chapter& next) {
  drawGap(6);
  const bool clicked =
      ui::button(("Next: " + next.title + "  →").c_str(), "", 0, ui::Emphasis::kPrimary);
  drawGap(10);
  return clicked;
}

}  // namespace metamarch::tutorial
