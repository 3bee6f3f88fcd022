// What is open in the window: a scene to edit, or data to look at.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "app/viewer/model/color_scale.hpp"
#include "app/viewer/model/data_set.hpp"
#include "app/viewer/model/history.hpp"
#include "app/viewer/model/look.hpp"
#include "app/viewer/model/mesh_job.hpp"
#include "app/viewer/model/part_filter.hpp"
#include "app/viewer/model/selection.hpp"

namespace metamarch::viewer {

inline constexpr double kUsualLoop = 4;  ///< Seconds.

/// All that can be edited, and so undone.
struct Content {
  Scene scene;  ///< Empty for data.
  Look look;
  std::optional<double> level;  ///< For data and solids. Metaballs have their threshold.
  Inside inside = Inside::kAbove;
  Cut cut;
  Unknown unknown = Unknown::kOutside;
  bool by_labels = false;  ///< In place of the level. Set it with Document::useLabels.
  PartFilter parts{};
  std::optional<Reference> reference{};  ///< Its file's path is absolute.
  double probe = MeshOptions().probe;
  std::optional<ColorScale> color_scale{};
  bool operator==(const Content&) const = default;
};

/// Panels change the public members freely. The rest follows in update and commit.
class Document {
 public:
  /// A built-in scene, a file or numbered files. It can take long, and runs on any thread.
  static Document open(const std::string& name, const InputOptions& options = {},
                       std::size_t frame = 0);
  /// A scene from an autosave. It counts as changed until it is saved.
  static Document recovered(const std::string& json, const std::filesystem::path& path);
  /// A single ball, or an empty bed in millimetres for solids.
  static Document blank(SceneKind kind = SceneKind::kMetaballs);

  Content content;
  Camera camera;
  bool needs_framing = false;  ///< Until frameSubject is called, if the file gave no camera.
  bool starts_paused = false;
  Selection selection;
  std::set<Path> folded;  ///< The groups whose members the list does not show.
  std::optional<Section> section;
  bool shows_grid = false;
  int samples = 128;
  std::optional<double> cell;  ///< In place of `samples`.
  Method method = Method::kCubes;
  int smooth = 0;
  /// While a dialog is open, this overrules Content::parts, so that one part can be exported.
  std::optional<PartFilter> dialog_parts;
  std::string part_search;  ///< Narrows the list of parts, and not the mesh.
  bool leave_open = false;  ///< MeshOptions::open.
  double time = 0;          ///< Seconds on the timeline.
  double opening_time = 0;  ///< Where the scene asks a window to start.
  double fps = 30;          ///< Of a sequence.
  std::vector<Warning> warnings;
  std::vector<Parameter> ignored;
  Choices choices;
  InputOptions opened_with;
  bool found_sequence = false;  ///< One file was named, and its numbered neighbours opened with it.

  /// Brings job() and subject() up to date. Throws Error, once for each fault. An edit that makes
  /// the scene invalid, as by going past a limit, is taken back.
  void update();
  MeshJob job() const;
  Animation animation() const;
  const Box& subject() const { return subject_; }
  void frameSubject(glm::dvec2 picture_size);

  const std::string& title() const { return title_; }
  const std::filesystem::path& path() const { return path_; }  ///< Of the scene's file, or empty.
  std::vector<std::filesystem::path> inputFiles() const;
  const std::string& units() const { return data_ ? units_ : content.scene.units; }
  const DataSet* data() const { return data_.get(); }  ///< Null for a scene.
  bool isScene() const { return !data_; }
  bool isVolume() const { return data_ && data_->isVolume(); }
  std::size_t frames() const { return data_ ? data_->input().frames() : 1; }
  std::size_t frameIndex() const;
  bool moves() const;
  bool hasColors() const;
  /// Content::look, tinted like the lobe of an orbital if only one is on show.
  Look look() const;
  /// The time within the scene's loop. The loop's very end counts as within it, for editing there.
  double now() const;
  void advance(double seconds);
  /// It is positive at each point (x, y, z, 1) that the section leaves in view.
  glm::dvec4 sectionPlane() const;

  /// The element that was selected last, or null.
  Element* active() { return find(content.scene, selection.active()); }
  /// Leaves out those that are within another selected element.
  void editSelected(const std::function<void(Element&)>& edit);
  /// The box of the selected elements now, without their copies, or else the whole subject's.
  Box selectionBox() const;

  /// Meshes a volume by its labels, or at its level. Throws Error if its values are not whole.
  void useLabels(bool on);
  /// All that the frame on show has, hidden or not: its labels, kLobes, or none.
  std::span<const LabelCount> parts() const;

  ParticleSurface surface() const { return surface_; }
  /// With these, the same particles open with another surface, or coloured by an attribute.
  InputOptions optionsFor(ParticleSurface next) const;
  InputOptions optionsToShow(const std::string& attribute) const;
  /// Takes over what was opened so, and keeps the view. What was done before cannot be undone.
  void takeDataOf(Document again);

  /// Takes the content as it is now for what was opened, with nothing to undo or to save.
  void startHistory();
  /// Ends an edit: all changes since the last call become one step to undo.
  void commit();
  /// Takes those changes back instead.
  void abandonEdit();
  void undo();
  void redo();
  const History<Content>& history() const { return history_; }
  /// Rises with each step made, undone or redone, and with each save.
  int revision() const { return revision_; }

  /// Whether there is work that would be lost.
  bool modified() const { return !data_ && saved_ != content; }
  /// The scene with its camera and look, as a file holds it.
  std::string toJson() const { return jsonFor(path_); }
  void save(const std::filesystem::path& path);

 private:
  /// All of the content that moves the surface of data.
  using Shaping = std::tuple<std::optional<double>, Inside, Cut, Unknown, bool, PartFilter>;

  explicit Document(std::string title) : title_(std::move(title)) {}
  void adoptScene(const Scene& scene);
  void adoptData(const Input& input, std::size_t frame, const LoadedFrame& loaded);
  void colorByAttribute(const LoadedFrame& loaded, std::size_t frame);
  void updateData();
  /// With a level, whatever the parts are.
  MeshJob plainJob() const;
  void restore(const Content& step);
  std::string jsonFor(const std::filesystem::path& path) const;

  std::string title_;
  std::filesystem::path path_;
  std::string units_;  ///< Of data.
  std::unique_ptr<DataSet> data_;
  ParticleSurface surface_ = ParticleSurface::kBlobs;
  std::shared_ptr<const Source> source_;
  std::shared_ptr<const Source> uncolored_;  ///< `source_` is this data, in the scale's colours.
  std::optional<ColorScale> color_scale_;
  Box subject_ = kUnitBox;
  std::optional<Box> bounds_;       ///< From the cut.
  std::optional<Shaping> shaping_;  ///< That of the data which `subject_` and `bounds_` are for.
  History<Content> history_{{}};
  std::optional<Content> saved_;
  int revision_ = 0;
};

}  // namespace metamarch::viewer
