// One lesson's page: its controls, text, figures, results and source.
#pragma once

#include <memory>
#include <vector>

#include "app/tutorial/code_view.hpp"
#include "app/tutorial/figures/figures.hpp"
#include "app/tutorial/guide.hpp"
#include "app/tutorial/runner.hpp"
#include "app/tutorial/tutorial_tab.hpp"

namespace metamarch::tutorial {

/// What all pages share.
struct Surroundings {
  Runner& runner;
  const BackendStatus& gpu;
  const Scene& scene;
  const MeshOptions& options;
  const std::function<void(const LessonFile&)>& save;
};

class LessonPage {
 public:
  explicit LessonPage(const Lesson& lesson);

  const Chapter& chapter() const { return chapter_; }
  std::vector<Report>& reports() { return reports_; }

  /// Fills the current window. Returns whether the user asked for the next page.
  bool draw(const Surroundings& around, const Chapter* next);

 private:
  void drawToolbar(const Surroundings& around, bool offer_source);
  void drawRunButton(const Surroundings& around);
  void drawBody(const Surroundings& around, bool with_code);
  void drawResults(const Surroundings& around, const FigureInput& input);
  void start(const Surroundings& around, const std::vector<Values>& runs);

  const Lesson& lesson_;
  Chapter chapter_;
  Values values_;
  std::vector<Report> reports_;
  std::unique_ptr<Figures> figures_;
  CodeView code_;
  bool shows_source_ = false;     ///< In place of the text, where there is no room for both.
  bool follows_results_ = false;  ///< Keeps them in view from a click on Run until the run ends.
};

/// A button that leads on to a chapter.
bool drawNextButton(const Chapter& next);

}  // namespace metamarch::tutorial
