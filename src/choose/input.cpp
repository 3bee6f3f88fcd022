// Opens what the user named, and fills in what they left open, alike for every frame.
#include "metamarch/input.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "choose/label_list.hpp"
#include "choose/label_map.hpp"
#include "choose/particle_choices.hpp"
#include "choose/volume_choices.hpp"
#include "io/file.hpp"
#include "io/numbered_files.hpp"

namespace metamarch {
namespace {

/// Whether a frame has enough in it to choose from.
bool isTelling(const Particles& particles) {
  return particles.positions.size() > 1;
}

bool isTelling(const Volume& volume) {
  const ValueRange range = rangeOf(volume).value_or(ValueRange{});
  return range.min < range.max;
}

void prepare(const Volume& volume, const InputOptions& options, bool sequence,
             LoadedFrame& loaded) {
  Choices& choices = loaded.choices;
  MeshOptions& mesh = loaded.options;
  if (choices.level && !options.level) mesh.level = choices.level->value;
  if (choices.inside) mesh.inside = choices.inside->value;
  if (choices.smooth) mesh.smooth = choices.smooth->value;
  if (choices.unknown) mesh.unknown = choices.unknown->value;
  if (choices.labels) choices.labels->value.segments = loaded.segments;
  if (choices.labels) mesh.labels = choices.labels->value;
  if (options.labels)
    mesh.labels = listedLabels(*options.labels, volume, loaded.segments, sequence);
  if (!mesh.labels) return;
  choices.level.reset();
  mesh.inside = Inside::kAbove;
}

/// Leaves only one of a segmentation's layers, which becomes layer 0.
void keepLayer(io::ParsedFrame& frame, std::size_t layer) {
  auto& volume = std::get<Volume>(frame.source);
  volume.data = volume.layers[layer - 1];
  volume.layers.clear();
  std::erase_if(frame.segments,
                [&](const Segment& one) { return std::cmp_not_equal(one.layer, layer); });
  for (Segment& segment : frame.segments) segment.layer = 0;
}

std::vector<Parameter> ignoredBy(const Source& source, const InputOptions& options) {
  const bool is_volume = std::holds_alternative<Volume>(source);
  std::vector<Parameter> ignored;
  if (options.samples && is_volume) ignored.push_back(Parameter::kSamples);
  if (options.cell && is_volume) ignored.push_back(Parameter::kCell);
  if (!std::holds_alternative<Particles>(source)) {
    if (options.radius) ignored.push_back(Parameter::kRadius);
    if (options.surface) ignored.push_back(Parameter::kSurface);
    if (options.probe) ignored.push_back(Parameter::kProbe);
    if (options.attributes) ignored.push_back(Parameter::kAttributes);
  }
  if (options.read.spacing && !is_volume) ignored.push_back(Parameter::kSpacing);
  if (options.read.origin && !is_volume) ignored.push_back(Parameter::kOrigin);
  if (options.labels && !is_volume) ignored.push_back(Parameter::kLabels);
  if (options.unknown && !is_volume) ignored.push_back(Parameter::kUnknown);
  if (options.labels && is_volume && options.level) ignored.push_back(Parameter::kLevel);
  if (options.labels && is_volume && options.inside) ignored.push_back(Parameter::kInside);
  return ignored;
}

}  // namespace

struct Input::State {
  std::string name;
  InputOptions options;
  std::optional<io::File> file;                 ///< The first, if there are several.
  std::vector<std::filesystem::path> numbered;  ///< Empty unless the name is a pattern.
  std::vector<std::filesystem::path> paths;
  std::optional<io::ParsedFrame> held;  ///< A scene, or a source that was handed over.
  std::mutex mutex;
  std::optional<Choices> chosen;  ///< Guarded by `mutex`.

  bool readsLayers(const io::File& one) const {
    return one.isSegmentation() && allowsLabels(options);
  }

  std::size_t frames() const {
    return !numbered.empty() ? numbered.size() : file && !readsLayers(*file) ? file->frames() : 1;
  }

  /// Counts each layer of a segmentation too.
  std::size_t loadable() const { return file && numbered.empty() ? file->frames() : frames(); }

  io::ParsedFrame read(std::size_t frame) const {
    if (numbered.empty() && readsLayers(*file)) {
      io::ParsedFrame all = file->viewLayers();
      if (frame > 0) keepLayer(all, frame);
      return all;
    }
    if (numbered.empty()) return file->view(frame);
    const io::File one =
        frame == 0 ? *file : io::File(numbered[frame], options.read, wantedBy(options));
    if (readsLayers(one)) return one.viewLayers();
    io::ParsedFrame result = one.view(0);
    if (one.frames() > 1) {
      result.warnings.emplace_back(numbered[frame].string() +
                                   ": took only the first of its frames");
    }
    return result;
  }

  Choices choose(const Particles& particles, bool atoms) const {
    return chooseForParticles(particles, options, {atoms, frames() > 1});
  }

  /// Whether the last of several frames is a field. One that cannot be read fails when it is
  /// loaded.
  bool endsAsField() const {
    if (frames() == 1) return false;
    try {
      const Source last = read(frames() - 1).source;
      const auto* volume = std::get_if<Volume>(&last);
      return volume != nullptr && isTelling(*volume) && kindOf(*volume) == VolumeKind::kField;
    } catch (const Error&) {
      return false;
    }
  }

  Choices choose(const Volume& volume, bool /*atoms*/) const {
    return chooseForVolume(volume, options, file && readsLayers(*file),
                           [this] { return endsAsField(); });
  }

