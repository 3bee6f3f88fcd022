// The steps of one export, which a range of frames runs on different threads.
#pragma once

#include "export/part_files.hpp"
#include "metamarch/export.hpp"

namespace metamarch {

/// Gives a stage's progress function.
using StageProgress = std::function<Progress(ExportStage)>;

/// One export's options, with what was left open settled for its source.
struct ExportJob {
  /// Throws Error if they cannot go together. `by_part` is for a file for each part.
  ExportJob(const Source& source, MeshOptions asked_mesh, ExportOptions asked, MeshFormat format,
            bool by_part);

  MeshOptions mesh_options;
  ExportOptions options;
};

/// The mesher for `meshes` like this one, on the back end that was asked for or else the quicker.
Mesher mesherFor(const Source& source, const MeshOptions& mesh_options, std::size_t meshes,
                 MesherOptions options, ExportListener& listener);

/// Meshes, and starts the result.
ExportResult makeMesh(Mesher& mesher, const Source& source, const MeshOptions& options, Mesh& mesh,
                      const Progress& progress);

/// Finishes and checks the mesh, which may be empty, and adds to the result.
void finishMesh(Mesh& mesh, MeshFormat format, const ExportOptions& options,
                const StageProgress& progress, ExportResult& result);

/// Writes it, and completes the result. Returns false if `part_files` kept all that were there.
bool writeExport(const Mesh& mesh, const std::filesystem::path& path, const ExportOptions& options,
                 PartFiles& part_files, const Progress& progress, ExportResult& result);

}  // namespace metamarch
