// One exercise's page: its goal and hints, the editor, the findings and the pictures.
#pragma once

#include <memory>
#include <optional>

#include "app/lab/work.hpp"
#include "app/tutorial/guide.hpp"
#include "app/tutorial/lab/attempt.hpp"
#include "app/tutorial/lab/editor.hpp"
#include "app/tutorial/lab/trace_view.hpp"
#include "app/tutorial/tutorial_tab.hpp"

namespace metamarch::tutorial {

class ExercisePage {
 public:
  ExercisePage(const lab::Exercise& exercise, const std::filesystem::path& folder);

  const lab::Exercise& exercise() const { return exercise_; }
  const Chapter& chapter() const { return chapter_; }
  const lab::Work& work() const { return work_; }

  /// Takes in news of a run. Returns whether more is on its way.
  bool poll();
  /// For when another page is shown: a check goes on, but the surface stops.
  void leave();

  /// Fills the current window. `stages` are the mesher's kernels that have passed. Returns whether
  /// the user asked for the next page.
  bool draw(const TabContext& context, const std::vector<lab::Submission>& stages,
            const Chapter* next);

 private:
  const lab::Verdict* verdict() const {
    return attempt_ ? attempt_->news().verdict.get() : nullptr;
  }
  bool plays() const { return &exercise_ == &lab::freePlay(); }
  /// A line of the text that was run, in the text as it is now.
  int lineNow(int line) const;

  void start(const TabContext& context, std::vector<lab::Submission> stages);
  bool drawToolbar();
  void drawEditor(float height);
  void drawGoal();
  bool drawOutcome(const Chapter* next);
  void drawFinding(const lab::Finding& finding, int number);
  void drawSurface(const TabContext& context);
  void drawPictures();

  const lab::Exercise& exercise_;
  Chapter chapter_;
  lab::Work work_;
  Editor editor_;
  std::size_t hints_shown_ = 0;  ///< One more than there are shows the solution.
  std::shared_ptr<Attempt> attempt_;
  std::shared_ptr<const Mesh> mesh_;  ///< The latest, which stays up while the next run is checked.
  std::optional<TraceView> trace_view_;
  int pointed_line_ = 0;  ///< In a picture.
  bool scrolls_to_outcome_ = false;
};

}  // namespace metamarch::tutorial
