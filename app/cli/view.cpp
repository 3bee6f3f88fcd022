#include "app/cli/view.hpp"

#include "app/cli/json.hpp"
#include "app/cli/usage_error.hpp"
#include "app/viewer/app.hpp"
#include "base/text.hpp"
#include "metamarch/export.hpp"

namespace metamarch {

void runView(const ViewArguments& arguments) {
  const auto& [drawing, tab, frames, screenshot, time_given] = arguments;
  if (!screenshot.empty() && extensionOf(screenshot) != ".png") {
    throw UsageError("--screenshot: the name must end in .png, not '" + screenshot + "'");
  }
  viewer::Document document = drawing.openDocument();
  if (time_given) document.opening_time = 0;
  if (!screenshot.empty()) checkOutputPaths({screenshot}, document.inputFiles());
  viewer::App app(std::move(document), {.size = drawing.size,
                                        .quality = drawing.quality,
                                        .route = drawing.route(),
                                        .tab = tab,
                                        .unattended = frames > 0});
  if (frames == 0) app.run();
  for (int frame = 0; frame < frames && !app.studio().quit; ++frame) app.timedFrame();
  if (!screenshot.empty()) viewer::writePng(screenshot, app.capture());
  const Json summary =
      summarize(app.feed(), app.frameTimes(), app.studio().quality, app.window().renderer());
  if (drawing.json) printJson(summary);
}

}  // namespace metamarch
