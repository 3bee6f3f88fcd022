#include "app/common/input.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "app/common/builtin_scenes.hpp"
#include "app/common/choose_level.hpp"
#include "app/common/geometry.hpp"
#include "app/common/histogram.hpp"
#include "app/common/numbered_files.hpp"
#include "app/common/particle_choices.hpp"
#include "base/text.hpp"

namespace metamarch {

struct Input::State {
  struct Choice {
    double value;  ///< The radius or the level.
    Inside inside = Inside::kAbove;
  };

  std::string name;
  InputOptions options;
  std::optional<InputFile> file;                ///< The first, if there are several.
  std::vector<std::filesystem::path> numbered;  ///< Empty unless the name is a pattern.
  std::vector<std::filesystem::path> paths;
  std::optional<FileFrame> scene;
  std::mutex mutex;
  std::optional<Choice> chosen;  ///< Guarded by `mutex`.

  std::size_t frames() const {
    return !numbered.empty() ? numbered.size() : file ? file->frames() : 1;
  }

  FileFrame read(std::size_t frame) const {
    if (numbered.empty()) return file->read(frame);
    const InputFile one = frame == 0 ? *file : InputFile(numbered[frame], options.read);
    FileFrame result = one.read();
    if (one.frames() > 1) {
      result.warnings.push_back(numbered[frame].string() + ": took only the first of its frames");
    }
    return result;
  }

  /// Chooses from one frame, whichever is being loaded, so that every process that shares a
  /// sequence agrees. A simulation may start with nothing, and then a later frame is used.
  template <class Kind, class Choose>
  Choice chooseOnce(const Kind& loaded, std::size_t frame, const Choose& choose) {
    const std::lock_guard lock(mutex);
    for (const std::size_t candidate : {options.telling_frame, frames() / 2, frames() - 1}) {
      if (chosen) break;
      const Source source = candidate == frame ? loaded : read(candidate).source;
      const Kind* kind = std::get_if<Kind>(&source);
      if (kind != nullptr && (frames() == 1 || isTelling(*kind))) chosen = choose(*kind);
    }
    return chosen ? *chosen : choose(loaded);
  }

  static bool isTelling(const Particles& particles) { return particles.positions.size() > 1; }
  static bool isTelling(const Volume& volume) {
    const ValueRange range = rangeOf(volume).value_or(ValueRange{});
    return range.min < range.max;
  }

  void prepare(Particles& particles, std::size_t frame, LoadedFrame& loaded) {
    if (options.radius) {
      particles.radii = {};
      particles.radius = *options.radius;
    } else if (particles.radii.empty() && !particles.positions.empty()) {
      particles.radius = chooseOnce(particles, frame, [](const Particles& some) {
                           return Choice{chooseRadius(some)};
                         }).value;
      loaded.choices.push_back("chose radius " + showNumber(particles.radius) +
                               " from the particles' spacing (change it with --radius)");
    }
    if (!options.samples) {
      loaded.options.samples = chooseSamples(particles);
      loaded.choices.push_back("chose " + std::to_string(loaded.options.samples) +
                               " samples along the longest side (change it with --samples)");
    }
    if (options.samples || loaded.options.samples > 1024) warnIfCoarse(particles, loaded);
    if (particles.radii.size() > 16) warnIfVast(particles, loaded);
  }

  /// A column named r may well be the distance from the origin.
  void warnIfVast(const Particles& particles, LoadedFrame& loaded) const {
    const auto [min, max] = boxOfCentres(particles);
    if (typicalRadius(particles) < std::max({max[0] - min[0], max[1] - min[1], max[2] - min[2]}))
      return;
    loaded.warnings.push_back(name + ": the radii in the file are larger than the whole cloud; " +
                              "if they are something else, give a radius (--radius)");
  }

