#include "app/viewer/app.hpp"

#include <algorithm>
#include <cstdlib>
#include <thread>
#include <utility>

#include "app/ui/widgets.hpp"
#include "app/viewer/dialogs/file_flow.hpp"
#include "app/viewer/film/film.hpp"
#include "app/viewer/panels/overlay.hpp"
#include "base/text.hpp"

namespace metamarch::viewer {
namespace {

constexpr int kSettlingFrames = 3;
constexpr int kPollMs = 100;  ///< Between frames, while only waiting for something.
constexpr double kSlowFrameMs = 100;
constexpr std::size_t kFrameTimesKept = 4096;
constexpr std::size_t kQuickToMeasure = 500000;  ///< Vertices.
constexpr double kLongestStep = 0.25;  ///< Seconds of motion in one frame, however long it took.

void wakeUp() {
  SDL_Event event{.type = SDL_USEREVENT};
  SDL_PushEvent(&event);
}

}  // namespace

App::App(Document document, const AppOptions& options)
    : window_(options.unattended ? GlWindow::Mode::kAnywhere : GlWindow::Mode::kOnScreen,
              options.size),
      feed_(wakeUp),
      studio_(std::move(document), options.unattended ? "" : configFolder()),
      interface_(wakeUp) {
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigDragClickToInputText = true;
  if (const char* file = std::getenv("METAMARCH_UI_REPORT")) test_report_.emplace(file);
  SDL_GL_SetSwapInterval(options.unattended ? 0 : 1);
  const Quality usual = window_.isSoftware() ? Quality::kFast : Quality::kGood;
  studio_.quality = options.quality.value_or(studio_.settings.quality.value_or(usual));
  studio_.route = options.route;
  studio_.tab = options.tab;
  studio_.later(offerRecovery);
}

void App::run() {
  frames_owed_ = kSettlingFrames;
  for (frame(); !studio_.quit; frame()) sleep();
}

void App::frame() {
  const Stopwatch watch;
  const ui::Events events = input_.poll();
  frames_owed_ = events.any ? kSettlingFrames : std::max(frames_owed_ - 1, 0);
  tooltip_owed_ |= events.any;
  if (animating())
    studio_.document.advance(studio_.speed *
                             std::min(since_frame_.milliseconds() / 1000, kLongestStep));

  layOut(events);
  studio_.runPending();
  if (const auto dialog = studio_.dialog; dialog && dialog->busy()) {
    if (!studio_.attempt([&] { dialog->work(studio_); })) studio_.show(nullptr);
    studio_.runPending();
    if (studio_.dialog != dialog) frames_owed_ = kSettlingFrames;
  }
  studio_.attempt([&] { studio_.document.update(); });
  if (!ImGui::IsAnyItemActive()) studio_.document.commit();
  studio_.persist();
  if (studio_.quit) return;

  bool drew = false;
  if (studio_.tab == Tab::kStudio) {
    if (!inputComesFirst()) updateMesh();
    studio_.attempt([&] { drew = updatePicture(frames_owed_ == 0); });
    measureMesh();
  }
  paint();
  SDL_GL_SwapWindow(window_.handle());
  if (drew) recordFrame(watch);

  if (!test_report_) return;
  if (frames_owed_ <= 1) settled_releases_ = input_.releases();
  ui::reportNumber("releases", input_.releases());
  ui::reportNumber("settled_releases", settled_releases_);
  ui::reportNumber("frame", ImGui::GetFrameCount());
  ui::reportNumber("idle",
                   frames_owed_ == 0 && !animating() && !refining() && !feed_.busy() && !waiting());
  test_report_->write();
}

bool App::animating() const {
  const bool hidden = (SDL_GetWindowFlags(window_.handle()) & SDL_WINDOW_MINIMIZED) != 0;
  return studio_.playing && studio_.document.moves() && !studio_.dialog && !hidden;
}

/// A click takes several frames. Where pictures are slow, the motion waits a moment for it.
bool App::inputComesFirst() const {
  return frames_owed_ > 0 && animating() && recent_frame_ms_ > kSlowFrameMs &&
         since_picture_.milliseconds() < 2 * recent_frame_ms_;
}

bool App::refining() const {
  const bool at_rest =
      studio_.tab == Tab::kStudio && !animating() && !feed_.busy() && !ImGui::IsAnyMouseDown();
  return at_rest && renderer_.passes() > 0 &&
         renderer_.passes() < settingsOf(studio_.quality).resting_passes;
}

/// Whether something will change without any event to say so.
bool App::waiting() const {
  const DataSet* data = studio_.document.data();
  return (data != nullptr && data->busy()) || interface_.lessonRunning() ||
         (studio_.dialog && studio_.dialog->busy());
}

void App::sleep() {
  const bool in_studio = studio_.tab == Tab::kStudio;
  const bool urgent = in_studio && (feed_.ready() || (animating() && !feed_.busy()));
  const bool news = std::ranges::count(studio_.messages, Message::Kind::kNews, &Message::kind) > 0;
  if (frames_owed_ > 0 || urgent || refining() || (studio_.dialog && studio_.dialog->busy())) {
    // Where the swap does not wait for the display, this does.
    std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(
        0.9 * window_.refreshMs() - since_frame_.milliseconds()));
  } else if (waiting() || animating()) {
    SDL_WaitEventTimeout(nullptr, kPollMs);
  } else if (std::exchange(tooltip_owed_, false) || news || ImGui::GetIO().WantTextInput) {
    // The wait brings up a tooltip, blinks the caret, ages the news and finds changes to the lab's
    // file.
    SDL_WaitEventTimeout(nullptr, 1000 * ui::kTooltipDelay + 50);
    frames_owed_ = kSettlingFrames;
  } else {
    SDL_WaitEvent(nullptr);
    since_frame_ = {};
  }
}

