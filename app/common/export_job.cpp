#include "app/common/export_job.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "app/common/empty_surface.hpp"
#include "app/common/output_path.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"

namespace metamarch {
namespace {

void report(const ExportProgress& progress, std::string_view stage, double share) {
  if (progress && !progress(stage, share)) throw Cancelled();
}

void cleanUp(Mesh& mesh, const ExportOptions& options, const ExportProgress& progress,
             ExportResult& result) {
  if (options.drop_inner || options.drop_small > 0) report(progress, "Dropping parts", 0.25);
  if (options.drop_inner) result.dropped_parts += dropInnerShells(mesh);
  if (options.drop_small > 0) result.dropped_parts += dropSmallParts(mesh, options.drop_small);
  if (options.simplify >= 1 || mesh.triangles.empty()) return;
  const auto before = static_cast<double>(mesh.triangles.size());
  simplifyMesh(mesh, options.simplify,
               [&](double share) { report(progress, "Simplifying", 0.3 + 0.3 * share); });
  const double kept = static_cast<double>(mesh.triangles.size()) / before;
  if (kept > 1.1 * options.simplify) {
    result.warnings.push_back("kept " + showNumber(100 * kept, 3) +
                              "% of the triangles, since fewer would spoil the shape");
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
}

/// Beyond this, float32 cannot hold a vertex's 1/256 of a cell from the end of its edge.
bool isTooFarForStl(const Box& bounds, const Grid& grid) {
  constexpr double kFarCells = 32768;
  double cell = std::numeric_limits<double>::infinity();
  double distance = 0;
  for (int i = 0; i < 3; ++i) {
    const Affine& m = grid.transform;
    cell = std::min(cell, std::hypot(m[0][i], m[1][i], m[2][i]));
    distance = std::max({distance, -bounds.min[i], bounds.max[i]});
  }
  return distance > kFarCells * cell;
}

}  // namespace

ExportResult finishExport(Mesh& mesh, const Grid& grid, const std::filesystem::path& path,
                          const ExportOptions& options, const ExportProgress& progress) {
  const MeshFormat format = meshFormatOf(path);
  const bool had_surface = !mesh.triangles.empty();
  ExportResult result;
  cleanUp(mesh, options, progress, result);
  if (had_surface && mesh.triangles.empty()) {
    throw Error(Error::Kind::kInvalidInput,
                "nothing is left once parts are dropped; the surface may be inside out");
  }
  if (options.z_up) standOnZ(mesh);
  if (options.size_mm) resize(mesh, *options.size_mm / (format == MeshFormat::kGlb ? 1000 : 1));

  report(progress, "Checking", 0.6);
  Stopwatch stopwatch;
  result.vertices = mesh.positions.size();
  result.triangles = mesh.triangles.size();
  result.measures = measureMesh(mesh, format);
  result.check_ms = stopwatch.lap();
  if (format == MeshFormat::kStl && !options.size_mm &&
      isTooFarForStl(result.measures.bounds, grid)) {
    result.warnings.push_back(path.string() +
                              ": STL loses precision more than 32,768 cells from zero; "
                              "PLY, OBJ and GLB keep it");
  }

  report(progress, "Writing", 0.7);
  writeMesh(path, mesh, [&](double share) { report(progress, "Writing", 0.7 + 0.3 * share); });
  result.write_ms = stopwatch.lap();
  return result;
}

ExportResult exportMesh(Mesher& mesher, const Source& source, const MeshOptions& mesh_options,
                        const std::filesystem::path& path, const ExportOptions& options,
                        const ExportProgress& progress) {
  meshFormatOf(path);
  checkOutputPath(path);
  report(progress, "Meshing", 0);
  Stopwatch stopwatch;
  Mesh mesh;
  const MeshInfo info = mesher.mesh(source, mesh_options, mesh);
  const double mesh_ms = stopwatch.lap();
  if (info.triangles == 0) {
    throw Error(Error::Kind::kInvalidInput, explainEmptySurface(source, mesh_options));
  }
  ExportResult result = finishExport(mesh, info.grid, path, options, progress);
  result.mesh_ms = mesh_ms;
  return result;
}

}  // namespace metamarch
