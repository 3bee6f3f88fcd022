// The CUDA tutorial, as a page of the window.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "app/ui/input.hpp"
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

  // For the lab.
  std::filesystem::path folder;  ///< Where the learner's work is kept, or empty for nowhere.
  bool has_keyboard = false;     ///< False under a dialog or a menu.
  std::span<const ui::KeyPress> keys;
  std::function<void()> wake;  ///< Brings on a frame. Any thread may call it.
  /// A widget of this size, with a mesh that lies from -1 to 1.
  std::function<void(const std::shared_ptr<const Mesh>&, ImVec2)> draw_mesh;
  std::function<void(std::function<void(const std::filesystem::path&)>)> ask_for_mesh_file;
};

/// Owns the pages, their results and the threads that run them. Constructing it is
/// cheap and touches neither CUDA nor ImGui. Destroying it cancels whatever runs.
class TutorialTab {
 public:
  TutorialTab();
  ~TutorialTab();

  /// Fills what is left of the current ImGui window. It needs 900 pixels across, at 100%.
  void draw(const TabContext& context);

  /// Whether anything is running, so that the window should keep drawing frames for its progress.
  /// It notices the end of a run also while the tab is not drawn.
  bool busy() const;

  /// Whether the page that was last drawn is an editor, whose file may change with no event.
  bool editing() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace metamarch::tutorial
