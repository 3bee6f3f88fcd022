// Makes a picture, numbered pictures or a video, a small step at a time, so that whoever drives it
// can show progress, keep a window alive, and cancel by destroying it.
#pragma once

#include <filesystem>
#include <vector>

#include "app/viewer/film/video.hpp"
#include "app/viewer/model/document.hpp"
#include "app/viewer/render/mesh_feed.hpp"
#include "app/viewer/render/renderer.hpp"
#include "base/stopwatch.hpp"

namespace metamarch::viewer {

inline constexpr int kLargestPicture = 16384;  ///< Pixels on a side.
inline constexpr int kMostFrames = 1000000;
inline constexpr int kUsualFrames = 120;  ///< Of a turntable or an animation.

struct FilmPlan {
  std::filesystem::path output;  ///< A .png, which is numbered if there are several, or a video.
  glm::ivec2 size{1280, 720};
  int frames = 1;
  bool turntable = false;  ///< Goes once round the subject.
  bool transparent = false;
  Quality quality = Quality::kGood;
  std::optional<int> samples{};   ///< Instead of the document's.
  std::optional<double> start{};  ///< Instead of its time.
};

/// What the window, or a film, shows of a document.
Shot shotOf(const Document& document, glm::ivec2 size, Quality quality);

/// The frames of a video that shows all of it: its loop, or the rest of its sequence.
int framesOfVideo(const Document& document);

/// The files that the plan would write.
std::vector<std::filesystem::path> outputsOf(const FilmPlan& plan);

/// Why the plan's kind of file cannot be made, or nothing.
std::string faultOf(const FilmPlan& plan);

class Film {
 public:
  /// Keeps nothing of the document. Needs an OpenGL context, and
  /// a plan without a fault. Throws Error if the output cannot be written.
  Film(FilmPlan plan, const Document& document, const MeshRoute& route);

  /// Returns false when all is written. Throws Error.
  bool step();
  /// From 0 to 1.
  double progress() const;

  /// The file's name, or the first and the last of them.
  std::string describeOutput() const;

  const MeshFeed& feed() const { return feed_; }
  /// Milliseconds to read, mesh and draw each frame so far.
  const std::vector<double>& frameTimes() const { return frame_ms_; }

 private:
  enum class Stage { kLoading, kMeshing, kDrawing, kSaving };

  void beginFrame();
  void beginMesh(MeshJob job);
  void save(const Image& image, int frame);

  FilmPlan plan_;
  Shot shot_;
  MeshRoute route_;
  Animation animation_;
  double start_time_;
  double fps_;
  MeshFeed feed_;
  Renderer renderer_;
  std::unique_ptr<VideoWriter> video_;
  Stage stage_ = Stage::kLoading;
  int frame_ = 0;
  Stopwatch frame_watch_;
  std::vector<double> frame_ms_;
  std::future<MeshJob> loading_;
  std::future<void> saving_;  ///< One frame is written while the next is drawn.
};

}  // namespace metamarch::viewer
