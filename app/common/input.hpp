// From what the user named to something that can be meshed, choosing whatever they left open.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "metamarch/io.hpp"
#include "metamarch/mesher.hpp"

namespace metamarch {

/// What the user asked for. Whatever is empty is chosen from the data.
struct InputOptions {
  ReadOptions read{};
  std::optional<int> samples{};
  std::optional<double> level{};
  std::optional<double> radius{};  ///< Of every particle, whatever the file says.
  std::optional<Inside> inside{};
  bool open = false;
  double time = 0;  ///< Frame k of a moving scene is at time + k / fps seconds.
  double fps = 30;
  std::size_t telling_frame = 0;  ///< The frame that a radius or a level is chosen from.
};

/// A frame that is ready for Mesher::mesh.
struct LoadedFrame : FileFrame {
  MeshOptions options{};
  std::vector<std::string> choices{};  ///< A sentence for each value that was chosen.
};

/// A built-in scene, a file, or numbered files (see numbered_files.hpp). Copies are cheap, and any
/// number of threads may load from one at once. Every failure is thrown as an Error.
class Input {
 public:
  explicit Input(const std::string& name, const InputOptions& options = {});

  const std::string& name() const;
  std::string format() const;

  /// The files that it reads. None for a built-in scene.
  const std::vector<std::filesystem::path>& paths() const;

  /// The frames that are stored: 1 for a scene.
  std::size_t frames() const;

  /// Whether it is a scene with motion, of which any frame can be loaded.
  bool moves() const;

  /// A chosen radius or level is the same for every frame, so that an animation does not flicker.
  LoadedFrame load(std::size_t frame = 0) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace metamarch
