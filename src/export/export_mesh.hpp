// The parts of one export, which a range of frames runs on different threads.
#pragma once

#include "metamarch/export.hpp"

namespace metamarch {

/// Gives a stage's progress function.
using StageProgress = std::function<Progress(ExportStage)>;

/// The mesher for `meshes` like this one, on the back end that was asked for or else the quicker.
Mesher mesherFor(const Source& source, const MeshOptions& mesh_options, std::size_t meshes,
                 MesherOptions options, ExportListener& listener);

/// Meshes, and starts the result.
ExportResult makeMesh(Mesher& mesher, const Source& source, const MeshOptions& options, Mesh& mesh,
                      const Progress& progress);

/// Finishes, checks and writes the mesh, which may be empty, and completes the result.
void finishExport(Mesh& mesh, const std::filesystem::path& path, const ExportOptions& options,
                  const StageProgress& progress, ExportResult& result);

}  // namespace metamarch
