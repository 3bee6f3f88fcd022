// The whole job: meshing, finishing, checking and writing one file, or one for each of many frames.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "metamarch/input.hpp"
#include "metamarch/mesh_tools.hpp"

namespace metamarch {

enum class UpAxis { kY, kZ };

/// The steps are dropping, turning, scaling and simplifying, in that order.
struct ExportOptions {
  MesherOptions mesher{};   ///< Here Backend::kAuto leaves it to chooseBackend.
  bool drop_inner = false;  ///< Fills cavities.
  double drop_small = 0;    ///< Drops shells with less than this share of the largest one's volume.
  bool z_up = false;        ///< Turns y, which is up in a scene, into z, which is up in a slicer.
  /// Scales the mesh so that its longest side is this many millimetres. GLB is written in metres.
  std::optional<double> size_mm{};
  SimplifyTarget simplify{};  ///< With nothing set, the mesh is left whole.
  /// In place of `size_mm`: scales the mesh to this height, and sets it on the bed, centred.
  /// A slicer's bed is z = 0, so for STL and 3MF it also turns a source that has y up.
  std::optional<double> height_mm{};
  /// Writes the dual method's quads, which OBJ and PLY can hold. It chooses that method if none is.
  bool quads = false;
  bool one_object = false;  ///< As in WriteOptions.
  /// The source's upright axis, for `height_mm`. Without it, y for a scene or with `z_up`, else z.
  std::optional<UpAxis> up{};
  /// The source's, as in FileFrame. Unless a size is given, GLB converts them to metres,
  /// and 3MF to millimetres, as does STL for a scene. Ångströms keep their numbers.
  std::string units{};
  std::vector<std::filesystem::path> inputs{};  ///< Files that no output may replace.
  bool operator==(const ExportOptions&) const = default;
};

struct ExportedPart {
  Part part{};
  MeshMeasures measures{};
  std::filesystem::path path{};  ///< Of its own file, if it has one.
};

struct ExportResult {
  Backend backend = Backend::kCpu;
  Grid grid{};
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  MeshMeasures measures{};  ///< Of the file as written.
  std::size_t dropped_parts = 0;
  std::optional<double> max_error{};  ///< Of simplifying, in the output's units.
  double mesh_ms = 0;
  double check_ms = 0;
  double write_ms = 0;
  std::vector<Warning> warnings{};
  Method method = Method::kCubes;
  std::vector<ExportedPart> parts{};
};

enum class ExportStage { kMeshing, kDroppingParts, kSimplifying, kChecking, kWriting };

/// "Meshing" and so on.
const char* stageName(ExportStage stage);

struct WrittenFrame {
  std::size_t frame = 0;
  std::filesystem::path path;
  ExportResult result;
};

/// Hears how an export goes, on the thread that called it. Any of these may throw to cancel, which
/// leaves no file half written.
class ExportListener {
 public:
  virtual ~ExportListener() = default;

  /// If the back end was left open.
  virtual void choseBackend(const Choice<Backend>& /*choice*/) {}

  /// One export is this far through a stage, from 0 to 1.
  virtual void progress(ExportStage /*stage*/, double /*share*/) {}

  /// A range has got this far through the frames that it has to write.
  virtual void framesDone(double /*done*/, std::size_t /*total*/) {}
  virtual void loaded(std::size_t /*frame*/, const LoadedFrame& /*loaded*/) {}
  virtual void written(const WrittenFrame& /*frame*/) {}
};

/// Throws Error if the path names no format, or the options cannot go with it or with each other.
void checkExportOptions(const std::filesystem::path& path, const ExportOptions& options);

/// Throws Error; for an empty surface it gives the data's range. "{part}" in the file's name gives
/// a file for each part, at its partPaths.
ExportResult exportMesh(const Source& source, const MeshOptions& mesh_options,
                        const std::filesystem::path& path, const ExportOptions& options = {},
                        ExportListener* listener = nullptr);

/// What an export needs to know of a mesh that was made earlier.
struct Provenance {
  Grid grid{};         ///< As in MeshInfo. Without one, nothing warns that STL loses its detail.
  bool scene = false;  ///< Whether it is of a scene, which has y up and whose STL is converted.
};

/// The steps of exportMesh that follow meshing. An empty mesh is written as it is.
ExportResult exportMesh(Mesh mesh, const Provenance& provenance, const std::filesystem::path& path,
                        const ExportOptions& options = {}, ExportListener* listener = nullptr);

/// What exportMesh would give for this format. It does all the work but the writing.
ExportResult previewExport(const Source& source, const MeshOptions& mesh_options, MeshFormat format,
                           const ExportOptions& options = {}, ExportListener* listener = nullptr);

/// For each part, the pattern with its name, or else its label, in place of "{part}". The names are
/// made safe for any file system, and distinct. Empty if the file's name has no "{part}".
std::vector<std::filesystem::path> partPaths(const std::filesystem::path& pattern,
                                             const std::vector<Part>& parts);

struct FrameRange {
  std::size_t first = 0;
  std::optional<std::size_t> last{};  ///< Included. Without it, the range runs to the input's end.
  std::size_t step = 1;
  /// Takes every `shards`th frame of the range, from number `shard`. Taking turns gives each of
  /// several processes its share of the heavy frames.
  std::size_t shard = 0;
  std::size_t shards = 1;
  bool resume = false;  ///< Skips the frames whose files exist. "{part}" takes meshing to tell.
  bool operator==(const FrameRange&) const = default;
};

struct RangeResult {
  Backend backend = Backend::kCpu;
  std::vector<WrittenFrame> written{};
  std::size_t skipped = 0;
};

/// Writes each frame to its numberedPath. While one is meshed, the next is read and the one before
/// is written. An empty frame is written as an empty mesh, with a warning. Throws Error at once if
/// the input lacks a frame of the range, or if the range has no end.
RangeResult exportFrames(const Input& input, const FrameRange& range,
                         const std::filesystem::path& pattern, const ExportOptions& options = {},
                         ExportListener* listener = nullptr);

/// Refuses an output before long work is spent on it. Throws Error unless each can be written: its
/// folder must exist and be writable, and it must not be a folder, or one of `inputs` by any name.
void checkOutputPaths(const std::vector<std::filesystem::path>& outputs,
                      const std::vector<std::filesystem::path>& inputs = {});

}  // namespace metamarch
