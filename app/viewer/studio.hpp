// The whole state of the window. Panels edit it, and each frame is drawn from it.
#pragma once

#include <functional>
#include <future>
#include <memory>

#include "app/viewer/model/autosave.hpp"
#include "app/viewer/model/document.hpp"
#include "app/viewer/model/messages.hpp"
#include "app/viewer/model/settings.hpp"
#include "metamarch/export.hpp"

namespace metamarch::viewer {

struct Studio;

/// A box that takes over the window until it is closed or replaced, with Studio::show.
class Dialog {
 public:
  virtual ~Dialog() = default;

  virtual std::string title() const = 0;
  /// At a display scale of 100%.
  virtual float width() const { return 400; }
  virtual void draw(Studio& studio) = 0;
  /// What the Return key does.
  virtual void accept(Studio& /*studio*/) {}
  /// What the Escape key does: by default, closes it.
  virtual void cancel(Studio& studio);

  /// Moves long work on, between frames. An exception closes the dialog and is shown.
  virtual void work(Studio& /*studio*/) {}
  /// Whether there is such work.
  virtual bool busy() const { return false; }

  bool quit_refused = false;  ///< Whether closing the window has been refused for that work.
};

enum class Tab { kStudio, kTutorial };
enum class Tool { kMove, kRotate, kResize };

/// How far the export dialog simplifies. What suits one document may ruin the next.
struct SimplifyChoices {
  enum class By { kNothing, kShare, kTriangles, kError };
  By by = By::kNothing;
  double keep_percent = 25;
  int triangles = 20000;
  double max_error = 0.05;
};

/// The export dialog's choices. Most last while the window does.
struct ExportChoices {
  MeshFormat format = MeshFormat::kStl;
  int samples = 256;
  bool resize = true;
  double size_mm = 100;
  bool by_height = false;  ///< Whether that is the height, rather than the longest side.
  bool stand_up = true;
  SimplifyChoices simplify;
  bool drop_droplets = false;
  bool fill_cavities = false;
  bool quads = false;
  bool separate_parts = false;
  bool one_object = false;
};

struct Studio {
  /// Keeps its settings and autosaves in `config`, or nowhere if that is empty.
  Studio(Document first, std::filesystem::path config);

  Document document;
  int documents_opened = 0;
  Settings settings;
  MeshRoute route;
  Quality quality = Quality::kGood;
  Tab tab = Tab::kStudio;
  Tool tool = Tool::kMove;
  bool show_cutters = true;
  bool snap = false;  ///< Whether drags snap to the grid. Ctrl does the opposite.
  bool orthographic_until_orbit = false;  ///< After looking along an axis.
  bool playing = false;
  double speed = 1;
  glm::ivec2 view_size{1};  ///< Pixels.
  ExportChoices export_choices;
  std::vector<Message> messages;
  std::shared_ptr<Dialog> dialog;
  bool quit = false;

  const std::filesystem::path& config() const { return config_; }

  /// Puts off work until the interface has been laid out, where it may throw or replace anything.
  void later(std::function<void(Studio&)> work) { pending_.push_back(std::move(work)); }
  void runPending();
  /// Replaces the dialog, later. Null closes it.
  void show(const std::shared_ptr<Dialog>& next);

  /// Until no dialog is open, only this part is shown, and exported under its own name.
  void singleOut(const Segment& part);

  /// Shows what `work` throws as an error, and returns whether it went well.
  bool attempt(const std::function<void()>& work);
  void tell(Message::Kind kind, const std::string& text);

  /// Lets a file that is no longer wanted finish opening, without waiting for it.
  void abandon(std::future<Document> opening) { abandoned_.push_back(std::move(opening)); }
  /// Drops the document, without asking.
  void replace(Document next);
  /// Replaces the document with abandoned work, whose autosave becomes this window's.
  void recover(std::shared_ptr<Autosave> abandoned);
  std::shared_ptr<Autosave> findAbandonedWork() const;
  /// Writes whatever has changed of the settings and the autosave.
  void persist();
  void discardAutosave();

 private:
  void greetDocument();
  void updateAutosave();

  std::filesystem::path config_;
  Settings saved_settings_;
  std::shared_ptr<Autosave> autosave_;
  int autosaved_revision_ = 0;
  bool separated_before_ = false;  ///< ExportChoices::separate_parts before singleOut.
  std::vector<std::function<void(Studio&)>> pending_;
  std::vector<std::future<Document>> abandoned_;
};

}  // namespace metamarch::viewer