void App::applyScale() {
  const float wanted =
      studio_.settings.scale > 0 ? std::max(studio_.settings.scale, 0.75F) : window_.displayScale();
  if (std::exchange(wanted_scale_, wanted) != wanted) window_.setLeastSize(wanted);
  // A small screen or a tiling desktop can keep the window smaller. Smaller words are then better
  // than words that are cut off.
  const glm::dvec2 room = toGlm(ImGui::GetIO().DisplaySize) / glm::dvec2(kLeastSize);
  const float scale =
      std::min<float>(wanted, std::max(std::floor(4 * std::min(room.x, room.y)) / 4, 1.0));
  if (std::exchange(scale_, scale) == scale) return;
  ui::applyTheme(scale);
  glActiveTexture(GL_TEXTURE0);
  painter_.uploadFonts();
}

void App::layOut(const ui::Events& events) {
  applyScale();
  const std::string title =
      (studio_.document.modified() ? "• " : "") + studio_.document.title() + " - metamarch";
  if (std::exchange(title_, title) != title) SDL_SetWindowTitle(window_.handle(), title.c_str());
  ImGui::GetIO().DeltaTime = std::max(std::exchange(since_frame_, {}).milliseconds() / 1000, 1e-4);
  ImGui::NewFrame();
  interface_.draw(studio_, {feed_, cuda_, recent_frame_ms_, mesh_box_}, events);
  ImGui::Render();
}

void App::updateMesh() {
  if (std::exchange(documents_shown_, studio_.documents_opened) != studio_.documents_opened) {
    feed_.clear();
    mesh_changed_ = true;
  }
  try {
    feed_.request(studio_.document.job(), studio_.route);
    if (!feed_.collect()) return;
    good_samples_ = feed_.status().options.samples;
    good_cell_ = feed_.status().options.cell;
  } catch (const Error& error) {
    recoverFrom(error.what(), error.kind());
  } catch (const std::exception&) {  // No memory, or none for another thread.
    recoverFrom("Out of memory", Error::Kind::kTooLarge);
  }
  mesh_changed_ = true;
  if (!animating()) frames_owed_ = std::max(frames_owed_, 2);  // For the panel to show its counts.
}

