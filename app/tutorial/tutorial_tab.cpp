#include "app/tutorial/tutorial_tab.hpp"

#include <algorithm>
#include <deque>

#include "app/tutorial/canvas.hpp"
#include "app/tutorial/lesson_page.hpp"
#include "app/tutorial/widgets.hpp"
#include "app/ui/compat.hpp"
#include "app/ui/test_report.hpp"
#include "metamarch/input.hpp"

namespace metamarch::tutorial {
namespace {

using namespace ui::color;

/// The lessons sum every element at every sample, which more than this would make sluggish.
constexpr std::size_t kMostElements = 2000;
constexpr float kContentsWidth = 172;

}  // namespace

struct TutorialTab::State {
  State() {
    for (const Lesson& lesson : lessons()) pages.emplace_back(lesson);
  }

  /// Takes in the running lesson's news, and returns whether there was one.
  bool poll() {
    const Lesson* running = runner.lesson();
    if (running != nullptr) runner.poll(pages[static_cast<int>(running->id)].reports());
    return running != nullptr;
  }

  void drawContents();
  void drawIntroduction(const Surroundings& around);

  BackendStatus gpu = backendStatus(Backend::kCuda);
  Scene stand_in = builtinScene("classic").value_or(Scene());
  Chapter introduction = readChapter(kIntroduction);
  std::unique_ptr<Figures> introduction_figures = makeIntroductionFigures();
  std::deque<LessonPage> pages;
  std::size_t shown = 0;  ///< The introduction is 0, and lessons count from 1.
  Runner runner;
};

void TutorialTab::State::drawContents() {
  drawGap(0);
  for (std::size_t i = 0; i <= pages.size(); ++i) {
    const std::string name(i == 0 ? "start" : lessons()[i - 1].name);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{ImGui::GetContentRegionAvail().x, ui::px(30)};
    if (ImGui::InvisibleButton(name.c_str(), size)) shown = i;
    ui::reportWidget("tutorial/page/" + name);
    if (i == shown) ui::reportText("tutorial/page", name);

    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (i == shown || ImGui::IsItemHovered()) {
      list.AddRectFilled(corner, ImGui::GetItemRectMax(),
                         i == shown ? ImGui::GetColorU32(ImGuiCol_Header) : kControl, ui::px(6));
    }
    const bool done = i > 0 && !pages[i - 1].reports().empty() &&
                      pages[i - 1].reports().back().state == Report::State::kDone;
    const std::string mark = done ? "✓" : i > 0 ? std::to_string(i) : "";
    const float y = corner.y + ui::px(7);
    list.AddText({corner.x + ui::px(8), y}, done ? kGood : kMuted, mark.c_str());
    list.AddText({corner.x + ui::px(26), y}, kText, i == 0 ? "Start here" : name.c_str());
  }
}

void TutorialTab::State::drawIntroduction(const Surroundings& around) {
  const float width = std::min(Canvas::availableWidth(), 840.0F);
  const float margin = std::max(Canvas::availableWidth() - width - kContentsWidth, 0.0F) / 2;
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ui::px(margin));
  ImGui::BeginChild("text", {ui::px(width), 0});
  ui::text(introduction.title, kText, ui::Font::kHeading);
  drawGap(0);
  const Values no_values;
  for (std::size_t section = 0; section < introduction.sections.size(); ++section) {
    drawSection(introduction.sections[section]);
    introduction_figures->drawUnder(section, {no_values, {}, gpu, around.scene, around.options});
  }
  if (drawNextButton(pages[0].chapter())) shown = 1;
  ImGui::EndChild();
  ui::reportWidget("tutorial/text");
}

TutorialTab::TutorialTab() = default;
TutorialTab::~TutorialTab() = default;

bool TutorialTab::busy() const {
  return state_ && state_->poll();
}

void TutorialTab::draw(const TabContext& context) {
  if (!state_) state_ = std::make_unique<State>();
  State& state = *state_;
  state.poll();
  const bool live = context.scene != nullptr && context.scene->elements.size() <= kMostElements;
  const MeshOptions options = live ? context.options : MeshOptions{.time = context.options.time};
  const Surroundings around{state.runner, state.gpu, live ? *context.scene : state.stand_in,
                            options, context.save};

  ImGui::BeginChild("contents", {ui::px(kContentsWidth), 0});
  state.drawContents();
  ImGui::EndChild();

  ImGui::SameLine(0, ui::px(14));
  ImGui::PushID(static_cast<int>(state.shown));  // Each page keeps its own place.
  if (const std::size_t page = state.shown; page == 0) {
    state.drawIntroduction(around);
  } else {
    const Chapter* next = page < state.pages.size() ? &state.pages[page].chapter() : nullptr;
    if (state.pages[page - 1].draw(around, next)) ++state.shown;
  }
  ImGui::PopID();
}

}  // namespace metamarch::tutorial