  /// Chooses from one frame, whichever is being loaded, so that every process that shares a
  /// sequence agrees. A simulation may start with nothing, and then a later frame is used.
  template <class Kind>
  Choices chooseOnce(const Kind& loaded, bool atoms, std::size_t frame) {
    const std::lock_guard lock(mutex);
    for (const std::size_t candidate : {options.telling_frame, frames() / 2, frames() - 1}) {
      if (chosen) break;
      const io::ParsedFrame telling =
          candidate == frame ? io::ParsedFrame{.source = loaded, .atoms = atoms} : read(candidate);
      const Kind* kind = std::get_if<Kind>(&telling.source);
      if (kind != nullptr && (frames() == 1 || isTelling(*kind))) {
        chosen = choose(*kind, telling.atoms);
      }
    }
    return chosen ? *chosen : choose(loaded, atoms);
  }
};

Input::Input(const std::string& name, const InputOptions& options)
    : state_(std::make_shared<State>()) {
  State& state = *state_;
  state.name = name;
  state.options = options;
  const std::filesystem::path path = name;
  // No format goes without an extension, so a built-in scene hides no file that could be read.
  if (std::optional<Scene> scene = builtinScene(name)) {
    state.held = io::ParsedFrame{*scene};
    state.held->units = scene->units;
    return;
  }
  std::error_code ignored;
  const bool exists = std::filesystem::exists(path, ignored);
  if (!exists && isPattern(path)) {
    state.numbered = matchingFiles(path);
    if (state.numbered.empty())
      throw Error(Error::Kind::kIo, "no file matches the pattern").at(name);
  } else if (!exists && !path.has_extension() && !path.has_parent_path()) {
    std::string message = "no such file or built-in scene; those are";
    for (const std::string& scene : builtinSceneNames()) message += ' ' + scene;
    throw Error(Error::Kind::kIo, message).at(name);
  }
  state.file.emplace(state.numbered.empty() ? path : state.numbered[0], options.read,
                     wantedBy(options));
  state.paths = state.file->paths();
  // Numbered slices are one volume.
  if (state.numbered.size() > 1 && std::ranges::count(state.paths, state.numbered[1]) > 0)
    state.numbered.clear();
  if (!state.numbered.empty()) {
    state.paths.insert(state.paths.end(), state.numbered.begin() + 1, state.numbered.end());
  } else if (state.file->isScene()) {
    state.held = state.file->read(0);
  }
  if (options.telling_frame >= frames()) state.options.telling_frame = 0;
}

Input::Input(Source source, const std::string& name, const InputOptions& options)
    : state_(std::make_shared<State>()) {
  state_->name = name;
  state_->options = options;
  state_->options.telling_frame = 0;
  state_->held = io::ParsedFrame{std::move(source)};
}

const std::string& Input::name() const {
  return state_->name;
}

std::string Input::format() const {
  if (state_->file) return std::string(state_->file->format());
  return std::holds_alternative<Scene>(state_->held->source) ? "built-in scene" : "array";
}

const std::vector<std::filesystem::path>& Input::paths() const {
  return state_->paths;
}

std::vector<std::string> Input::arrays() const {
  return state_->file ? state_->file->arrays() : std::vector<std::string>();
}

std::string Input::array() const {
  return state_->file ? state_->file->array() : "";
}

std::size_t Input::frames() const {
  return state_->frames();
}

bool Input::moves() const {
  return state_->held && std::holds_alternative<Scene>(state_->held->source) &&
         metamarch::moves(std::get<Scene>(state_->held->source));
}

LoadedFrame Input::load(std::size_t frame) const {
  State& state = *state_;
  const InputOptions& options = state.options;
  try {
    if (!moves()) io::checkFrame(frame, state.loadable());
  } catch (const Error& error) {
    throw error.at(name());
  }
  io::ParsedFrame parsed = state.held ? *state.held : state.read(frame);
  LoadedFrame loaded{std::move(parsed.source), parsed.units, parsed.world, parsed.warnings};
  loaded.ignored = ignoredBy(loaded.source, options);
  loaded.options = {
      .samples = options.samples.value_or(MeshOptions().samples),
      .level = options.level,
      .inside = options.inside.value_or(Inside::kAbove),
      .open = options.open,
      .time = options.time + (state.held ? static_cast<double>(frame) / options.fps : 0),
      .cell = options.cell,
      .bounds = options.bounds,
      .method = options.method,
      .smooth = options.smooth.value_or(0)};
  loaded.segments = std::move(parsed.segments);
  loaded.attributes = std::move(parsed.arrays);
  if (const Particles* particles = std::get_if<Particles>(&loaded.source)) {
    if (leavesChoices(*particles, options))
      loaded.choices = state.chooseOnce(*particles, parsed.atoms, frame);
    try {
      prepareParticles(loaded, options, name(), !state.held);
    } catch (const Error& error) {
      throw error.at(name());
    }
  }
  if (const Volume* volume = std::get_if<Volume>(&loaded.source)) {
    loaded.options.unknown = options.unknown.value_or(Unknown::kOutside);
    if (!options.level || options.labels) loaded.choices = state.chooseOnce(*volume, false, frame);
    if (options.level && !options.inside && !options.labels && !options.open &&
        chooseInside(*volume, *options.level)) {
      loaded.warnings.push_back(
          {name() + ": the values above the level fill the grid's border, so the mesh is its box "
                    "with a hole in it; the solid of a distance field is below",
           {{Parameter::kInside, "below"}}});
    }
    try {
      prepare(*volume, options, frames() > 1, loaded);
    } catch (const Error& error) {
      throw error.kind() == Error::Kind::kIo ? error : error.at(name());
    }
  }
  return loaded;
}

}  // namespace metamarch
