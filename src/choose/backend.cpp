// Chooses a back end from a model of what each would cost. A model, unlike a trial run, gives the
// same answer every time, and with it the same bytes. docs/performance.md has the measurements.
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "choose/particles.hpp"
#include "core/lattice.hpp"
#include "metamarch/choose.hpp"
#include "plan/extent.hpp"
#include "plan/gpu.hpp"
#include "plan/planner.hpp"
#include "plan/scene_elements.hpp"

namespace metamarch {
namespace {

// All in nanoseconds.
constexpr double kStartingCuda = 300e6;  // And ending it, when the process does.
constexpr double kBusPerByte = 0.06;
constexpr double kWritingPerTriangle = 12;
// On one core:
constexpr double kCopyingPerByte = 0.15;
constexpr double kClassifyingPerByte = 0.2;
constexpr double kPerTriangle = 20;
constexpr double kPerTriangleAndElement = 1.5;  // For each element that reaches the triangle.
constexpr double kPerElement = 550;  // Most of it is cache misses, among millions in no order.
constexpr double kPerElementAndBrick = 4;   // For each brick that an element reaches.
constexpr double kSmoothingPerVertex = 15;  // For each pass.
constexpr double kPerFluidParticle = 700;
constexpr double kPerFluidTriangle = 150;
constexpr double kPerAtom = 15000;
constexpr double kPerMoleculeTriangle = 300;
constexpr double kDualOverCubes = 2;

/// Labels lie inside one another's box, and a wall between two is made for each of them.
constexpr double kLabelsOverLevel = 8;

/// How many cores a GPU is worth, to be safe with a modest one.
constexpr double kCoresInGpu = 200;
constexpr double kBytesForTriangle = 26;

struct Work {
  double source_bytes = 0;
  double triangles = 0;
  double on_one_core = 0;
};

double bricksAlong(double cells, int samples) {
  return std::min<double>(cells + kBrickSamples, samples) / kBrickCells;
}

/// The bricks that a box of this many cells overlaps, on average.
double bricksUnder(const Vec3& cells, const Grid& grid) {
  return bricksAlong(cells[0], grid.dims[0]) * bricksAlong(cells[1], grid.dims[1]) *
         bricksAlong(cells[2], grid.dims[2]);
}

/// Most surfaces have about half the area of their grid's box, and two triangles for a cell's face.
double likelyTriangles(const Grid& grid) {
  const auto [x, y, z] = grid.dims;
  return 2 * (1.0 * x * y + 1.0 * y * z + 1.0 * z * x);
}

constexpr Vec3 kEverywhere{kMaxAxisSamples, kMaxAxisSamples, kMaxAxisSamples};

/// `pairs` counts the bricks that each of the elements reaches.
Work fieldWork(const Grid& grid, double elements, double pairs, double source_bytes) {
  const double triangles = likelyTriangles(grid);
  const double overlap = pairs / bricksUnder(kEverywhere, grid);
  // Where few elements overlap, bounds rule out whole blocks before their bricks are looked at.
  const double bricks_work = overlap >= 1 && elements < kElementsForOctants ? 0 : pairs;
  return {source_bytes, triangles,
          triangles * (kPerTriangle + kPerTriangleAndElement * overlap) + elements * kPerElement +
              bricks_work * kPerElementAndBrick};
}

Work workOf(const Scene& scene, const Grid& grid) {
  double elements = 0;
  double pairs = 0;
  if (scene.kind == SceneKind::kSolids) {
    // Pruning leaves a few steps near any of the surface, however many the scene has.
    constexpr double kLikelySteps = 8;
    return fieldWork(grid, kLikelySteps, kLikelySteps * bricksUnder(kEverywhere, grid), 0);
  }
  std::vector<Element> storage;
  for (const Element& element : plainMetaballs(scene.elements, 0, storage)) {
    const Vec3 cells = scene.falloff == Falloff::kCubic
                           ? scaled(halfSizesAt(element, element.radius), 2 / grid.transform[0][0])
                           : kEverywhere;
    forEachImage(element, [&](const Vec3&) {
      ++elements;
      pairs += bricksUnder(cells, grid);
    });
  }
  return fieldWork(grid, elements, pairs, 0);
}

Work workOf(const Particles& particles, const Grid& grid) {
  const auto count = static_cast<double>(particles.positions.size());
  const double cells = 2 * kParticleReach * typicalRadius(particles) / grid.transform[0][0];
  // A stray particle stretches the grid, but not the surface.
  Grid used = grid;
  const double most = std::min<double>(cells * std::sqrt(count) + 2, kMaxAxisSamples);
  for (int& samples : used.dims) samples = std::min(samples, static_cast<int>(most));
  return fieldWork(used, count, count * bricksUnder({cells, cells, cells}, used),
                   count * sizeof(Vec3f));
}

/// For a fluid or a molecule, whose cost follows the particles and the area between them.
Work cloudWork(const Particles& particles, const Grid& grid, const MeshOptions& options) {
  const auto count = static_cast<double>(particles.positions.size());
  const double cells = typicalRadius(particles) / grid.transform[0][0];
  const bool fluid = options.surface == ParticleSurface::kFluid;
  const double triangles = cells * cells * (fluid ? 70 * std::cbrt(count * count) : 10 * count);
  return {count * sizeof(Vec3f), triangles,
          fluid ? count * kPerFluidParticle + triangles * kPerFluidTriangle
                : count * kPerAtom + triangles * kPerMoleculeTriangle};
}

Work workOf(const Volume& volume, const Grid& grid) {
  const double bytes =
      static_cast<double>(sizeOf(volume.type)) * grid.dims[0] * grid.dims[1] * grid.dims[2];
  const double triangles = likelyTriangles(grid);
  return {bytes, triangles, bytes * kClassifyingPerByte + triangles * kPerTriangle};
}

/// What the options add to plain marching cubes at one level.
Work withOptions(Work work, const Source& source, const MeshOptions& options) {
  if (options.labels) {
    work.on_one_core += (kLabelsOverLevel - 1) * work.triangles * kPerTriangle;
    work.triangles *= kLabelsOverLevel;
  } else if (options.inside == Inside::kBoth) {
    work.on_one_core *= 2;
  }
  if (methodOf(source, options) == Method::kDual) work.on_one_core *= kDualOverCubes;
  work.on_one_core += work.triangles / 2 * options.smooth * kSmoothingPerVertex;
  return work;
}

/// By the files of NVIDIA's driver, or of WSL's.
bool seemsToHaveDriver() {
  return std::ranges::any_of(std::array{"/dev/nvidiactl", "/proc/driver/nvidia", "/dev/dxg"},
                             [](const char* file) { return access(file, F_OK) == 0; });
}

bool isOnDevice(const Source& source) {
  const auto* particles = std::get_if<Particles>(&source);
  const auto* volume = std::get_if<Volume>(&source);
  return (particles != nullptr && particles->memory == Memory::kDevice) ||
         (volume != nullptr && volume->memory == Memory::kDevice);
}

}  // namespace

Choice<Backend> chooseBackend(const Source& source, const MeshOptions& options, std::size_t meshes,
                              int threads) {
  if (isOnDevice(source)) return {Backend::kCuda, Reason::kOnDevice};
  const Grid grid = gridOf(source, options);
  const auto* particles = std::get_if<Particles>(&source);
  const Work work =
      withOptions(particles != nullptr && options.surface != ParticleSurface::kBlobs
                      ? cloudWork(*particles, grid, options)
                      : std::visit([&](const auto& kind) { return workOf(kind, grid); }, source),
                  source, options);
  const double cores = std::pow(threadCount(threads), 0.9);  // 16 threads do the work of 12.
  const double on_cpu = work.on_one_core / cores;
  const double copies = (work.source_bytes + work.triangles * kBytesForTriangle) *
                        std::max(kBusPerByte, kCopyingPerByte / cores);
  const double on_gpu = work.on_one_core / kCoresInGpu + copies;
  // With cores to spare, each mesh after the first is made while the one before is written.
  const double hidden = cores > 2 ? work.triangles * kWritingPerTriangle : 0;
  const double saved =
      on_cpu - on_gpu +
      (static_cast<double>(meshes) - 1) * (std::max(on_cpu, hidden) - std::max(on_gpu, hidden));
  // Without a driver, asking costs nothing, and the user may want to know.
  if (saved <= kStartingCuda && seemsToHaveDriver()) return {Backend::kCpu, Reason::kSmallJob};
  if (!gpu::status().available) return {Backend::kCpu, Reason::kNoGpu};
  if (saved <= kStartingCuda) return {Backend::kCpu, Reason::kSmallJob};
  return {Backend::kCuda, Reason::kLargeJob};
}

}  // namespace metamarch
