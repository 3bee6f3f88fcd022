// Reading scenes, particles and volumes, and writing scenes and meshes.
//
// Failures are thrown as Error, with a message that names the file, the place and the cause.
// Numbers are read and written the same way in every locale. Every file is written under a
// temporary name and then renamed, so a failure never damages what was there.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metamarch/error.hpp"
#include "metamarch/mesh.hpp"
#include "metamarch/source.hpp"

namespace metamarch {

/// The two conventions for a patient's axes. They differ in the signs of x and y.
enum class AnatomicalFrame { kRas, kLps };

/// What a file cannot say for itself.
struct ReadOptions {
  std::optional<std::array<int, 3>> dims{};  ///< Of a raw file, if its name does not give them.
  std::optional<SampleType> type{};          ///< Likewise.
  /// A table's columns for x, y, z and optionally the radius: names, or numbers counted from 1.
  std::vector<std::string> columns{};
  std::optional<char> decimal_mark{};      ///< '.' or ',', for a table that could have either.
  std::optional<AnatomicalFrame> world{};  ///< Converts a scan that is stored in the other frame.
  /// A volume's geometry, where the file has none or a wrong one. See withGeometry.
  std::optional<Vec3> spacing{};
  std::optional<Vec3> origin{};
  std::string array{};  ///< Which of a file's arrays to read, where it has several.
  bool operator==(const ReadOptions&) const = default;
};

/// One frame of a file.
struct FileFrame {
  /// Owns its arrays. Particles have `radii` only if the file gives or implies them. A volume is a
  /// dense copy with no strides, and float16 becomes float32; Input::load makes no such copy.
  Source source{};
  std::string units{};  ///< "mm", "angstrom" and so on, or empty if the file does not say.
  std::string world{};  ///< "RAS", "LPS" and so on, or empty if the file does not say.
  std::vector<std::string> warnings{};
};

/// A scene, particle or volume file, in one of the formats of docs/input-formats.md. Copies are
/// cheap, and any number of threads may read from one at once.
class InputFile {
 public:
  /// Reads the header and counts the frames. The extension chooses the format. A folder
  /// stands for the DICOM series in it. Particles get `attributes`, as in InputOptions.
  explicit InputFile(const std::filesystem::path& path, const ReadOptions& options = {},
                     const std::vector<std::string>& attributes = {});

  /// The format's name, such as "NRRD".
  std::string_view format() const;

  /// The file itself, followed by any data files that its header names.
  const std::vector<std::filesystem::path>& paths() const;

  /// At least 1.
  std::size_t frames() const;

  FileFrame read(std::size_t frame = 0) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

/// Parses the JSON of docs/scene-format.md. Unknown keys are added to `warnings`, if it is given.
Scene parseScene(std::string_view json, std::vector<std::string>* warnings = nullptr);

/// JSON from which parseScene gives back an equal scene, with `view` compact and its keys sorted.
/// Throws Error if the scene is invalid.
std::string formatScene(const Scene& scene);

/// Creates or replaces a file, all at once. To save a scene, write its formatScene.
void writeFile(const std::filesystem::path& path, std::string_view bytes);

enum class MeshFormat {
  kPly,  ///< Binary, with normals and colours. Positions are doubles if the origin is not zero.
  kStl,  ///< Binary. Holds float32 corners only, so it loses detail far from zero.
  kObj,  ///< With normals, and colours after each position.
  kGlb,  ///< With normals and linear colours. The origin is the node's translation.
  k3mf,  ///< For slicers. It takes the numbers as millimetres, and gives each colour a filament.
};

/// The format that the path's extension names. Throws Error if it names none.
MeshFormat meshFormatOf(const std::filesystem::path& path);

struct WriteOptions {
  bool quads = false;  ///< For OBJ and PLY, and a mesh that has Mesh::quads.
  /// For 3MF: makes the parts bodies of one object, in the form that only PrusaSlicer reads.
  bool one_object = false;
  bool operator==(const WriteOptions&) const = default;
};

/// Writes the mesh in the format that the extension names. PLY and GLB also hold its attributes.
/// Parts become GLB's nodes, OBJ's and 3MF's objects, or PLY's vertex property `label`.
void writeMesh(const std::filesystem::path& path, const Mesh& mesh, const Progress& progress = {},
               const WriteOptions& options = {});

}  // namespace metamarch