/// Goes back to something that worked, or else at least stops trying.
void App::recoverFrom(const std::string& failure, Error::Kind kind) {
  int& samples = studio_.document.samples;
  const int fewer = good_samples_ > 0 && good_samples_ < samples ? good_samples_ : samples / 2;
  std::string remedy;
  std::optional<double>& cell = studio_.document.cell;
  const bool too_fine = kind == Error::Kind::kTooLarge && !studio_.document.isVolume();
  if (too_fine && cell && good_cell_ && *good_cell_ > *cell) {
    cell = good_cell_;
    remedy = ". Back at cells of " + showNumber(*good_cell_) + '.';
  } else if (too_fine && fewer >= 16) {
    if (!std::exchange(cell, std::nullopt)) samples = fewer;
    remedy = ". Back at " + std::to_string(samples) + " samples.";
  } else if (kind != Error::Kind::kInvalidInput && studio_.route.backend == Backend::kCuda) {
    studio_.route.backend = Backend::kCpu;
    remedy = ". Carrying on with the CPU.";
  } else {
    studio_.playing = false;
  }
  studio_.tell(Message::Kind::kError, failure + remedy);
  frames_owed_ = kSettlingFrames;
}

bool App::updatePicture(bool may_refine) {
  const Document& document = studio_.document;
  Shot shot = shotOf(document, studio_.view_size, studio_.quality);
  if (document.shows_grid) shot.grid = gridOnShow(studio_);
  shot.reference = document.content.reference;
  studio_.attempt([&] { renderer_.guides().load(shot.reference.value_or(Reference()).file); });
  if (std::exchange(mesh_changed_, false) || shot != renderer_.shot()) {
    renderer_.begin(shot);
    renderer_.addPasses(feed_.mesh(), settingsOf(shot.quality).moving_passes);
    return true;
  }
  if (may_refine && refining()) renderer_.addPasses(feed_.mesh(), 1);
  return false;
}

/// Reading a mesh back takes time, so a large one waits until the mouse lets go.
void App::measureMesh() {
  const bool large = feed_.mesh().info().vertices > kQuickToMeasure;
  if (animating() || !studio_.document.isScene() || (large && ImGui::IsAnyMouseDown())) {
    if (mesh_measured_ != feed_.status().meshes) mesh_box_.reset();
  } else if (std::exchange(mesh_measured_, feed_.status().meshes) != feed_.status().meshes) {
    mesh_box_ = feed_.mesh().measure();
    frames_owed_ = std::max(frames_owed_, 2);
  }
}

void App::paint() {
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  // The panels have no background of their own: in software, clearing is much the faster.
  const ImVec4 panel = ImGui::ColorConvertU32ToFloat4(ui::color::kPanel);
  glClearColor(panel.x, panel.y, panel.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  if (studio_.tab == Tab::kStudio && renderer_.passes() > 0) {
    const glm::ivec2 size = renderer_.picture().size();
    const int left = interface_.viewCorner().x;
    const int top = ImGui::GetIO().DisplaySize.y - interface_.viewCorner().y;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, renderer_.picture().framebuffer());
    glBlitFramebuffer(0, 0, size.x, size.y, left, top - size.y, left + size.x, top,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
  }
  painter_.paint(*ImGui::GetDrawData());
}

void App::recordFrame(const Stopwatch& watch) {
  const double ms = watch.milliseconds();
  since_picture_ = {};
  if (frame_ms_.size() < kFrameTimesKept) frame_ms_.emplace_back();
  frame_ms_[frames_drawn_++ % kFrameTimesKept] = ms;
  // The first frames build the shaders, and say nothing of those to come.
  recent_frame_ms_ =
      frames_drawn_ < 4 ? ms : std::lerp(recent_frame_ms_, ms, std::min(0.05 + ms / 200, 1.0));
}

void App::timedFrame() {
  const Stopwatch watch;
  if (frames_drawn_ > 0 && animating()) studio_.document.advance(1.0 / 60);
  layOut(input_.poll());
  studio_.runPending();
  do {
    studio_.document.update();
  } while (studio_.document.data() != nullptr && studio_.document.data()->busy());
  feed_.request(studio_.document.job(), studio_.route, true);
  while (feed_.busy()) mesh_changed_ |= feed_.collect(std::chrono::milliseconds(kPollMs));
  if (studio_.tab == Tab::kStudio) updatePicture(false);
  paint();
  SDL_GL_SwapWindow(window_.handle());
  glFinish();
  recordFrame(watch);
}

Image App::capture() {
  measureMesh();
  for (int i = 0; i < kSettlingFrames; ++i) layOut({});
  while (refining()) updatePicture(true);
  paint();
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  return readPixels(0, {size.x, size.y}, false);
}

}  // namespace metamarch::viewer