  void warnIfCoarse(const Particles& particles, LoadedFrame& loaded) const {
    const double cell =
        gridOf(particles, {.samples = 2}).transform[0][0] / (loaded.options.samples - 1);
    const double radius = typicalRadius(particles);
    if (cell <= 1.15 * radius) return;  // Then every ball holds a sample.
    loaded.warnings.push_back(name + ": cells of " + showNumber(cell, 3) +
                              " may miss particles of radius " + showNumber(radius, 3) +
                              "; use more samples or a larger radius (--samples, --radius), or "
                              "remove any stray particle that stretches the grid");
  }

  void prepare(const Volume& volume, std::size_t frame, LoadedFrame& loaded) {
    if (options.samples) {
      loaded.warnings.push_back(name + ": --samples is ignored, since a volume has its own grid");
    }
    if (options.level) return;
    const auto [level, inside] = chooseOnce(volume, frame, [&](const Volume& some) {
      const double value = chooseLevel(some, loaded.options.inside);
      if (options.inside || chooseInside(some, value) == Inside::kAbove) {
        return Choice{value, loaded.options.inside};
      }
      return Choice{chooseLevel(some, Inside::kBelow), Inside::kBelow};
    });
    loaded.options.level = level;
    loaded.choices.push_back("chose level " + showNumber(level, 15) +
                             " from the values' histogram (change it with --iso)");
    if (std::exchange(loaded.options.inside, inside) == inside) return;
    loaded.choices.emplace_back(
        "chose the values below it as the solid, since the others surround them (change it with "
        "--inside)");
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
    state.scene = FileFrame{std::move(*scene)};
    return;
  }
  std::error_code ignored;
  const bool exists = std::filesystem::exists(path, ignored);
  if (!exists && isPattern(path)) {
    state.numbered = matchingFiles(path);
    if (state.numbered.empty())
      throw Error(Error::Kind::kIo, name + ": no file matches the pattern");
  } else if (!exists && !path.has_extension() && !path.has_parent_path()) {
    std::string message = name + ": no such file or built-in scene; those are";
    for (const std::string& scene : builtinSceneNames()) message += ' ' + scene;
    throw Error(Error::Kind::kIo, message);
  }
  state.file.emplace(state.numbered.empty() ? path : state.numbered[0], options.read);
  state.paths = state.file->paths();
  if (!state.numbered.empty()) {
    state.paths.insert(state.paths.end(), state.numbered.begin() + 1, state.numbered.end());
  } else if (state.file->format() == "scene") {
    state.scene = state.file->read();
  }
}

const std::string& Input::name() const {
  return state_->name;
}

std::string Input::format() const {
  return state_->file ? std::string(state_->file->format()) : "built-in scene";
}

const std::vector<std::filesystem::path>& Input::paths() const {
  return state_->paths;
}

std::size_t Input::frames() const {
  return state_->frames();
}

bool Input::moves() const {
  return state_->scene && metamarch::moves(std::get<Scene>(state_->scene->source));
}

LoadedFrame Input::load(std::size_t frame) const {
  State& state = *state_;
  const InputOptions& options = state.options;
  if (frame >= frames() && !moves()) {
    throw Error(Error::Kind::kInvalidInput,
                name() + ": there is no frame " + std::to_string(frame) +
                    (frames() == 1 ? "; the only frame is 0"
                                   : "; the frames are 0 to " + std::to_string(frames() - 1)));
  }
  LoadedFrame loaded{state.scene ? *state.scene : state.read(frame)};
  loaded.options = {
      .samples = options.samples.value_or(MeshOptions().samples),
      .level = options.level,
      .inside = options.inside.value_or(Inside::kAbove),
      .open = options.open,
      .time = options.time + (state.scene ? static_cast<double>(frame) / options.fps : 0)};
  if (Particles* particles = std::get_if<Particles>(&loaded.source)) {
    state.prepare(*particles, frame, loaded);
  } else if (options.radius) {
    loaded.warnings.push_back(name() + ": --radius is ignored, since it is only for particles");
  }
  if (const Volume* volume = std::get_if<Volume>(&loaded.source))
    state.prepare(*volume, frame, loaded);
  return loaded;
}

}  // namespace metamarch
