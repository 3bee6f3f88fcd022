// metamarch render: a picture, numbered pictures or a video, without a display.
#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/cli/view_options.hpp"
#include "app/common/cancelled.hpp"
#include "app/viewer/film/film.hpp"
#include "app/viewer/render/gl_window.hpp"

namespace metamarch {
namespace {

class RenderCommand final : public Command {
 public:
  std::vector<Option> options() override {
    return joinOptions({
        arguments_.options(true),
        {required(textOption("-o,--output", "FILE",
                             "A .png, or a video: .mp4, .mov, .mkv, .webm or .gif", output_)),
         numberOption("--frames", "N",
                      "Draw N frames of the motion, as numbered pictures or a video", frames_, 1,
                      viewer::kMostFrames),
         flagOption("--turntable", "Go once round the subject, in 120 frames unless told",
                    plan_.turntable),
         flagOption("--transparent", "Leave out the backdrop", plan_.transparent)},
    });
  }

  void run() override {
    plan_.output = output_;
    if (const std::string fault = viewer::faultOf(plan_); !fault.empty()) throw UsageError(fault);
    viewer::Document document = arguments_.openDocument();
    plan_.size = arguments_.size.value_or(plan_.size);
    plan_.quality = arguments_.quality.value_or(plan_.quality);
    plan_.frames = frames_.value_or(usualFrames(document));
    if (document.needs_framing) document.frameSubject(plan_.size);
    const viewer::MeshRoute route = arguments_.route();

    const viewer::GlWindow window(viewer::GlWindow::Mode::kOffScreen, glm::ivec2(16));
    const InterruptGuard interrupts;
    viewer::Film film(plan_, document, route);
    for (ProgressBar bar; film.step();) {
      if (InterruptGuard::caught() != 0) throw Cancelled();
      bar.update("Rendering", film.progress());
    }
    if (film.feed().mesh().info().triangles == 0 && plan_.frames == 1)
      printWarning("there is no surface to draw at this level");
    Json::Members summary =
        summarize(film.feed(), film.frameTimes(), plan_.quality, window.renderer());
    summary.emplace_back("frames", plan_.frames);
    if (arguments_.json) return printJson(summary);
    printNote("wrote " + film.describeOutput());
  }

 private:
  int usualFrames(const viewer::Document& document) const {
    if (plan_.turntable) return viewer::kUsualFrames;
    if (!viewer::isVideo(plan_.output)) return 1;
    return document.frames() > 1 ? document.frames() - document.frameIndex() : viewer::kUsualFrames;
  }

  ViewArguments arguments_;
  viewer::FilmPlan plan_;
  std::string output_;
  std::optional<int> frames_;
};

}  // namespace

std::unique_ptr<Command> makeRenderCommand() {
  return std::make_unique<RenderCommand>();
}

}  // namespace metamarch
