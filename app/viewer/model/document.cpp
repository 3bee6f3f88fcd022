#include "app/viewer/model/document.hpp"

#include <algorithm>
#include <cfloat>
#include <utility>

#include "app/viewer/model/shapes.hpp"
#include "app/viewer/model/subject.hpp"
#include "plan/scene_elements.hpp"
#include "plan/validate_scene.hpp"

namespace metamarch::viewer {
namespace {

constexpr std::size_t kUndoSteps = 1000;
constexpr std::size_t kUndoElements = 2'000'000;  ///< In all steps together: about 450 MB.

/// The time k / fps must give frame k, whichever way the division rounded.
std::size_t frameAt(double time, double fps, std::size_t frames) {
  return static_cast<std::size_t>(std::max(time, 0.0) * fps + 1e-6) % frames;
}

/// The first element of `after` that is not as it was in `before`, or {}.
Path firstChange(const std::vector<Element>& after, const std::vector<Element>& before) {
  const auto [changed, was] = std::ranges::mismatch(after, before);
  if (changed == after.end()) return {};
  const bool same_group =
      was != before.end() && after.size() == before.size() && !was->elements.empty();
  Path path = same_group ? firstChange(changed->elements, was->elements) : Path();
  path.insert(path.begin(), changed - after.begin());
  return path;
}

/// Has the options mesh just those parts of a volume that the filter shows.
void selectParts(const PartFilter& filter, bool by_labels, const DataSet::Frame& frame,
                 MeshOptions& options) {
  if (by_labels && frame.labels) {
    options.inside = Inside::kAbove;
    options.labels = Labels{frame.segments};
    if (filter == PartFilter{}) return;
    options.labels = Labels{.only_listed = true};
    for (const LabelCount& count : *frame.labels) {
      if (filter.shows(count.segment)) options.labels->segments.push_back(count.segment);
    }
  } else if (options.inside == Inside::kBoth && options.level) {
    // One lobe is one side of a level, and none is a level that no value reaches.
    const bool positive = filter.shows(kLobes[0].segment);
    const bool negative = filter.shows(kLobes[1].segment);
    if (positive && negative) return;
    const double size = positive || negative ? std::abs(*options.level) : DBL_MAX;
    options.inside = negative ? Inside::kBelow : Inside::kAbove;
    options.level = negative ? -size : size;
  }
}

std::shared_ptr<const Source> inColors(const std::shared_ptr<const Source>& source,
                                       const std::optional<ColorScale>& scale) {
  const auto* particles = std::get_if<Particles>(source.get());
  if (particles == nullptr || !scale) return source;
  return std::make_shared<const Source>(colored(*particles, *scale));
}

}  // namespace

Document Document::open(const std::string& name, const InputOptions& options, std::size_t frame) {
  const Input input(name, options);
  const LoadedFrame loaded = input.load(frame);
  Document document(std::filesystem::path(name).filename().string());
  document.samples = loaded.options.samples;
  document.cell = loaded.options.cell;
  document.smooth = loaded.options.smooth;
  document.leave_open = loaded.options.open;
  document.fps = options.fps;
  document.warnings = loaded.warnings;
  document.ignored = loaded.ignored;
  document.choices = loaded.choices;
  document.opened_with = options;
  document.content.inside = loaded.options.inside;
  if (const auto* scene = std::get_if<Scene>(&loaded.source)) {
    if (input.paths().size() == 1) document.path_ = std::filesystem::absolute(input.paths()[0]);
    document.adoptScene(*scene);
    if (scene->kind == SceneKind::kSolids) {
      document.content.level = loaded.options.level;
    } else {
      document.content.scene.threshold = loaded.options.level.value_or(scene->threshold);
    }
    if (options.bounds) document.content.scene.bounds = options.bounds;
    document.time = loaded.options.time;
  } else {
    document.adoptData(input, frame, loaded);
  }
  document.method = loaded.options.method.value_or(document.method);
  document.startHistory();
  return document;
}

Document Document::recovered(const std::string& json, const std::filesystem::path& path) {
  Document document(path.empty() ? "untitled" : path.filename().string());
  document.path_ = path;
  document.adoptScene(parseScene(json));
  document.startHistory();
  document.saved_.reset();
  return document;
}

Document Document::blank(SceneKind kind) {
  Document document("untitled");
  if (kind == SceneKind::kSolids) {
    document.adoptScene({.kind = kind, .units = "mm"});
    document.camera = {.target = {0, 25, 0}, .distance = 320, .yaw = 25, .pitch = 20};
    document.needs_framing = false;
    document.shows_grid = true;
  } else {
    Scene& scene = document.content.scene;
    scene.elements = {makeMetaball(scene, Shape::kBall, 0.5, 4.8)};
    scene.elements[0].color = Color{240, 240, 240};
    document.camera = {.target = {0, 0.25, 0}, .distance = 4.5, .yaw = 0, .pitch = 12};
    document.selection = Selection({0});
  }
  document.startHistory();
  return document;
}

void Document::adoptScene(const Scene& scene) {
  std::vector<std::string> faults;
  const View view = readView(scene.view, faults);
  warnings.insert(warnings.end(), faults.begin(), faults.end());
  content.scene = scene;
  content.reference = view.reference;
  if (content.reference)
    content.reference->file =
        std::filesystem::absolute(path_.parent_path() / content.reference->file).lexically_normal();
  opening_time = view.time;
  if (scene.kind == SceneKind::kSolids) method = Method::kDual;
  content.look = view.look;
  camera = view.camera.value_or(Camera{});
  needs_framing = !view.camera;
}

void Document::adoptData(const Input& input, std::size_t frame, const LoadedFrame& loaded) {
  data_ = std::make_unique<DataSet>(input, frame, loaded);
  content.level = loaded.options.level;
  content.cut.bounds = loaded.options.bounds;
  content.unknown = loaded.options.unknown;
  const std::optional<Labels>& labels = loaded.options.labels;
  content.by_labels = labels.has_value();
  if (labels && labels->only_listed) {
    content.parts.shows_most = false;
    for (const Segment& segment : labels->segments) content.parts.show(segment, true);
  }
  if (!isVolume()) content.look.color = kWater;
  surface_ = loaded.options.surface;
  content.probe = loaded.options.probe;
  colorByAttribute(loaded, frame);
  units_ = loaded.units;
  time = frame / fps;
  needs_framing = true;
  if (loaded.world == "RAS" || loaded.world == "LPS") {
    camera.z_up = true;
    camera.orbit(loaded.world == "RAS" ? 180 : 0, 0);  // To face the patient.
  }
}

/// By the first that the user has named, if any.
void Document::colorByAttribute(const LoadedFrame& loaded, std::size_t frame) {
  const auto* particles = std::get_if<Particles>(&loaded.source);
  const std::vector<std::string> named =
      opened_with.attributes.value_or(std::vector<std::string>());
  if (particles == nullptr || particles->attributes.empty() || named.empty() || named[0] == "all")
    return;
  std::vector<Particles> telling{*particles};
  // A simulation often starts at rest.
  if (const std::size_t middle = frames() / 2; middle != frame) {
    const Source later = data_->input().load(middle).source;
    if (const auto* more = std::get_if<Particles>(&later)) telling.push_back(*more);
  }
  content.color_scale = fitScale(particles->attributes[0].name, telling);
}

InputOptions Document::optionsFor(ParticleSurface next) const {
  return {.read = opened_with.read,
          .telling_frame = opened_with.telling_frame,
          .surface = next,
          .attributes = opened_with.attributes};
}

InputOptions Document::optionsToShow(const std::string& attribute) const {
  InputOptions options = opened_with;
  options.attributes = {attribute};
  for (const ParticleAttribute& carried : std::get<Particles>(*source_).attributes) {
    if (carried.name != attribute) options.attributes->push_back(carried.name);
  }
  return options;
}

void Document::takeDataOf(Document again) {
  if (again.surface_ != surface_) {
    samples = again.samples;
    cell = again.cell;
    smooth = again.smooth;
    content.level = again.content.level;
    content.inside = again.content.inside;
    content.cut.radius_scale = 1;
  } else {
    content.color_scale = again.content.color_scale;
  }
  surface_ = again.surface_;
  data_ = std::move(again.data_);
  warnings = std::move(again.warnings);
  choices = std::move(again.choices);
  opened_with = std::move(again.opened_with);
  startHistory();
}

void Document::startHistory() {
  update();
  history_ = History(content);
  saved_ = content;
}

void Document::update() {
  if (data_) return updateData();
  if (source_ && std::get<Scene>(*source_) == content.scene) return;
  if (const std::optional<SceneFault> fault = faultOf(content.scene); fault && source_) {
    content.scene = std::get<Scene>(*source_);
    selection.keepThoseIn(content.scene);
    throw Error(fault->kind, "That change was taken back: " + fault->cause + '.');
  }
  source_ = std::make_shared<const Source>(content.scene);
  subject_ = subjectOf(*source_, job().options);
}

void Document::updateData() {
  data_->update(frameIndex());
  const Cut& cut = content.cut;
  const bool new_frame = std::exchange(uncolored_, data_->frame().whole) != data_->frame().whole;
  if (std::exchange(color_scale_, content.color_scale) != content.color_scale || new_frame)
    source_ = inColors(uncolored_, color_scale_);
  const Shaping now{content.level,   content.inside,    cut,
                    content.unknown, content.by_labels, content.parts};
  const bool reshaped = std::exchange(shaping_, now) != now;
  if (!new_frame && !reshaped) return;
  bounds_ = boundsFor(*source_, cut, data_->grid(cut));
  MeshOptions options = job().options;
  options.bounds = cut.bounds;  // The lights stay where they are while particles are clipped.
  const Box found = subjectOf(applyCut(*source_, cut), options);
  if (reshaped) {
    subject_ = found;
  } else {
    // A sequence wanders, and the lights follow it. The ground stays where it was laid.
    const int up = camera.z_up ? 2 : 1;
    const double ground = subject_.min[up];
    include(subject_, found);
    subject_.min[up] = ground;
  }
}

MeshJob Document::job() const {
  MeshJob job = plainJob();
  if (isVolume())
    selectParts(dialog_parts.value_or(content.parts), content.by_labels, data_->frame(),
                job.options);
  return job;
}

MeshJob Document::plainJob() const {
  return {source_,
          {.samples = samples,
           .level = content.level,
           .inside = content.inside,
           .open = leave_open,
           .time = metamarch::moves(content.scene) ? now() : 0,
           .cell = cell,
           .bounds = bounds_,
           .method = method,
           .smooth = smooth,
           .unknown = content.unknown,
           .surface = surface_,
           .probe = content.probe},
          content.cut,
          frames() > 1};
}

Animation Document::animation() const {
  if (data_) {
    return [read = data_->frameReader(), plain = plainJob(), grid = data_->grid(content.cut),
            rate = fps, count = frames(), filter = dialog_parts.value_or(content.parts),
            by_labels = content.by_labels, scale = content.color_scale](double at) {
      const DataSet::Frame frame = read(frameAt(at, rate, count));
      MeshJob job = plain;
      job.source = inColors(frame.whole, scale);
      job.options.bounds = boundsFor(*job.source, job.cut, grid);
      selectParts(filter, by_labels, frame, job.options);
      return job;
    };
  }
  return [job = job(), moving = moves()](double at) mutable {
    if (moving) job.options.time = at;
    return job;
  };
}

void Document::frameSubject(glm::dvec2 picture_size) {
  camera.frame(subject_, picture_size);
  needs_framing = false;
}

std::vector<std::filesystem::path> Document::inputFiles() const {
  if (data_) return data_->input().paths();
  return std::vector(path_.empty() ? 0 : 1, path_);
}

std::size_t Document::frameIndex() const {
  return frameAt(time, fps, frames());
}

bool Document::moves() const {
  return frames() > 1 || metamarch::moves(content.scene);
}

bool Document::hasColors() const {
  if (content.by_labels || content.inside == Inside::kBoth) return true;
  if (const auto* particles = std::get_if<Particles>(source_.get()))
    return !particles->colors.empty();
  return metamarch::hasColors(content.scene.elements);
}

Look Document::look() const {
  Look look = content.look;
  if (content.inside != Inside::kBoth) return look;
  const bool positive = dialog_parts.value_or(content.parts).shows(kLobes[0].segment);
  look.color = colorOf(kLobes[positive ? 0 : 1].segment);
  return look;
}

void Document::useLabels(bool on) {
  if (on) data_->countLabels();
  content.by_labels = on;
  content.parts = {};
}

std::span<const LabelCount> Document::parts() const {
  if (!isVolume()) return {};
  if (content.by_labels && data_->frame().labels) return *data_->frame().labels;
  if (content.inside == Inside::kBoth) return kLobes;
  return {};
}

double Document::now() const {
  const Scene& scene = content.scene;
  return time == scene.duration ? std::nextafter(time, 0) : loopedTime(scene, time);
}

void Document::advance(double seconds) {
  time = loopedTime(content.scene, time + seconds);
}

glm::dvec4 Document::sectionPlane() const {
  if (!section) return {0, 0, 0, 1};
  const double side = camera.axes()[2][section->axis] < -1e-9 ? 1 : -1;
  return side * glm::dvec4(glm::dmat3(1)[section->axis], -section->at);
}

void Document::editSelected(const std::function<void(Element&)>& edit) {
  for (const Path& path : selection.roots()) edit(*find(content.scene, path));
}

Box Document::selectionBox() const {
  if (selection.empty()) return subject_;
  const Scene& scene = content.scene;
  Box box = kNoBox;
  for (const Path& path : selection.roots())
    include(box, boxOf(scene, *find(scene, path), worldFrame(scene, path, now()), now()));
  return box;
}

void Document::commit() {
  const std::size_t affordable = kUndoElements / (countElements(content.scene) + 1);
  revision_ += history_.record(content, std::clamp<std::size_t>(affordable, 4, kUndoSteps));
}

void Document::abandonEdit() {
  restore(history_.current());
}

void Document::undo() {
  commit();
  restore(history_.undo());
}

void Document::redo() {
  commit();
  restore(history_.redo());
}

/// Selects the first element that the step changes, so that the eye finds what happened.
void Document::restore(const Content& step) {
  const Path changed = firstChange(step.scene.elements, content.scene.elements);
  const bool same_list = countElements(step.scene) == countElements(content.scene);
  if (!changed.empty() && !(same_list && selection.contains(changed)))
    selection = Selection(changed);
  if (!same_list) folded.clear();
  content = step;
  Path neighbour = selection.active();
  selection.keepThoseIn(content.scene);
  if (selection.empty() && !neighbour.empty() && --neighbour.back() >= 0 &&
      find(content.scene, neighbour) != nullptr)
    selection = Selection(neighbour);
  ++revision_;
}

std::string Document::jsonFor(const std::filesystem::path& path) const {
  // A picture that is named from the scene's folder is found again when both are moved.
  std::optional<Reference> reference = content.reference;
  if (reference && !path.empty())
    reference->file = reference->file.lexically_proximate(
        std::filesystem::absolute(path).lexically_normal().parent_path());
  Scene scene = content.scene;
  scene.view = writeView({content.look, camera, reference}, scene.view);
  return formatScene(scene);
}

void Document::save(const std::filesystem::path& path) {
  writeFile(path, jsonFor(path));
  path_ = std::filesystem::absolute(path);
  title_ = path.filename().string();
  saved_ = content;
  ++revision_;
}

}  // namespace metamarch::viewer
