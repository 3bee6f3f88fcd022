// From what a user names to something that can be meshed, choosing whatever they left open.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metamarch/choose.hpp"
#include "metamarch/io.hpp"

namespace metamarch {

/// What the user asked for, as in MeshOptions. Whatever is empty is chosen from the data.
struct InputOptions {
  ReadOptions read{};
  std::optional<int> samples{};
  std::optional<double> cell{};
  std::optional<Box> bounds{};
  std::optional<double> level{};
  std::optional<double> radius{};  ///< Of every particle, whatever the file says.
  std::optional<Inside> inside{};
  bool open = false;
  double time = 0;  ///< Frame k of a moving scene is at time + k / fps seconds.
  double fps = 30;
  std::size_t telling_frame = 0;  ///< The frame that a sequence's values are chosen from.
  std::optional<Method> method{};
  std::optional<int> smooth{};
  std::optional<Unknown> unknown{};
  /// Takes a volume for a label map, and meshes these labels: numbers or segments' names. An empty
  /// list means all of them.
  std::optional<std::vector<std::string>> labels{};
  std::optional<ParticleSurface> surface{};
  std::optional<double> probe{};
  /// The particles' arrays to carry to the vertices, by name. An empty list means none of them, and
  /// {"all"} every one. Without a list, a fluid in a file carries its velocity.
  std::optional<std::vector<std::string>> attributes{};
  bool operator==(const InputOptions&) const = default;
};

/// What was chosen for a frame. Whatever the user gave, or is not needed, is empty.
struct Choices {
  std::optional<Choice<double>> level{};
  std::optional<Choice<Inside>> inside{};
  std::optional<Choice<double>> radius{};
  std::optional<Choice<double>> cell{};
  std::optional<Choice<Labels>> labels{};
  std::optional<Choice<int>> smooth{};
  std::optional<Choice<Unknown>> unknown{};
  std::optional<Choice<ParticleSurface>> surface{};
  std::optional<Choice<std::vector<std::string>>> attributes{};
  bool operator==(const Choices&) const = default;
};

/// A frame that is ready for Mesher::mesh.
struct LoadedFrame {
  /// Owns its arrays. Where it can, a volume stays in its file, which need not fit in memory. If
  /// that file then changes, whatever reads the volume throws Error.
  Source source{};
  std::string units{};  ///< As in FileFrame, like `world`.
  std::string world{};
  std::vector<Warning> warnings{};
  MeshOptions options{};
  Choices choices{};
  std::vector<Parameter>
      ignored{};                    ///< Those that were given, but are not for this kind of source.
  std::vector<Segment> segments{};  ///< All that the file names, whichever are to be meshed.
  std::vector<std::string> attributes{};  ///< Likewise, the particles' arrays.
};

/// A built-in scene, a file, or numbered files. Copies are cheap, and any number of threads may
/// load from one at once.
class Input {
 public:
  explicit Input(const std::string& name, const InputOptions& options = {});

  /// One frame that is already in host memory, with all its attributes. `name` is for messages.
  Input(Source source, const std::string& name, const InputOptions& options = {});

  const std::string& name() const;
  std::string format() const;

  /// The files that it reads. None for a built-in scene.
  const std::vector<std::filesystem::path>& paths() const;

  /// The arrays that the file names, and the one of them that is read, if one is.
  std::vector<std::string> arrays() const;
  std::string array() const;

  /// The frames that are stored: 1 for a scene. Unless a level is asked for, a segmentation's
  /// layers are one frame, though load(K) for K above 0 gives layer K alone.
  std::size_t frames() const;

  /// Whether it is a scene with motion, of which any frame can be loaded.
  bool moves() const;

  /// What is chosen is the same for every frame, so that an animation does not flicker.
  LoadedFrame load(std::size_t frame = 0) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// "classic" first, and the rest in alphabetical order.
std::vector<std::string> builtinSceneNames();
std::optional<Scene> builtinScene(std::string_view name);

/// Whether the file's name marks a place for a frame's number, with ####, %04d, %d, {} or *.
bool isPattern(const std::filesystem::path& path);

/// The pattern with the number filled in. A plain name gets "_0007" before its extension. Throws
/// Error for a name with two places for a number.
std::filesystem::path numberedPath(const std::filesystem::path& pattern, std::size_t number);

struct PlaceInSequence {
  std::filesystem::path pattern;
  std::size_t frame = 0;
};

/// The sequence that a file belongs to, if others beside it differ only in a number.
std::optional<PlaceInSequence> findSequence(const std::filesystem::path& file);

}  // namespace metamarch
