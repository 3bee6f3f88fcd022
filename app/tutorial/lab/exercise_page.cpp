#include "app/tutorial/lab/exercise_page.hpp"

#include <algorithm>
#include <utility>

#include "app/tutorial/canvas.hpp"
#include "app/tutorial/code_view.hpp"
#include "app/tutorial/sources.hpp"
#include "app/tutorial/widgets.hpp"
#include "app/ui/icons.hpp"
#include "app/ui/test_report.hpp"
#include "base/text.hpp"

namespace metamarch::tutorial {
namespace {

using namespace ui::color;
using Shows = lab::Exercise::Shows;

constexpr float kEditorWidth = 636;  // Enough for the 72 columns of a starting file.
constexpr float kLeastSideWidth = 380;

/// In the order of Finding::Kind.
constexpr std::array kFindingTitles{"A compiler error", "Out of bounds",  "A race",
                                    "A missed barrier", "A crash",        "A timeout",
                                    "A wrong result",   "Right, but slow"};

ImU32 colorOfFinding(const lab::Finding& finding) {
  return finding.kind == lab::Finding::Kind::kSlowAccess ? kWarning : kError;
}

bool asksToRun(const ui::KeyPress& key) {
  return key.key == SDLK_F5 ||
         (key.control && (key.key == SDLK_RETURN || key.key == SDLK_KP_ENTER));
}

}  // namespace

ExercisePage::ExercisePage(const lab::Exercise& exercise, const std::filesystem::path& folder)
    : exercise_(exercise), chapter_(readChapter(exercise)), work_(exercise, folder) {}

int ExercisePage::lineNow(int line) const {
  return lab::followLine(attempt_->submission().source, work_.buffer.text(), line);
}

bool ExercisePage::poll() {
  if (!attempt_) return false;
  if (attempt_->poll()) {
    if (verdict()->passed() && !plays()) work_.recordPass(attempt_->submission().source);
    if (verdict()->ran() && !plays()) trace_view_.emplace(attempt_->news().verdict);
    if (!attempt_->live()) mesh_.reset();
    scrolls_to_outcome_ = true;
  }
  if (attempt_->news().mesh) mesh_ = attempt_->news().mesh;
  return attempt_->busy();
}

void ExercisePage::leave() {
  if (attempt_ && !attempt_->checking() && !attempt_->exporting()) attempt_->stop();
}

void ExercisePage::start(const TabContext& context, std::vector<lab::Submission> stages) {
  std::erase_if(stages, [&](const lab::Submission& stage) {
    return stage.exercise == &exercise_ || exercise_.shows != Shows::kMetaballs;
  });
  attempt_.reset();
  trace_view_.reset();
  attempt_ = std::make_shared<Attempt>(lab::Submission{&exercise_, work_.buffer.text()},
                                       std::move(stages), context.wake);
}

bool ExercisePage::draw(const TabContext& context, const std::vector<lab::Submission>& stages,
                        const Chapter* next) {
  work_.synchronise();
  if (context.has_keyboard) editor_.takeInput(work_.buffer, context.keys);
  if (attempt_) attempt_->advance();

  ImGui::BeginChild("exercise");
  const bool by_key = context.has_keyboard && std::ranges::any_of(context.keys, asksToRun);
  if (drawToolbar() || by_key) start(context, stages);

  bool wants_next = false;
  const ImVec2 room = ImGui::GetContentRegionAvail();
  if (room.x >= ui::px(kEditorWidth + kLeastSideWidth)) {
    ImGui::BeginChild("code", {std::max(ui::px(kEditorWidth), room.x / 2), 0});
    drawEditor(std::round(0.62F * room.y));
    ImGui::BeginChild("outcome");
    wants_next = drawOutcome(next);
    ImGui::EndChild();
    ImGui::EndChild();
    ImGui::SameLine(0, ui::px(14));
    ImGui::BeginChild("side", {0, 0}, {}, ImGuiWindowFlags_AlwaysVerticalScrollbar);
    drawGoal();
  } else {
    drawEditor(std::round(0.46F * room.y));
    ImGui::BeginChild("side", {0, 0}, {}, ImGuiWindowFlags_AlwaysVerticalScrollbar);
    drawGoal();
    if (scrolls_to_outcome_)
      ImGui::SetScrollFromPosY(ImGui::GetCursorScreenPos().y - ImGui::GetWindowPos().y, 0);
    wants_next = drawOutcome(next);
  }
  scrolls_to_outcome_ = false;
  drawSurface(context);
  drawPictures();
  ImGui::EndChild();
  ui::reportWidget("tutorial/text");
  ImGui::EndChild();
  work_.synchronise();
  return wants_next;
}

bool ExercisePage::drawToolbar() {
  ui::text(chapter_.title, kText, ui::Font::kHeading);
  ImGui::SameLine(ImGui::GetWindowWidth() - ui::px(206));
  if (ui::button("Start over", "Go back to the starting file. Ctrl+Z brings your text back",
                 ui::px(100))) {
    work_.buffer.replaceAll(std::string(exercise_.startingFile()));
  }
  ImGui::SameLine();
  if (attempt_ && attempt_->checking()) {
    if (ui::button("Cancel", "Stop the run", ui::px(100))) attempt_->stop();
    return false;
  }
  return ui::button("Run", "Compile, run and check it (Ctrl+Enter)", ui::px(100),
                    ui::Emphasis::kPrimary, ui::icon::kPlay);
}

void ExercisePage::drawEditor(float height) {
  std::vector<Mark> marks;
  std::string lines;
  if (verdict() != nullptr) {
    if (pointed_line_ > 0) marks.push_back({lineNow(pointed_line_), kAccent});
    for (const lab::Finding& finding : verdict()->findings) {
      marks.push_back({lineNow(finding.line), colorOfFinding(finding), finding.message});
    }
    std::erase_if(marks, [](const Mark& mark) { return mark.line == 0; });
  }
  for (const Mark& mark : marks) (lines += lines.empty() ? "" : " ") += std::to_string(mark.line);
  ui::reportText("lab/marks", lines);
  editor_.draw(work_.buffer, height, marks);

  if (!work_.trouble().empty()) {
    ui::note("Your work is not being saved: " + work_.trouble() + '.', kError);
  } else if (!work_.file().empty()) {
    ui::note("Saved as you type, in " + work_.file().string() + ". Another editor may change it.");
  }
  ui::reportText("lab/trouble", work_.trouble());
}

void ExercisePage::drawGoal() {
  drawSection(chapter_.sections[0]);
  const Section& hints = chapter_.sections.back();
  if (plays()) return;
  const std::size_t count = hints.paragraphs.size();
  const auto first = hints.paragraphs.begin();
  if (hints_shown_ > 0)
    drawSection({"", {first, first + static_cast<int>(std::min(hints_shown_, count))}});
  if (hints_shown_ > count) {
    drawExcerpt("solution", splitLines(exercise_.solution()));
  } else {
    const char* label = hints_shown_ == 0      ? "A hint"
                        : hints_shown_ < count ? "Another hint"
                                               : "Show a solution";
    if (ui::button(label, "")) ++hints_shown_;
  }
}

bool ExercisePage::drawOutcome(const Chapter* next) {
  drawGap(0);
  const lab::Verdict* shown = verdict();
  const std::string failure = attempt_ && shown == nullptr ? attempt_->news().failure : "";
  ui::reportText("lab/failure", failure);
  ui::reportText("lab/state", !attempt_              ? "new"
                              : attempt_->checking() ? "running"
                              : shown == nullptr     ? "stopped"
                              : shown->passed()      ? "passed"
                                                     : "failed");
  if (shown == nullptr) {
    if (!failure.empty())
      ui::text("It did not run: " + failure + '.', kError);
    else
      ui::text(attempt_ ? "Compiling and running…" : "Press Run, or Ctrl+Enter.", kMuted);
    return false;
  }

  bool wants_next = false;
  if (shown->passed() && !plays()) {
    ui::text("✓ Passed", kGood, ui::Font::kHeading);
    ImGui::SameLine(0, ui::px(16));
    wants_next = next != nullptr && ui::button(("Next: " + next->title + "  →").c_str(), "", 0,
                                               ui::Emphasis::kPrimary);
  }
  for (int i = 0; i < std::ssize(shown->findings); ++i) drawFinding(shown->findings[i], i);
  if (attempt_->submission().source != work_.buffer.text()) {
    ui::note("The text has changed since this run.", kWarning);
  }
  if (shown->ran())
    ui::note(shown->describeRun() + (plays() ? "" : '\n' + shown->describeCounts()));
  if (!shown->output.empty()) drawOutput(shown->output);
  return wants_next;
}

void ExercisePage::drawFinding(const lab::Finding& finding, int number) {
  const int line = lineNow(finding.line), kind = static_cast<int>(finding.kind);
  const std::string name = "lab/finding/" + std::to_string(number);
  ImGui::BeginGroup();
  const int named = line > 0 ? line : finding.line;
  ui::text(kFindingTitles[kind] + (named > 0 ? ", at line " + std::to_string(named) : ""),
           colorOfFinding(finding), ui::Font::kStrong);
  ui::text(finding.message);
  ImGui::EndGroup();
  ui::reportWidget(name);
  ui::reportText(name, emulator::kFindingNames[kind] + (": " + finding.message));
  if (line > 0 && ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (line > 0 && ImGui::IsItemClicked()) editor_.goToLine(work_.buffer, line);
  drawGap(0);
}

void ExercisePage::drawSurface(const TabContext& context) {
  if (mesh_) {
    const float width = ImGui::GetContentRegionAvail().x;
    drawGap(0);
    context.draw_mesh(
        mesh_, {width, std::round(std::min(0.72F * width, 0.8F * ImGui::GetWindowHeight()))});
    ui::reportNumber("lab/triangles", static_cast<double>(mesh_->triangles.size()));

    const ui::DisabledIf stopped(!attempt_->live());
    bool& playing = attempt_->playing;
    if (ui::iconButton(playing ? ui::icon::kPause : ui::icon::kPlay, "lab/play",
                       playing ? "Pause" : "Play", ui::Emphasis::kNormal)) {
      playing = !playing;
    }
    ImGui::SameLine();
    if (plays()) {
      if (ui::button("Export…", "Write the surface as it is now, finely meshed")) {
        playing = false;
        context.ask_for_mesh_file(
            [weak = std::weak_ptr(attempt_)](const std::filesystem::path& path) {
              if (const auto attempt = weak.lock()) attempt->exportTo(path);
            });
      }
      ImGui::SameLine();
    }
    std::string words = showAmount(std::ssize(mesh_->triangles), "triangle");
    words += attempt_->live() && attempt_->onGpu() ? ", on the GPU."
             : attempt_->live()                    ? ", in the emulator."
                                                   : ".";
    if (!plays()) (words += " Your kernels: ") += exercise_.kernel;
    for (const lab::Submission& other : attempt_->others())
      (words += ", ") += other.exercise->kernel;
    ImGui::AlignTextToFramePadding();
    ui::note(words);
    ui::reportText("lab/surface", words);
  }
  if (verdict() != nullptr) {
    const Attempt::News& news = attempt_->news();
    if (!news.failure.empty()) ui::text("The surface stopped: " + news.failure, kError);
    if (!news.exported.empty()) ui::text(news.exported);
    ui::reportText("lab/exported", news.exported);
  }
  if (plays()) drawSection(chapter_.sections.back());
}

void ExercisePage::drawPictures() {
  pointed_line_ = 0;
  if (!trace_view_) return;
  const bool lanes_first = exercise_.demands.busy_lanes;
  if (lanes_first) pointed_line_ = trace_view_->drawLanes();
  pointed_line_ = std::max(pointed_line_, trace_view_->drawMemory());
  if (!lanes_first) pointed_line_ = std::max(pointed_line_, trace_view_->drawLanes());
}

}  // namespace metamarch::tutorial
