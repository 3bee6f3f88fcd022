// Meshing, cleaning up, checking and writing one file, for the command line and the window alike.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/common/cancelled.hpp"
#include "metamarch/mesh_tools.hpp"
#include "metamarch/mesher.hpp"

namespace metamarch {

struct ExportOptions {
  /// Scales the mesh so that its longest side is this many millimetres. GLB is written in metres.
  std::optional<double> size_mm{};
  double simplify = 1;      ///< The share of the triangles to keep.
  double drop_small = 0;    ///< Drops parts with less than this share of the largest one's volume.
  bool drop_inner = false;  ///< Fills cavities.
  bool z_up = false;        ///< Turns y, which is up in a scene, into z, which is up in a slicer.
};

struct ExportResult {
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  MeshMeasures measures{};  ///< Of the file as written.
  std::size_t dropped_parts = 0;
  double mesh_ms = 0;
  double check_ms = 0;
  double write_ms = 0;
  std::vector<std::string> warnings{};
};

/// Hears the stage ("Writing") and the share of the whole job that is done, on the job's thread.
/// Returns false to cancel.
using ExportProgress = std::function<bool(std::string_view stage, double share)>;

/// Runs the whole job on this thread. Throws Cancelled or Error; an empty surface is an Error that
/// gives the data's range. It does not know the input's files: see checkOutputPath.
ExportResult exportMesh(Mesher& mesher, const Source& source, const MeshOptions& mesh_options,
                        const std::filesystem::path& path, const ExportOptions& options = {},
                        const ExportProgress& progress = {});

/// The job's second half, for a mesh that was made on `grid`. Changes `mesh`, which may be empty.
ExportResult finishExport(Mesh& mesh, const Grid& grid, const std::filesystem::path& path,
                          const ExportOptions& options, const ExportProgress& progress = {});

}  // namespace metamarch
