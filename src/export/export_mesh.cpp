#include "export/export_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/matrix.hpp"
#include "base/progress.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "export/empty_surface.hpp"
#include "export/placing.hpp"
#include "io/failure.hpp"
#include "io/write/write_mesh.hpp"
#include "mesh/geometry.hpp"
#include "mesh/parts.hpp"
#include "mesh/simplify/simplify.hpp"

namespace metamarch {
namespace {

constexpr const char* kHasNoParts = "the output's name has {part}, but this surface has no parts";

void dropParts(Mesh& mesh, const ExportOptions& options, const Progress& progress,
               ExportResult& result) {
  const bool had_surface = !mesh.triangles.empty();
  const double half_way = !options.drop_inner ? 0 : options.drop_small > 0 ? 0.6 : 1;
  if (options.drop_inner)
    result.dropped_parts += dropInnerShells(mesh, partOf(progress, 0, half_way));
  if (options.drop_small > 0) {
    result.dropped_parts += dropSmallParts(mesh, options.drop_small, partOf(progress, half_way, 1));
  }
  if (had_surface && mesh.triangles.empty()) {
    throw Error(Error::Kind::kInvalidInput,
                "nothing is left once parts are dropped; the surface may be inside out",
                {{Parameter::kInside}});
  }
}

/// Empty if it asks for nothing.
SimplifyTarget targetOf(const ExportOptions& options) {
  SimplifyTarget target = options.simplify;
  if (target.share >= 1) target.share.reset();
  return target;
}

void simplifyIfAsked(Mesh& mesh, const ExportOptions& options, const Progress& progress,
                     ExportResult& result) {
  const SimplifyTarget target = targetOf(options);
  if (target == SimplifyTarget{}) return;
  const auto before = static_cast<double>(mesh.triangles.size());
  // What stands on the bed must stay on it, and in its middle.
  const KeptSides sides = options.height_mm ? KeptSides::kAll : KeptSides::kLongest;
  result.max_error = simplifyKeeping(mesh, target, sides, progress).max_error;
  const std::size_t kept = mesh.triangles.size();
  const char* cause =
      target.max_error ? "fewer would deviate too far" : "fewer would spoil the shape";
  if (target.triangles && kept > *target.triangles) {
    result.warnings.emplace_back(
        "kept " + showCount(kept) + " triangles, since " +
        (target.max_error ? cause : "every part and handle needs some; drop small parts first"));
  } else if (target.share && static_cast<double>(kept) > 1.1 * *target.share * before) {
    result.warnings.emplace_back("kept " + showNumber(100 * static_cast<double>(kept) / before, 3) +
                                 "% of the triangles, since " + cause);
  }
}

/// Beyond this, float32 cannot hold a vertex's 1/256 of a cell from the end of its edge.
bool isTooFarForStl(const Box& bounds, const Grid& grid) {
  constexpr double kFarCells = 32768;
  const double distance = std::max(-std::ranges::min(bounds.min), std::ranges::max(bounds.max));
  // A skewed cell is thinner than its shortest edge: its volume over its largest face.
  const Matrix rows = linearPart(grid.transform);
  double largest_face = 0;
  for (const Vec3& face : cofactors(transposed(rows)))
    largest_face = std::max(largest_face, length(face));
  return largest_face > 0 && distance > kFarCells * std::abs(determinant(rows)) / largest_face;
}

void checkOptions(MeshFormat format, const ExportOptions& options) {
  io::checkWriteOptions(format, {.quads = options.quads, .one_object = options.one_object});
  if (options.quads && targetOf(options) != SimplifyTarget{}) {
    io::fail("simplifying leaves only triangles, so it cannot go with quads");
  }
  if (options.size_mm && options.height_mm) io::fail("give a size or a height, not both");
  if (!(options.size_mm.value_or(1) > 0)) io::fail("the size must be positive");
  if (!(options.height_mm.value_or(1) > 0)) io::fail("the height must be positive");
}

/// Settles which way is up, and whether units are converted.
void settleWorld(ExportOptions& options, bool is_scene, MeshFormat format) {
  // The STL of a scan or a molecule has always been in its own coordinates.
  if (!is_scene && format == MeshFormat::kStl) options.units.clear();
  if (!options.up) options.up = options.z_up || is_scene ? UpAxis::kY : UpAxis::kZ;
}

StageProgress stagesFor(ExportListener& listener) {
  return [&listener](ExportStage stage) {
    return [&listener, stage](double share) { listener.progress(stage, share); };
  };
}

/// All of an export but the writing.
ExportResult makeFinishedMesh(const Source& source, const ExportJob& job, MeshFormat format,
                              ExportListener& listener, Mesh& mesh) {
  const StageProgress progress = stagesFor(listener);
  ExportResult result;
  {
    // The mesher's working memory is given back before the later stages take theirs.
    Mesher mesher = mesherFor(source, job.mesh_options, 1, job.options.mesher, listener);
    result = makeMesh(mesher, source, job.mesh_options, mesh, progress(ExportStage::kMeshing));
  }
  if (mesh.triangles.empty()) {
    const Warning why = explainEmptySurface(source, job.mesh_options);
    io::fail(why.text, why.remedies);
  }
  finishMesh(mesh, format, job.options, progress, result);
  return result;
}

}  // namespace

void checkExportOptions(const std::filesystem::path& path, const ExportOptions& options) {
  checkOptions(meshFormatOf(path), options);
}

ExportJob::ExportJob(const Source& source, MeshOptions asked_mesh, ExportOptions asked,
                     MeshFormat format, bool by_part)
    : mesh_options(std::move(asked_mesh)), options(std::move(asked)) {
  if (options.quads) {
    if (mesh_options.method == Method::kCubes) {
      io::fail("marching cubes makes no quads; the dual method does",
               {{Parameter::kMethod, "dual"}});
    }
    mesh_options.method = Method::kDual;
  }
  if (by_part && !mesh_options.labels && mesh_options.inside != Inside::kBoth) {
    if (!std::holds_alternative<Volume>(source)) io::fail(kHasNoParts);
    io::fail(kHasNoParts, {{Parameter::kLabels, "all"}, {Parameter::kInside, "both"}});
  }
  const auto* scene = std::get_if<Scene>(&source);
  if (scene != nullptr && options.units.empty()) options.units = scene->units;
  settleWorld(options, scene != nullptr, format);
}

const char* stageName(ExportStage stage) {
  constexpr std::array kNames = {"Meshing", "Dropping parts", "Simplifying", "Checking", "Writing"};
  static_assert(kNames.size() == static_cast<std::size_t>(ExportStage::kWriting) + 1);
  return kNames.at(static_cast<std::size_t>(stage));
}

Mesher mesherFor(const Source& source, const MeshOptions& mesh_options, std::size_t meshes,
                 MesherOptions options, ExportListener& listener) {
  if (options.backend == Backend::kAuto) {
    const Choice<Backend> choice = chooseBackend(source, mesh_options, meshes, options.threads);
    listener.choseBackend(choice);
    options.backend = choice.value;
  }
  return Mesher(options);
}

ExportResult makeMesh(Mesher& mesher, const Source& source, const MeshOptions& options, Mesh& mesh,
                      const Progress& progress) {
  const Stopwatch stopwatch;
  const MeshInfo info = mesher.mesh(source, options, mesh, {progress});
  return {.backend = mesher.backend(),
          .grid = info.grid,
          .mesh_ms = stopwatch.milliseconds(),
          .method = info.method};
}

void finishMesh(Mesh& mesh, MeshFormat format, const ExportOptions& options,
                const StageProgress& progress, ExportResult& result) {
  dropParts(mesh, options, progress(ExportStage::kDroppingParts), result);
  placeMesh(mesh, format, options, result.warnings);
  // Last, so that it checks and measures the very numbers that are written.
  simplifyIfAsked(mesh, options, progress(ExportStage::kSimplifying), result);

  const Stopwatch stopwatch;
  result.vertices = mesh.positions.size();
  result.triangles = mesh.triangles.size();
  const std::vector<MeshMeasures> measures =
      measureParts(mesh, format, progress(ExportStage::kChecking));
  result.measures = sumOf(measures);
  for (std::size_t i = 0; i < mesh.parts.size(); ++i)
    result.parts.push_back({mesh.parts[i], measures[i]});
  result.check_ms = stopwatch.milliseconds();
}

bool writeExport(const Mesh& mesh, const std::filesystem::path& path, const ExportOptions& options,
                 PartFiles& part_files, const Progress& progress, ExportResult& result) {
  if (meshFormatOf(path) == MeshFormat::kStl && !options.size_mm && !options.height_mm &&
      isTooFarForStl(result.measures.bounds, result.grid)) {
    result.warnings.emplace_back(
        path.string() + ": STL loses precision more than 32,768 cell widths from zero" +
        (result.measures.closed ? "" : ", so vertices may have merged and left it open") +
        "; give it a size, which brings it to zero, or use PLY, OBJ, GLB or 3MF");
  }
  const Stopwatch stopwatch;
  bool wrote = true;
  if (isPartPattern(path)) {
    wrote = part_files.write(mesh, path, options, progress, result);
  } else {
    writeMesh(path, mesh, progress, {.quads = options.quads, .one_object = options.one_object});
  }
  result.write_ms = stopwatch.milliseconds();
  return wrote;
}

ExportResult previewExport(const Source& source, const MeshOptions& mesh_options, MeshFormat format,
                           const ExportOptions& options, ExportListener* listener) {
  checkOptions(format, options);
  ExportListener nobody;
  Mesh mesh;
  return makeFinishedMesh(source, {source, mesh_options, options, format, false}, format,
                          listener != nullptr ? *listener : nobody, mesh);
}

ExportResult exportMesh(const Source& source, const MeshOptions& mesh_options,
                        const std::filesystem::path& path, const ExportOptions& options,
                        ExportListener* listener) {
  checkExportOptions(path, options);
  checkOutputPaths({path}, options.inputs);
  const ExportJob job(source, mesh_options, options, meshFormatOf(path), isPartPattern(path));
  ExportListener nobody;
  ExportListener& hearer = listener != nullptr ? *listener : nobody;
  Mesh mesh;
  ExportResult result = makeFinishedMesh(source, job, meshFormatOf(path), hearer, mesh);
  PartFiles part_files;
  writeExport(mesh, path, job.options, part_files, stagesFor(hearer)(ExportStage::kWriting),
              result);
  return result;
}

ExportResult exportMesh(Mesh mesh, const Provenance& provenance, const std::filesystem::path& path,
                        const ExportOptions& options, ExportListener* listener) {
  checkExportOptions(path, options);
  checkOutputPaths({path}, options.inputs);
  checkMesh(mesh);
  if (options.quads && !mesh.quads) {
    io::fail("only the dual method makes quads, and simplifying loses them",
             {{Parameter::kMethod, "dual"}});
  }
  if (isPartPattern(path) && mesh.parts.empty()) io::fail(kHasNoParts);
  ExportOptions settled = options;
  settleWorld(settled, provenance.scene, meshFormatOf(path));
  ExportListener nobody;
  const StageProgress progress = stagesFor(listener != nullptr ? *listener : nobody);
  ExportResult result{.grid = provenance.grid,
                      .method = mesh.quads ? Method::kDual : Method::kCubes};
  finishMesh(mesh, meshFormatOf(path), settled, progress, result);
  PartFiles part_files;
  writeExport(mesh, path, settled, part_files, progress(ExportStage::kWriting), result);
  return result;
}

}  // namespace metamarch
