// The figures that belong to one page of the tutorial.
#pragma once

#include <memory>
#include <span>

#include "app/tutorial/lesson_run.hpp"

namespace metamarch::tutorial {

struct FigureInput {
  const Values& values;             ///< As the controls stand now.
  std::span<const Report> reports;  ///< The page's runs, the latest last.
  const BackendStatus& gpu;
  const Scene& scene;
  const MeshOptions& options;
};

class Figures {
 public:
  virtual ~Figures() = default;

  /// What goes under a section of the page's text. Most pages use only section 0.
  virtual void drawUnder(std::size_t section, const FigureInput& input) = 0;

  /// What goes among the results. Returns the values to run the lesson with next, if any.
  virtual std::vector<Values> drawWithResults(const FigureInput& /*input*/) { return {}; }
};

std::unique_ptr<Figures> makeFigures(LessonId lesson);
std::unique_ptr<Figures> makeIntroductionFigures();

/// These three are long enough for files of their own.
std::unique_ptr<Figures> makeGridFigures();
std::unique_ptr<Figures> makeTreeFigures();
std::unique_ptr<Figures> makeMarchingFigures();

}  // namespace metamarch::tutorial
