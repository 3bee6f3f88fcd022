#include <algorithm>
#include <array>

#include "app/ui/fields.hpp"
#include "app/viewer/dialogs/dialogs.hpp"
#include "app/viewer/film/film.hpp"
#include "base/text.hpp"

namespace metamarch::viewer {
namespace {

class Filming final : public Dialog {
 public:
  Filming(const Studio& studio, const FilmPlan& plan)
      : film_(plan, studio.document, studio.route) {}

  std::string title() const override { return "Rendering"; }
  bool busy() const override { return true; }

  void draw(Studio& studio) override {
    if (drawProgress(film_.describeOutput(), film_.progress())) studio.show(nullptr);
  }

  void work(Studio& studio) override {
    for (const Stopwatch watch; watch.milliseconds() < 60;) {
      if (film_.step()) continue;
      studio.tell(Message::Kind::kNews, "Saved " + film_.describeOutput());
      return studio.show(nullptr);
    }
  }

 private:
  Film film_;
};

class PictureSetup final : public Dialog {
 public:
  explicit PictureSetup(const Document& document)
      : samples_(std::max(document.samples, ExportChoices().samples)),
        seconds_{kUsualFrames / document.fps, framesOfVideo(document) / document.fps} {}

  std::string title() const override { return "Render a picture"; }

  void draw(Studio& studio) override {
    ui::segmentedEnum("Kind", std::array{"Still", "Turntable", "Animation"}, kind_, {});
    ImGui::Spacing();
    drawSize();
    samplesField(studio.document, samples_);
    if (kind_ != Kind::kStill) {
      drawLength(studio.document);
      ui::checkbox("As a video", video_,
                   "Needs ffmpeg. Without this, each frame is a numbered PNG.");
    }
    const bool video = video_ && kind_ != Kind::kStill;
    if (!video)
      ui::checkbox("Transparent background", transparent_,
                   "Keeps the shadow, and leaves out the backdrop.");
    const bool possible = kind_ != Kind::kAnimation || studio.document.moves();
    if (!possible)
      ui::note("Nothing moves yet. Give an element two keys, or some motion.", ui::color::kWarning);

    const int pressed = buttonRow({"Cancel", "Render…"});
    if (pressed == 0) studio.show(nullptr);
    if (pressed == 1 && possible) chooseFile(studio, video);
  }

 private:
  enum class Kind { kStill, kTurntable, kAnimation };

  void drawSize() {
    constexpr std::array<glm::ivec2, 4> kSizes{
        {{1280, 720}, {1920, 1080}, {3840, 2160}, {2048, 2048}}};
    int preset = std::ranges::find(kSizes, size_) - kSizes.begin();
    ui::fieldLabel("Size");
    if (ui::segmented("Size", std::array{"720p", "1080p", "4K", "Square"}, preset, {}))
      size_ = kSizes[preset];
    ui::wholeNumber("Width", size_.x, 1, kLargestPicture, "Pixels. Click to type any number.");
    ui::wholeNumber("Height", size_.y, 1, kLargestPicture, "Pixels. Click to type any number.");
  }

  double& seconds() { return seconds_[kind_ == Kind::kAnimation]; }
  int frames(const Document& document) { return std::lround(seconds() * document.fps); }

  void drawLength(const Document& document) {
    const double fps = document.fps;
    ui::number("Length", seconds(), {1 / fps, kMostFrames / fps, 0.05, " s"},
               "Click to type any length.");
    ui::note(
        showCount(frames(document)) + " frames at " + showNumber(fps) + " a second, from " +
        (document.content.scene.duration ? "the start of the loop." : "the time on the timeline."));
  }

  void chooseFile(Studio& studio, bool video) {
    const bool still = kind_ == Kind::kStill;
    const FilmPlan plan{
        .output = {},
        .size = size_,
        .frames = still ? 1 : frames(studio.document),
        .turntable = kind_ == Kind::kTurntable,
        .transparent = transparent_ && !video,
        .quality = still ? std::max(studio.quality, Quality::kGood) : studio.quality,
        .samples = samples_,
        .start = !still && studio.document.content.scene.duration ? 0 : studio.document.now()};
    const auto named = [plan](const std::filesystem::path& path) {
      FilmPlan result = plan;
      result.output = path;
      return result;
    };
    studio.show(
        fileChooser({.title = "Render to",
                     .verb = "Render",
                     .start = suggestPath(studio, video ? ".mp4" : ".png"),
                     .extensions = video ? videoExtensions() : std::vector<std::string>{".png"},
                     .outputs = [named](const auto& path) { return outputsOf(named(path)); },
                     .then =
                         [named](Studio& s, const std::filesystem::path& path) {
                           s.show(std::make_shared<Filming>(s, named(path)));
                         }}));
  }

  Kind kind_ = Kind::kStill;
  glm::ivec2 size_{1920, 1080};
  int samples_;
  std::array<double, 2> seconds_;  ///< Of a turntable, and of an animation.
  bool video_ = true;
  bool transparent_ = false;
};

}  // namespace

std::shared_ptr<Dialog> pictureDialog(const Document& document) {
  return std::make_shared<PictureSetup>(document);
}

}  // namespace metamarch::viewer
