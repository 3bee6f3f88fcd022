#include "app/viewer/model/document.hpp"

#include <algorithm>
#include <cfloat>
#include <utility>

#include "app/viewer/model/shapes.hpp"
#include "app/viewer/model/subject.hpp"

namespace metamarch::viewer {
namespace {

constexpr std::size_t kUndoSteps = 1000;
constexpr std::size_t kUndoElements = 2'000'000;  ///< In all steps together: about 450 MB.

/// The time k / fps must give frame k, whichever way the division rounded.
std::size_t frameAt(double time, double fps, std::size_t frames) {
  return static_cast<std::size_t>(std::max(time, 0.0) * fps + 1e-6) % frames;
}

bool isColored(const Element& element) {
  const auto colors = [](const Keyframe& key) { return key.color.has_value(); };
  return element.color || std::ranges::any_of(element.keys, colors) ||
         std::ranges::any_of(element.elements, isColored);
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
  document.content.inside = loaded.options.inside;
  if (const auto* scene = std::get_if<Scene>(&loaded.source)) {
    document.adoptScene(*scene);
    if (scene->kind == SceneKind::kSolids) {
      document.content.level = loaded.options.level;
    } else {
      document.content.scene.threshold = loaded.options.level.value_or(scene->threshold);
    }
    if (options.bounds) document.content.scene.bounds = options.bounds;
    document.time = loaded.options.time;
    if (input.paths().size() == 1) document.path_ = std::filesystem::absolute(input.paths()[0]);
  } else {
    document.adoptData(input, frame, loaded);
  }
  document.method = loaded.options.method.value_or(document.method);
  document.startHistory();
  return document;
}

Document Document::recovered(const std::string& json, const std::filesystem::path& path) {
  Document document(path.empty() ? "untitled" : path.filename().string());
  document.adoptScene(parseScene(json));
  document.path_ = path;
  document.startHistory();
  document.saved_.reset();
  return document;
}

Document Document::blank() {
  Document document("untitled");
  Scene& scene = document.content.scene;
  scene.elements = {makeElement(scene, Shape::kBall, 0.5, 4.8)};
  scene.elements[0].color = Color{240, 240, 240};
  document.camera = {.target = {0, 0.25, 0}, .distance = 4.5, .yaw = 0, .pitch = 12};
  document.selected = 0;
  document.startHistory();
  return document;
}

void Document::adoptScene(const Scene& scene) {
  std::vector<std::string> faults;
  const View view = readView(scene.view, faults);
  warnings.insert(warnings.end(), faults.begin(), faults.end());
  content.scene = scene;
  units_ = scene.units;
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
  units_ = loaded.units;
  time = frame / fps;
  needs_framing = true;
  if (loaded.world == "RAS" || loaded.world == "LPS") {
    camera.z_up = true;
    camera.orbit(loaded.world == "RAS" ? 180 : 0, 0);  // To face the patient.
  }
}

void Document::startHistory() {
  update();
  history_ = History(content);
  saved_ = content;
}

void Document::update() {
  if (data_) return updateData();
  if (source_ && std::get<Scene>(*source_) == content.scene) return;
  source_ = std::make_shared<const Source>(content.scene);
  subject_ = subjectOf(*source_, job().options);
}

void Document::updateData() {
  data_->update(frameIndex());
  const Cut& cut = content.cut;
  const bool new_frame = std::exchange(source_, data_->frame().whole) != data_->frame().whole;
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
           .time = metamarch::moves(content.scene) ? time : 0,
           .cell = cell,
           .bounds = bounds_,
           .method = method,
           .smooth = smooth,
           .unknown = content.unknown},
          content.cut,
          frames() > 1};
}

Animation Document::animation() const {
  if (data_) {
    return [read = data_->frameReader(), plain = plainJob(), grid = data_->grid(content.cut),
            rate = fps, count = frames(), filter = dialog_parts.value_or(content.parts),
            by_labels = content.by_labels](double at) {
      const DataSet::Frame frame = read(frameAt(at, rate, count));
      MeshJob job = plain;
      job.source = frame.whole;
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

bool Document::isEditable() const {
  return !data_ && isPlainList(content.scene);
}

bool Document::moves() const {
  return frames() > 1 || metamarch::moves(content.scene);
}

bool Document::hasColors() const {
  if (content.by_labels || content.inside == Inside::kBoth) return true;
  if (const auto* particles = std::get_if<Particles>(source_.get()))
    return !particles->colors.empty();
  return std::ranges::any_of(content.scene.elements, isColored);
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

Element* Document::selection() {
  std::vector<Element>& elements = content.scene.elements;
  return selected >= 0 && selected < std::ssize(elements) ? &elements[selected] : nullptr;
}

void Document::commit() {
  const std::size_t affordable = kUndoElements / (content.scene.elements.size() + 1);
  revision_ += history_.record(content, std::clamp<std::size_t>(affordable, 4, kUndoSteps));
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
  const std::vector<Element>& elements = step.scene.elements;
  const auto changed = std::ranges::mismatch(elements, content.scene.elements).in1;
  if (changed != elements.end()) selected = changed - elements.begin();
  content = step;
  selected = std::min<int>(selected, std::ssize(elements) - 1);
  ++revision_;
}

std::string Document::toJson() const {
  Scene scene = content.scene;
  scene.view = writeView({content.look, camera}, scene.view);
  return formatScene(scene);
}

void Document::save(const std::filesystem::path& path) {
  writeFile(path, toJson());
  path_ = std::filesystem::absolute(path);
  title_ = path.filename().string();
  saved_ = content;
  ++revision_;
}

}  // namespace metamarch::viewer
