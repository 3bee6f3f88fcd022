// The window's loop: take input, lay out, bring the mesh and the picture up to date, and sleep.
#pragma once

#include <memory>
#include <optional>

#include "app/ui/painter.hpp"
#include "app/ui/test_report.hpp"
#include "app/viewer/film/image.hpp"
#include "app/viewer/interface.hpp"
#include "app/viewer/render/gl_window.hpp"
#include "app/viewer/render/renderer.hpp"

namespace metamarch::viewer {

struct AppOptions {
  std::optional<glm::ivec2> size;
  std::optional<Quality> quality;
  MeshRoute route;
  Tab tab = Tab::kStudio;
  /// For timedFrame: needs no display, and neither reads nor writes settings and autosaves.
  bool unattended = false;
};

class App {
 public:
  /// Opens the window. Throws Error.
  App(Document document, const AppOptions& options);

  /// Runs until the user quits. Errors are shown in the window.
  void run();

  /// One turn of that loop, without its wait.
  void frame();

  /// Meshes and draws one whole frame, whether or not anything has changed, and waits until the GPU
  /// is done. Time moves on by 1/60 s, so that runs can be compared. Throws Error.
  void timedFrame();

  /// The window as it is now.
  Image capture();

  Studio& studio() { return studio_; }
  const MeshFeed& feed() const { return feed_; }
  const GlWindow& window() const { return window_; }
  /// Of the latest frames that drew a new picture, in no order.
  const std::vector<double>& frameTimes() const { return frame_ms_; }

 private:
  struct ContextDeleter {
    void operator()(ImGuiContext* context) const { ImGui::DestroyContext(context); }
  };

  void sleep();
  bool animating() const;
  bool inputComesFirst() const;
  bool refining() const;
  bool waiting() const;

  void layOut(const ui::Events& events);
  void applyScale();
  void updateMesh();
  void recoverFrom(const std::string& failure, Error::Kind kind);
  /// Returns whether it began a new picture.
  bool updatePicture(bool may_refine);
  void measureMesh();
  void paint();
  void recordFrame(const Stopwatch& watch);

  GlWindow window_;
  std::unique_ptr<ImGuiContext, ContextDeleter> context_{ImGui::CreateContext()};
  ui::Input input_{window_.handle()};
  ui::Painter painter_;
  std::optional<ui::TestReport> test_report_;
  MeshFeed feed_;
  Renderer renderer_;
  Studio studio_;
  Interface interface_;
  BackendStatus cuda_ = backendStatus(Backend::kCuda);

  float wanted_scale_ = 0;
  float scale_ = 0;
  std::string title_;
  int documents_shown_ = 0;
  int good_samples_ = 0;  ///< The last that could be meshed.
  std::optional<double> good_cell_;
  bool mesh_changed_ = true;
  std::optional<Box> mesh_box_;
  int mesh_measured_ = 0;  ///< MeshStatus::meshes when that box was found.
  int frames_owed_ = 0;    ///< ImGui takes a few frames to settle after an event.
  bool tooltip_owed_ = false;
  int settled_releases_ = 0;
  Stopwatch since_frame_;
  Stopwatch since_picture_;
  std::size_t frames_drawn_ = 0;
  std::vector<double> frame_ms_;
  double recent_frame_ms_ = 0;
};

}  // namespace metamarch::viewer
