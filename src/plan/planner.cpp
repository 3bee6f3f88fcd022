#include "plan/planner.hpp"

#include <algorithm>
#include <bit>

#include "plan/grid_fit.hpp"
#include "plan/level.hpp"
#include "plan/placement.hpp"
#include "plan/scene_elements.hpp"
#include "plan/validate.hpp"
#include "plan/volume_view.hpp"

namespace metamarch {
namespace {

void validateAll(const Source& source, const MeshOptions& options) {
  validate(options);
  std::visit([](const auto& kind) { validate(kind); }, source);
}

Setting settingOf(const Grid& grid, const MeshOptions& options, const Level& level, Inside side,
                  MeshInfo& info) {
  validate(grid);
  info.grid = grid;
  info.origin = outputOrigin(grid);
  return {Lattice::of(toInt3(grid.dims), !options.open), level, placementOf(grid, side)};
}

Setting settingOf(const FieldGrid& field, const MeshOptions& options, double usual_level,
                  MeshInfo& info) {
  const Level level = fieldLevel(options.level.value_or(usual_level), options.inside);
  Setting setting = settingOf(field.grid, options, level, options.inside, info);
  if (field.anchor) {
    info.origin = *field.anchor;
    setting.lattice.shift = field.shift;
    setting.placement = anchoredPlacement(field.grid, field.shift, options.inside);
  }
  return setting;
}

SampleFrame frameOf(const FieldGrid& field) {
  const std::array<int, 3>& dims = field.grid.dims;
  Box samples{{-1, -1, -1}, {1.0 * dims[0], 1.0 * dims[1], 1.0 * dims[2]}};
  if (field.anchor) {
    // A cube that holds the grid, and stays the same while the grid changes a little.
    const double half = std::bit_ceil<unsigned>(kAnchorCells + std::ranges::max(dims)) / 2.0 + 2;
    samples = {{-half, -half, -half}, {half, half, half}};
  }
  return {field.zero, field.cell(), samples};
}

Volume boundedBy(const Volume& volume, const MeshOptions& options) {
  return options.bounds ? cropToBox(volume, *options.bounds) : volume;
}

Grid gridFor(const Scene& scene, const MeshOptions& options) {
  return sceneGrid(scene, options).grid;
}

Grid gridFor(const Volume& volume, const MeshOptions& options) {
  const Volume part = boundedBy(volume, options);
  return {part.dims, part.transform};
}

Grid gridFor(const Particles& particles, const MeshOptions& options) {
  if (!needsExtent(particles, options)) return particleGrid(particles, {}, options).grid;
  if (particles.memory != Memory::kHost) {
    throw Error(Error::Kind::kInvalidInput, "gridOf needs bounds for particles on the device");
  }
  return particleGrid(particles, extentOf(ParticleArrays::of(particles)), options).grid;
}

Job planParticles(const Particles& particles, const MeshOptions& options, Engine& engine,
                  CUstream_st* stream, MeshInfo& info) {
  const ParticleArrays arrays = engine.adopt(particles, stream);
  const ParticleExtent extent =
      needsExtent(particles, options) ? engine.measure(arrays, stream) : ParticleExtent{};
  const FieldGrid field = particleGrid(particles, extent, options);
  return {settingOf(field, options, kParticleThreshold, info),
          ParticleSource{arrays, field.zero, field.cell()},
          {}};
}

Job planVolume(const Volume& whole, const MeshOptions& options, MeshInfo& info) {
  if (!options.level) {
    throw Error(Error::Kind::kInvalidInput, "a volume needs a level", {{Parameter::kLevel}});
  }
  const Volume volume = boundedBy(whole, options);
  const Level level = volumeLevel(volume, *options.level, options.inside);
  const Inside side = storedSide(volume, options.inside);
  return {
      settingOf({volume.dims, volume.transform}, options, level, side, info), sourceOf(volume), {}};
}

}  // namespace

Grid gridOf(const Source& source, const MeshOptions& options) {
  validateAll(source, options);
  const Grid grid = std::visit([&](const auto& kind) { return gridFor(kind, options); }, source);
  validate(grid);
  return grid;
}

Channels channelsOf(const Source& source, const MeshOptions& options) {
  Channels channels{.normals = options.normals, .edges = options.edges};
  if (const auto* scene = std::get_if<Scene>(&source)) channels.colors = hasColors(*scene);
  if (const auto* particles = std::get_if<Particles>(&source)) {
    channels.colors = !particles->colors.empty();
    channels.attributes = particles->attributes;
    channels.attribute_memory = particles->memory;
  }
  return channels;
}

Job Planner::plan(const Source& source, const MeshOptions& options, Engine& engine,
                  CUstream_st* stream, MeshInfo& info) {
  validateAll(source, options);
  const auto* scene = std::get_if<Scene>(&source);
  const auto* particles = std::get_if<Particles>(&source);
  Job job = scene != nullptr       ? planScene(*scene, options, info)
            : particles != nullptr ? planParticles(*particles, options, engine, stream, info)
                                   : planVolume(std::get<Volume>(source), options, info);
  job.channels = channelsOf(source, options);
  info.colored = job.channels.colors;
  return job;
}

Job Planner::planScene(const Scene& scene, const MeshOptions& options, MeshInfo& info) {
  const FieldGrid field = sceneGrid(scene, options);
  const Setting setting = settingOf(field, options, scene.threshold, info);
  if (isAllBalls(scene)) {
    freeze(scene.elements, options.time, frameOf(field), balls_);
    return {setting, ElementSource<Ball>{balls_, scene.falloff}, {}};
  }
  freeze(scene.elements, options.time, frameOf(field), shapes_);
  return {setting, ElementSource<Shape>{shapes_, scene.falloff}, {}};
}

}  // namespace metamarch
