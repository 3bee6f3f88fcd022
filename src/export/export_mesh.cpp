#include "export/export_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/progress.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "export/empty_surface.hpp"

namespace metamarch {
namespace {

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

void simplifyIfAsked(Mesh& mesh, SimplifyTarget target, const Progress& progress,
                     ExportResult& result) {
  if (target.share >= 1) target.share.reset();
  if (target == SimplifyTarget{}) return;
  const auto before = static_cast<double>(mesh.triangles.size());
  result.max_error = simplifyMeshTo(mesh, target, progress).max_error;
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

/// A print has no place in the world, so one that is far from zero is brought there.
void resize(Mesh& mesh, double size) {
  if (!(size > 0)) throw Error(Error::Kind::kInvalidInput, "the size must be positive");
  double longest = 0;
  for (int i = 0; i < 3 && !mesh.positions.empty(); ++i) {
    const auto [low, high] = std::ranges::minmax(mesh.positions, {}, [i](auto& p) { return p[i]; });
    longest = std::max(longest, double{high[i]} - low[i]);
  }
  for (Vec3f& position : mesh.positions) {
    for (float& part : position) part = static_cast<float>(part * (size / longest));
  }
  mesh.origin = {};
}

void standOnZ(Mesh& mesh) {
  const auto turn = [](auto& v) { v = {v[0], 0 - v[2], v[1]}; };  // Leaves no -0.
  std::ranges::for_each(mesh.positions, turn);
  std::ranges::for_each(mesh.normals, turn);
  turn(mesh.origin);
  for (auto& [name, components, values] : mesh.attributes) {
    for (std::size_t i = 0; components == 3 && i < values.size(); i += 3) {
      values[i + 2] = std::exchange(values[i + 1], 0 - values[i + 2]);
    }
  }
}

/// Beyond this, float32 cannot hold a vertex's 1/256 of a cell from the end of its edge.
bool isTooFarForStl(const Box& bounds, const Grid& grid) {
  constexpr double kFarCells = 32768;
  const double distance = std::max(-std::ranges::min(bounds.min), std::ranges::max(bounds.max));
  return distance > kFarCells * std::ranges::min(spacingOf(grid.transform));
}

}  // namespace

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
  return {.backend = mesher.backend(), .grid = info.grid, .mesh_ms = stopwatch.milliseconds()};
}

void finishExport(Mesh& mesh, const std::filesystem::path& path, const ExportOptions& options,
                  const StageProgress& progress, ExportResult& result) {
  const MeshFormat format = meshFormatOf(path);
  dropParts(mesh, options, progress(ExportStage::kDroppingParts), result);
  if (options.z_up) standOnZ(mesh);
  if (options.size_mm) resize(mesh, *options.size_mm / (format == MeshFormat::kGlb ? 1000 : 1));
  // Last, so that it checks and measures the very numbers that are written.
  simplifyIfAsked(mesh, options.simplify, progress(ExportStage::kSimplifying), result);

  Stopwatch stopwatch;
  result.vertices = mesh.positions.size();
  result.triangles = mesh.triangles.size();
  result.measures = measureMesh(mesh, format, progress(ExportStage::kChecking));
  result.check_ms = stopwatch.lap();
  if (format == MeshFormat::kStl && !options.size_mm &&
      isTooFarForStl(result.measures.bounds, result.grid)) {
    result.warnings.emplace_back(path.string() +
                                 ": STL loses precision more than 32,768 cells from zero; "
                                 "PLY, OBJ and GLB keep it");
  }

  writeMesh(path, mesh, progress(ExportStage::kWriting));
  result.write_ms = stopwatch.lap();
}

ExportResult exportMesh(const Source& source, const MeshOptions& mesh_options,
                        const std::filesystem::path& path, const ExportOptions& options,
                        ExportListener* listener) {
  ExportListener nobody;
  ExportListener& hearer = listener != nullptr ? *listener : nobody;
  const StageProgress progress = [&](ExportStage stage) {
    return [&hearer, stage](double share) { hearer.progress(stage, share); };
  };
  meshFormatOf(path);
  checkOutputPaths({path});
  Mesh mesh;
  ExportResult result;
  {
    // The mesher's working memory is given back before the later stages take theirs.
    Mesher mesher = mesherFor(source, mesh_options, 1, options.mesher, hearer);
    result = makeMesh(mesher, source, mesh_options, mesh, progress(ExportStage::kMeshing));
  }
  if (mesh.triangles.empty()) {
    const Warning why = explainEmptySurface(source, mesh_options);
    throw Error(Error::Kind::kInvalidInput, why.text, why.remedies);
  }
  finishExport(mesh, path, options, progress, result);
  return result;
}

}  // namespace metamarch
