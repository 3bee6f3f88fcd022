#include "app/tutorial/tutorial_tab.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "app/tutorial/canvas.hpp"
#include "app/tutorial/lab/exercise_page.hpp"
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
constexpr float kContentsWidth = 212;

}  // namespace

/// Pages are numbered from the introduction, through the lessons and the exercises, to free play.
struct TutorialTab::State {
  explicit State(const std::filesystem::path& folder) {
    for (const Lesson& lesson : lessons()) pages.emplace_back(lesson);
    for (const lab::Exercise& exercise : lab::exercises()) exercises.emplace_back(exercise, folder);
    exercises.emplace_back(lab::freePlay(), folder);
  }

  /// Takes in the news of whatever is running, and returns whether anything was.
  bool poll() {
    const Lesson* running = runner.lesson();
    if (running != nullptr) runner.poll(pages[static_cast<int>(running->id)].reports());
    bool busy = running != nullptr;
    for (ExercisePage& page : exercises) {
      busy |= page.poll();
      if (&page != exerciseAt(shown)) page.leave();
    }
    return busy;
  }

  ExercisePage* exerciseAt(std::size_t page) {
    return page > pages.size() ? &exercises[page - pages.size() - 1] : nullptr;
  }
  /// Null past the last page.
  const Chapter* chapterAt(std::size_t page) {
    if (page > pages.size() + exercises.size()) return nullptr;
    return page > pages.size() ? &exerciseAt(page)->chapter() : &pages[page - 1].chapter();
  }
  std::vector<lab::Submission> passedStages() const;

  void drawContents();
  void drawEntry(std::size_t page, const std::string& name, std::string_view title,
                 std::size_t number, bool ticked);
  void drawIntroduction(const Surroundings& around);

  BackendStatus gpu = backendStatus(Backend::kCuda);
  Scene stand_in = builtinScene("classic").value_or(Scene());
  Chapter introduction = readChapter(kIntroduction);
  std::unique_ptr<Figures> introduction_figures = makeIntroductionFigures();
  std::deque<LessonPage> pages;
  std::deque<ExercisePage> exercises;
  std::size_t shown = 0;
  bool follows_shown = false;  ///< Whether the contents should scroll to it.
  Runner runner;
};

std::vector<lab::Submission> TutorialTab::State::passedStages() const {
  std::vector<lab::Submission> stages;
  for (const ExercisePage& page : exercises) {
    const std::optional<std::string>& passed = page.work().passed();
    if (passed && page.exercise().shows == lab::Exercise::Shows::kMetaballs) {
      stages.push_back({&page.exercise(), *passed});
    }
  }
  return stages;
}

void TutorialTab::State::drawEntry(std::size_t page, const std::string& name,
                                   std::string_view title, std::size_t number, bool ticked) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  if (ImGui::InvisibleButton(name.c_str(), {ImGui::GetContentRegionAvail().x, ui::px(26)}))
    shown = page;
  ui::reportWidget("tutorial/page/" + name);
  ui::reportNumber("tutorial/tick/" + name, static_cast<int>(ticked));
  if (page == shown) ui::reportText("tutorial/page", name);
  if (page == shown && std::exchange(follows_shown, false)) ImGui::SetScrollHereY();

  if (page == shown || ImGui::IsItemHovered()) {
    ImGui::GetWindowDrawList()->AddRectFilled(
        corner, ImGui::GetItemRectMax(),
        page == shown ? ImGui::GetColorU32(ImGuiCol_Header) : kControl, ui::px(6));
  }
  const ui::WithFont with(ui::Font::kSmall);
  const std::string mark = ticked ? "✓" : number > 0 ? std::to_string(number) : "";
  const float y = corner.y + ui::px(6);
  ui::drawText({corner.x + ui::px(20) - ui::sizeOfText(mark).x, y}, ticked ? kGood : kMuted, mark);
  ui::drawText({corner.x + ui::px(27), y}, kText, title);
}

void TutorialTab::State::drawContents() {
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, ui::px(2)});
  drawEntry(0, "start", "Start here", 0, false);
  drawHeading("Lessons");
  for (std::size_t i = 0; i < pages.size(); ++i) {
    const bool verified = std::ranges::any_of(pages[i].reports(), [](const Report& report) {
      return report.state == Report::State::kDone &&
             (report.verified() == true || report.verifiedInEmulator() == true);
    });
    drawEntry(i + 1, std::string(lessons()[i].name), pages[i].chapter().title, i + 1, verified);
  }
  drawHeading("The lab");
  for (std::size_t i = 0; i < exercises.size(); ++i) {
    const ExercisePage& page = exercises[i];
    drawEntry(pages.size() + i + 1, std::string(page.exercise().name), page.chapter().title,
              i + 1 < exercises.size() ? i + 1 : 0, page.work().passed().has_value());
  }
  ImGui::PopStyleVar();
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

bool TutorialTab::editing() const {
  return state_ && state_->exerciseAt(state_->shown) != nullptr;
}

void TutorialTab::draw(const TabContext& context) {
  if (!state_) state_ = std::make_unique<State>(context.folder);
  State& state = *state_;
  state.poll();
  const bool live = context.scene != nullptr && context.scene->elements.size() <= kMostElements;
  const MeshOptions options = live ? context.options : MeshOptions{.time = context.options.time};
  const Surroundings around{state.runner, state.gpu, live ? *context.scene : state.stand_in,
                            options, context.save};

  ImGui::BeginChild("contents", {ui::px(kContentsWidth), 0});
  state.drawContents();
  ImGui::EndChild();
  ui::reportWidget("tutorial/contents");

  ImGui::SameLine(0, ui::px(14));
  const std::size_t page = state.shown;
  const Chapter* next = state.chapterAt(page + 1);
  ImGui::PushID(static_cast<int>(page));  // Each page keeps its own place.
  if (page == 0) {
    state.drawIntroduction(around);
  } else if (ExercisePage* exercise = state.exerciseAt(page)) {
    if (exercise->draw(context, state.passedStages(), next)) ++state.shown;
  } else if (state.pages[page - 1].draw(around, next)) {
    ++state.shown;
  }
  ImGui::PopID();
  state.follows_shown = state.shown != page;
}

}  // namespace metamarch::tutorial
