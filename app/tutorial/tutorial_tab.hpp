// The CUDA tutorial, as a page of the window.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "metamarch/mesher.hpp"

namespace metamarch::tutorial {

/// A lesson and its settings, as one standalone .cu file.
struct LessonFile {
  std::string name;  ///< To suggest.
  /// Writes it, and returns the command that builds and runs it in that folder. Throws Error.
  std::function<std::string(const std::filesystem::path&)> write;
};

/// What the tab is told about the window around it, on every frame.
struct TabContext {
  const Scene* scene = nullptr;  ///< The live scene. Null while a volume or particles are shown.
  MeshOptions options{};         ///< As the window meshes it, with the current time.
  std::function<void(const LessonFile&)> save;  ///< Asks the user where, and writes it.
};

/// Owns the lessons' controls, their results and the thread that runs them. Constructing it is
/// cheap and touches neither CUDA nor ImGui. Destroying it cancels a running lesson.
class TutorialTab {
 public:
  TutorialTab();
  ~TutorialTab();

  /// Fills what is left of the current ImGui window. It needs 900 pixels across, at 100%.
  void draw(const TabContext& context);

  /// Whether a lesson is running, so that the window should keep drawing frames for its progress.
  /// It notices the end of a run also while the tab is not drawn.
  bool busy() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace metamarch::tutorial
