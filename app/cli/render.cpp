#include "app/cli/render.hpp"

#include "app/cli/console.hpp"
#include "app/cli/json.hpp"
#include "app/cli/usage_error.hpp"
#include "app/viewer/film/film.hpp"
#include "app/viewer/render/gl_window.hpp"
#include "metamarch/error.hpp"

namespace metamarch {
namespace {

int usualFrames(const viewer::FilmPlan& plan, const viewer::Document& document) {
  if (plan.turntable) return viewer::kUsualFrames;
  return viewer::isVideo(plan.output) ? viewer::framesOfVideo(document) : 1;
}

}  // namespace

void runRender(const RenderArguments& arguments) {
  const DrawingArguments& drawing = arguments.drawing;
  viewer::FilmPlan plan{.output = arguments.output,
                        .turntable = arguments.turntable,
                        .transparent = arguments.transparent};
  if (const std::string fault = viewer::faultOf(plan); !fault.empty()) throw UsageError(fault);
  viewer::Document document = drawing.openDocument();
  plan.size = drawing.size.value_or(plan.size);
  plan.quality = drawing.quality.value_or(plan.quality);
  plan.frames = arguments.frames.value_or(usualFrames(plan, document));
  if (document.needs_framing) document.frameSubject(plan.size);
  const viewer::MeshRoute route = drawing.route();

  const viewer::GlWindow window(viewer::GlWindow::Mode::kOffScreen, glm::ivec2(16));
  const InterruptGuard interrupts;
  viewer::Film film(plan, document, route);
  for (ProgressBar bar; film.step();) {
    if (InterruptGuard::caught() != 0) throw Cancelled();
    bar.update("Rendering", film.progress());
  }
  if (film.feed().mesh().info().triangles == 0 && plan.frames == 1)
    printWarning("there is no surface to draw at this level");
  Json summary = summarize(film.feed(), film.frameTimes(), plan.quality, window.renderer());
  summary["frames"] = plan.frames;
  if (drawing.json) return printJson(summary);
  printNote("wrote " + film.describeOutput());
}

}  // namespace metamarch
