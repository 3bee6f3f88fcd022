#include "app/tutorial/live_scene.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/scalar.hpp"
#include "plan/level.hpp"

namespace metamarch::tutorial {
namespace {

/// Runs one of the app's back ends, and checks its triangle count against the lesson's.
void runBackend(Lab& lab, const SampledScene& sampled, const MesherOptions& options,
                std::size_t expected) {
  Result result{"The app's mesher"};
  result.on_device = options.backend == Backend::kCuda;
  lab.begin(result.name);
  Mesher mesher(options);
  const Source source = sampled.scene;
  Mesh mesh;
  mesher.mesh(source, sampled.options, mesh);  // It allocates once, and is then warm.

  Stopwatch watch;
  const MeshInfo info = mesher.mesh(source, sampled.options, mesh);
  const double total = watch.lap();
  const StageTimes& ms = info.stage_ms;
  const double stages = ms.field + ms.classify + ms.scan + ms.generate;
  result.compute = result.on_device ? std::min(stages, total) : total;
  result.copy_out = total - result.compute;

  // It evaluates the field itself, so a sample within rounding of the level may change sides.
  const double difference = static_cast<double>(info.triangles) - static_cast<double>(expected);
  result.verified = std::abs(difference) <= 16 + 1e-3 * static_cast<double>(expected);
  lab.record(result);
  lab.print(text("The app's %s mesher made %zu triangles. Its stages, in ms:",
                 result.on_device ? "CUDA" : "CPU", info.triangles));
  lab.print(text("  field %.3f, classify %.3f, scan %.3f, generate %.3f", ms.field, ms.classify,
                 ms.scan, ms.generate));
}

}  // namespace

SampledScene::SampledScene(Scene source, const MeshOptions& mesh_options, int samples)
    : scene(std::move(source)),
      options{.samples = samples,
              .level = mesh_options.level.value_or(scene.threshold),
              .open = true,
              .time = mesh_options.time},
      grid(gridOf(scene, options)),
      lattice(Lattice::of({grid.dims[0], grid.dims[1], grid.dims[2]}, false)),
      level(fieldLevel(*options.level, options.inside)) {}

std::vector<float> SampledScene::row(int y, int z) const {
  const Affine& place = grid.transform;  // A scene's grid is square to the axes.
  std::vector<Vec3> points(lattice.dims.x);
  for (int x = 0; x < lattice.dims.x; ++x) {
    points[x] = {place[0][0] * x + place[0][3], place[1][1] * y + place[1][3],
                 place[2][2] * z + place[2][3]};
  }
  return sampleField(scene, points, options.time);
}

bool SampledScene::isInside(float value) const {
  return scalar::holds(level, value);
}

void marchScene(Lab& lab, const EntryPoints& code, const SampledScene& sampled, int threads) {
  lab.begin("Sampling the field");
  const Int3 dims = sampled.lattice.dims;
  std::vector<float> values;
  values.reserve(static_cast<std::size_t>(dims.x) * dims.y * dims.z);
  for (int row = 0; row < dims.y * dims.z; ++row) {
    lab.progress(1.0 * row / (dims.y * dims.z));
    const std::vector<float> part = sampled.row(row % dims.y, row / dims.y);
    values.insert(values.end(), part.begin(), part.end());
  }
  const std::size_t triangles = code.march_field(lab, values, dims, sampled.level.field_low);

  runBackend(lab, sampled, {.backend = Backend::kCpu, .threads = threads, .time_stages = true},
             triangles);
  if (lab.hasGpu()) {
    runBackend(lab, sampled, {.backend = Backend::kCuda, .time_stages = true}, triangles);
  }
}

}  // namespace metamarch::tutorial
