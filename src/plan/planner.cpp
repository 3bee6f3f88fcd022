#include "plan/planner.hpp"

#include "plan/grid_fit.hpp"
#include "plan/level.hpp"
#include "plan/placement.hpp"
#include "plan/scene_elements.hpp"
#include "plan/validate.hpp"

namespace metamarch {
namespace {

Setting settingOf(const Grid& grid, const MeshOptions& options, const Level& level, Inside side) {
  validate(grid);
  return {Lattice::of({grid.dims[0], grid.dims[1], grid.dims[2]}, !options.open), level,
          placementOf(grid, side)};
}

SampleFrame frameOf(const Grid& grid) {
  const Affine& map = grid.transform;
  const Vec3 beyond{1.0 * grid.dims[0], 1.0 * grid.dims[1], 1.0 * grid.dims[2]};
  return {{map[0][3], map[1][3], map[2][3]}, map[0][0], {{-1, -1, -1}, beyond}};
}

Grid shifted(Grid grid, const Vec3& offset) {
  for (int axis = 0; axis < 3; ++axis) grid.transform[axis][3] += offset[axis];
  return grid;
}

Grid gridFor(const Scene& scene, const MeshOptions& options) {
  return sceneGrid(scene, options);
}

Grid gridFor(const Volume& volume, const MeshOptions&) {
  return {volume.dims, volume.transform};
}

Grid gridFor(const Particles& particles, const MeshOptions& options) {
  ParticleExtent extent;
  if (!particles.bounds) {
    if (particles.memory != Memory::kHost) {
      throw Error(Error::Kind::kInvalidInput, "gridOf needs bounds for particles on the device");
    }
    const ParticleArrays arrays = ParticleArrays::of(particles);
    for (std::uint32_t i = 0; i < arrays.count; ++i) extent = extent.merged(arrays.extent(i));
  }
  return shifted(particleGrid(particles, extent, options), particles.origin);
}

}  // namespace

Grid gridOf(const Source& source, const MeshOptions& options) {
  validate(options);
  const Grid grid = std::visit(
      [&](const auto& kind) {
        validate(kind);
        return gridFor(kind, options);
      },
      source);
  validate(grid);
  return grid;
}

Job Planner::plan(const Source& source, const MeshOptions& options, Engine& engine,
                  MeshInfo& info) {
  validate(options);
  const Job job = std::visit(
      [&, this](const auto& kind) {
        validate(kind);
        return this->plan(kind, options, engine, info.grid);
      },
      source);
  info.origin = outputOrigin(info.grid);
  info.colored = job.colored;
  return job;
}

Job Planner::plan(const Scene& scene, const MeshOptions& options, Engine&, Grid& grid) {
  grid = gridFor(scene, options);
  const Level level = fieldLevel(options.level.value_or(scene.threshold), options.inside);
  const Setting setting = settingOf(grid, options, level, options.inside);
  if (isAllBalls(scene)) {
    freeze(scene.elements, options.time, frameOf(grid), balls_);
    return {setting, ElementSource<Ball>{balls_, scene.falloff}, hasColors(scene)};
  }
  freeze(scene.elements, options.time, frameOf(grid), shapes_);
  return {setting, ElementSource<Shape>{shapes_, scene.falloff}, hasColors(scene)};
}

Job Planner::plan(const Particles& particles, const MeshOptions& options, Engine& engine,
                  Grid& grid) {
  const ParticleArrays arrays = engine.adopt(particles);
  const ParticleExtent extent = particles.bounds ? ParticleExtent{} : engine.measure(arrays);
  const Grid local = particleGrid(particles, extent, options);
  grid = shifted(local, particles.origin);
  const Level level = fieldLevel(options.level.value_or(kParticleThreshold), options.inside);
  const SampleFrame frame = frameOf(local);
  return {settingOf(grid, options, level, options.inside),
          ParticleSource{arrays, frame.first_sample, frame.cell}, arrays.colors != nullptr};
}

Job Planner::plan(const Volume& volume, const MeshOptions& options, Engine&, Grid& grid) {
  if (!options.level) throw Error(Error::Kind::kInvalidInput, "a volume needs a level");
  grid = gridFor(volume, options);
  return {settingOf(grid, options, volumeLevel(volume, *options.level, options.inside),
                    storedSide(volume, options.inside)),
          VolumeSource{volume.data, volume.type, volume.memory}, false};
}

}  // namespace metamarch
