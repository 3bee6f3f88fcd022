#include "app/viewer/film/film.hpp"

#include "app/viewer/model/background.hpp"
#include "base/text.hpp"
#include "metamarch/export.hpp"
#include "metamarch/input.hpp"

namespace metamarch::viewer {
namespace {

constexpr std::chrono::milliseconds kPatience{10};

std::filesystem::path pathOf(const FilmPlan& plan, int frame) {
  const bool single = isVideo(plan.output) || (plan.frames == 1 && !isPattern(plan.output));
  return single ? plan.output : numberedPath(plan.output, frame);
}

}  // namespace

Shot shotOf(const Document& document, glm::ivec2 size, Quality quality) {
  return {.camera = document.camera,
          .look = document.look(),
          .subject = document.subject(),
          .size = size,
          .quality = quality,
          .closed = !document.leave_open,
          .creased =
              document.content.scene.kind == SceneKind::kSolids && document.method == Method::kDual,
          .section = document.sectionPlane()};
}

int framesOfVideo(const Document& document) {
  if (document.frames() > 1) return document.frames() - document.frameIndex();
  const std::optional<double> loop = document.content.scene.duration;
  return loop ? std::lround(std::clamp<double>(*loop * document.fps, 1, kMostFrames))
              : kUsualFrames;
}

std::vector<std::filesystem::path> outputsOf(const FilmPlan& plan) {
  std::vector<std::filesystem::path> paths(isVideo(plan.output) ? 1 : plan.frames);
  for (int frame = 0; frame < std::ssize(paths); ++frame) paths[frame] = pathOf(plan, frame);
  return paths;
}

std::string faultOf(const FilmPlan& plan) {
  const std::string name = plan.output.string();
  if (isVideo(plan.output)) {
    return plan.transparent
               ? name + ": a video cannot be transparent; name a .png to get numbered pictures"
               : "";
  }
  if (extensionOf(plan.output) == ".png") return {};
  return name + ": the name must end in .png, or in .mp4, .mov, .mkv, .webm or .gif for a video";
}

Film::Film(FilmPlan plan, const Document& document, const MeshRoute& route)
    : plan_(std::move(plan)),
      shot_(shotOf(document, plan_.size, plan_.quality)),
      route_(route),
      animation_(document.animation()),
      start_time_(plan_.start.value_or(document.time)),
      fps_(document.fps) {
  checkOutputPaths(outputsOf(plan_), document.inputFiles());
  shot_.transparent = plan_.transparent;
  if (isVideo(plan_.output)) video_ = std::make_unique<VideoWriter>(plan_.output, plan_.size, fps_);
  beginFrame();
}

void Film::beginFrame() {
  frame_watch_ = {};
  stage_ = Stage::kLoading;
  loading_ = std::async(std::launch::async, std::ref(animation_), start_time_ + frame_ / fps_);
  Shot shot = shot_;
  if (plan_.turntable) shot.camera.orbit(-360.0 * frame_ / plan_.frames, 0);
  renderer_.begin(shot);
}

void Film::beginMesh(MeshJob job) {
  job.options.samples = plan_.samples.value_or(job.options.samples);
  feed_.request(job, route_);
  stage_ = Stage::kMeshing;
}

bool Film::step() {
  switch (stage_) {
    case Stage::kLoading:
      if (finished(loading_, kPatience)) beginMesh(loading_.get());
      break;
    case Stage::kMeshing:
      feed_.collect(kPatience);
      if (!feed_.busy()) stage_ = Stage::kDrawing;
      break;
    case Stage::kDrawing:
      renderer_.addPasses(feed_.mesh(), 1);
      glFinish();
      if (renderer_.passes() < settingsOf(plan_.quality).resting_passes) break;
      frame_ms_.push_back(frame_watch_.milliseconds());
      stage_ = Stage::kSaving;
      break;
    case Stage::kSaving:
      if (saving_.valid()) {
        if (finished(saving_, kPatience)) saving_.get();
        break;
      }
      if (frame_ == plan_.frames) return video_ && !video_->finish(kPatience);
      saving_ = std::async(
          std::launch::async, &Film::save, this,
          readPixels(renderer_.picture().framebuffer(), plan_.size, plan_.transparent), frame_);
      if (++frame_ < plan_.frames) beginFrame();
  }
  return true;
}

void Film::save(const Image& image, int frame) {
  if (!video_) return writePng(pathOf(plan_, frame), image);
  video_->add(image);
}

std::string Film::describeOutput() const {
  const std::filesystem::path first = pathOf(plan_, 0);
  const std::filesystem::path last = pathOf(plan_, plan_.frames - 1);
  return first.string() + (first == last ? "" : " to " + last.filename().string());
}

double Film::progress() const {
  const double drawn =
      static_cast<double>(renderer_.passes()) / settingsOf(plan_.quality).resting_passes;
  return std::min((frame_ + drawn) / plan_.frames, 1.0);
}

}  // namespace metamarch::viewer
