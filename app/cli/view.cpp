// metamarch view: the window.
#include "app/cli/commands.hpp"
#include "app/cli/view_options.hpp"
#include "app/common/output_path.hpp"
#include "app/viewer/app.hpp"
#include "base/text.hpp"

namespace metamarch {
namespace {

class ViewCommand final : public Command {
 public:
  std::vector<Option> options() override {
    return joinOptions({
        arguments_.options(false),
        {choiceOption("--tab", "The page to start on", tab_,
                      {{"studio", viewer::Tab::kStudio}, {"tutorial", viewer::Tab::kTutorial}}),
         numberOption("--frames", "N", "Remesh and draw N frames, then quit", frames_, 1, 1e9),
         textOption("--screenshot", "F.png", "Save the last frame, panels included", screenshot_)},
    });
  }

  void run() override {
    if (!screenshot_.empty() && extensionOf(screenshot_) != ".png") {
      throw UsageError("--screenshot: the name must end in .png, not '" + screenshot_ + "'");
    }
    viewer::Document document = arguments_.openDocument();
    if (!screenshot_.empty()) checkOutputPath(screenshot_, document.inputFiles());
    viewer::App app(std::move(document), {.size = arguments_.size,
                                          .quality = arguments_.quality,
                                          .route = arguments_.route(),
                                          .tab = tab_,
                                          .unattended = frames_ > 0});
    if (frames_ == 0) app.run();
    for (int frame = 0; frame < frames_ && !app.studio().quit; ++frame) app.timedFrame();
    if (!screenshot_.empty()) viewer::writePng(screenshot_, app.capture());
    const Json::Members summary =
        summarize(app.feed(), app.frameTimes(), app.studio().quality, app.window().renderer());
    if (arguments_.json) printJson(summary);
  }

 private:
  ViewArguments arguments_;
  viewer::Tab tab_ = viewer::Tab::kStudio;
  int frames_ = 0;
  std::string screenshot_;
};

}  // namespace

std::unique_ptr<Command> makeViewCommand() {
  return std::make_unique<ViewCommand>();
}

}  // namespace metamarch
