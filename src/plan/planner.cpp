#include "plan/planner.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/matrix.hpp"
#include "plan/grid_fit.hpp"
#include "plan/level.hpp"
#include "plan/placement.hpp"
#include "plan/pose.hpp"
#include "plan/validate.hpp"
#include "plan/volume_view.hpp"
#include "plan/write_tape.hpp"

namespace metamarch {
namespace {

bool isSolids(const Source& source) {
  const auto* scene = std::get_if<Scene>(&source);
  return scene != nullptr && scene->kind == SceneKind::kSolids;
}

ParticleSurface surfaceOf(const Source& source, const MeshOptions& options) {
  return std::holds_alternative<Particles>(source) ? options.surface : ParticleSurface::kBlobs;
}

void validateAll(const Source& source, const MeshOptions& options) {
  validate(options);
  std::visit([](const auto& kind) { validate(kind); }, source);
  if (options.labels && !std::holds_alternative<Volume>(source)) {
    throw Error(Error::Kind::kInvalidInput, "only a volume can have labels",
                {{Parameter::kLabels}});
  }
  if (surfaceOf(source, options) != ParticleSurface::kBlobs &&
      (options.level || options.inside != Inside::kAbove)) {
    throw Error(Error::Kind::kInvalidInput,
                "of the particles' surfaces, only blobs have a level and a choice of side",
                {{Parameter::kSurface, "blobs"}});
  }
  if (options.inside == Inside::kBoth && isSolids(source)) {
    throw Error(Error::Kind::kInvalidInput, "solids have only one inside", {{Parameter::kInside}});
  }
}

/// The options for the positive or the negative part of Inside::kBoth.
MeshOptions forSign(const Source& source, MeshOptions options, bool negative) {
  const auto* scene = std::get_if<Scene>(&source);
  if (!options.level && !std::holds_alternative<Volume>(source)) {
    options.level = scene != nullptr ? scene->threshold : kParticleThreshold;
  }
  if (options.level == 0) {
    throw Error(Error::Kind::kInvalidInput,
                "at a level of 0 both signs have the same surface; give another level or one side",
                {{Parameter::kLevel}, {Parameter::kInside}});
  }
  if (scene != nullptr && !scene->bounds && !options.bounds) {
    options.bounds = fitScene(*scene, options.level.value_or(0), true);
  }
  if (options.level) options.level = std::copysign(*options.level, negative ? -1 : 1);
  options.inside = negative ? Inside::kBelow : Inside::kAbove;
  return options;
}

bool hasBothSigns(const MeshOptions& options) {
  return options.inside == Inside::kBoth && !options.labels;
}

/// The setting for the negative part, given that for the positive one. They share a grid.
Setting negativeOf(Setting setting, const Source& source, const MeshOptions& options) {
  const double level = forSign(source, options, true).level.value_or(0);
  const auto* volume = std::get_if<Volume>(&source);
  setting.level = volume != nullptr ? volumeLevel(*volume, level, Inside::kBelow)
                                    : fieldLevel(level, Inside::kBelow);
  Placement& placement = setting.placement;
  placement.outward = -placement.outward;
  for (Float3& row : placement.normal_rows) row = {-row.x, -row.y, -row.z};
  return setting;
}

Finishing finishingOf(const Source& source, const MeshOptions& options, const Grid& grid) {
  const bool sampled = std::holds_alternative<Volume>(source);
  const int smooth = surfaceOf(source, options) == ParticleSurface::kFluid ? 0 : options.smooth;
  Finishing finishing{.method = methodOf(source, options),
                      .smooth = smooth,
                      .skips_unknown = sampled && options.unknown == Unknown::kSkip,
                      .labelled = options.labels.has_value(),
                      .exact_normals = !sampled && smooth == 0};
  const Vec3 spacing = spacingOf(grid.transform);
  finishing.cell = toFloat(scaled(spacing, 1 / std::ranges::min(spacing)));
  return finishing;
}

Setting settingOf(const Grid& grid, const MeshOptions& options, const Level& level, Inside side,
                  MeshInfo& info, bool sparse = false) {
  validate(grid, sparse);
  info.grid = grid;
  info.origin = outputOrigin(grid);
  return {Lattice::of(toInt3(grid.dims), !options.open), level, placementOf(grid, side)};
}

Setting settingOf(const FieldGrid& field, const MeshOptions& options, double level, Inside side,
                  MeshInfo& info) {
  Setting setting =
      settingOf(field.grid, options, fieldLevel(level, side), side, info, field.sparse);
  if (field.anchor) {
    info.origin = *field.anchor;
    setting.lattice.shift = field.shift;
    setting.placement = anchoredPlacement(field.grid, field.shift, side);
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

ParticleArrays asUsed(ParticleArrays arrays, const MeshOptions& options) {
  if (options.surface == ParticleSurface::kFluid) arrays.radii = nullptr;
  return arrays;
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
  return particleGrid(particles, extentOf(asUsed(ParticleArrays::of(particles), options)), options)
      .grid;
}

Job planParticles(const Particles& particles, const MeshOptions& options, Engine& engine,
                  CUstream_st* stream, MeshInfo& info) {
  const ParticleArrays arrays = asUsed(engine.adopt(particles, stream), options);
  const bool measured =
      needsExtent(particles, options) || options.surface == ParticleSurface::kMolecular;
  const ParticleExtent extent = measured ? engine.measure(arrays, stream) : ParticleExtent{};
  const FieldGrid field = particleGrid(particles, extent, options);
  const double level =
      options.surface == ParticleSurface::kBlobs ? options.level.value_or(kParticleThreshold) : 0;
  return {
      .setting = settingOf(field, options, level, options.inside, info),
      .source = ParticleSource{arrays, field.zero, field.cell()},
      .channels = {},
      .cloud = {options.surface, particles.origin, options.smooth, options.probe, extent.radius}};
}

Job planVolume(const Volume& whole, const MeshOptions& options, MeshInfo& info) {
  if (!options.level && !options.labels) {
    throw Error(Error::Kind::kInvalidInput, "a volume needs a level", {{Parameter::kLevel}});
  }
  const Volume volume = boundedBy(whole, options);
  const Inside inside = options.labels ? Inside::kAbove : options.inside;
  const Level level = volumeLevel(volume, options.level.value_or(0), inside);
  Job job{
      settingOf({volume.dims, volume.transform}, options, level, storedSide(volume, inside), info),
      sourceOf(volume),
      {}};
  // What is beyond the grid is then unknown too.
  if (options.unknown == Unknown::kSkip)
    job.setting.lattice = Lattice::of(toInt3(volume.dims), false);
  if (options.labels) {
    job.labels = {&*options.labels, volume.layers, volume.value_scale, volume.value_offset};
    job.labels->layers.insert(job.labels->layers.begin(), volume.data);
  }
  return job;
}

}  // namespace

Grid gridOf(const Source& source, const MeshOptions& options) {
  validateAll(source, options);
  if (hasBothSigns(options)) return gridOf(source, forSign(source, options, false));
  const Grid grid = std::visit([&](const auto& kind) { return gridFor(kind, options); }, source);
  validate(grid, std::holds_alternative<Particles>(source));
  return grid;
}

Channels channelsOf(const Source& source, const MeshOptions& options) {
  Channels channels{.normals = options.normals, .edges = options.edges};
  if (const auto* scene = std::get_if<Scene>(&source)) channels.colors = hasColors(scene->elements);
  if (const auto* particles = std::get_if<Particles>(&source)) {
    channels.colors = !particles->colors.empty();
    channels.attributes = particles->attributes;
    channels.attribute_memory = particles->memory;
  }
  if (options.labels || options.inside == Inside::kBoth) channels.colors = true;
  return channels;
}

Method methodOf(const Source& source, const MeshOptions& options) {
  return options.method.value_or(isSolids(source) && !options.edges ? Method::kDual
                                                                    : Method::kCubes);
}

Job Planner::plan(const Source& source, const MeshOptions& options, Engine& engine,
                  CUstream_st* stream, MeshInfo& info) {
  validateAll(source, options);
  if (hasBothSigns(options)) {
    Job job = plan(source, forSign(source, options, false), engine, stream, info);
    job.negative = negativeOf(job.setting, source, options);
    job.channels.colors = info.colored = true;
    return job;
  }
  const auto* scene = std::get_if<Scene>(&source);
  const auto* particles = std::get_if<Particles>(&source);
  Job job = scene != nullptr       ? planScene(*scene, options, info)
            : particles != nullptr ? planParticles(*particles, options, engine, stream, info)
                                   : planVolume(std::get<Volume>(source), options, info);
  job.channels = channelsOf(source, options);
  job.finishing = finishingOf(source, options, info.grid);
  const auto* solids = std::get_if<SolidSource>(&job.source);
  job.finishing.cuts_borders = solids != nullptr && job.channels.colors &&
                               job.finishing.method == Method::kDual &&
                               mayJumpInColor(solids->steps);
  info.colored = job.channels.colors;
  info.method = job.finishing.method;
  return job;
}

Job Planner::planScene(const Scene& scene, const MeshOptions& options, MeshInfo& info) {
  const FieldGrid field = sceneGrid(scene, options);
  const double level = options.level.value_or(levelOf(scene));
  const double time = loopedTime(scene, options.time);
  if (scene.kind == SceneKind::kSolids) {
    const double in_cells = boundedFloat(level / field.cell(), kHugeFactor);
    const Setting setting = settingOf(field, options, in_cells, Inside::kBelow, info);
    writeTape(scene.elements, frameOf(field), {time, hasColors(scene.elements)}, steps_);
    return {setting, SolidSource{steps_}, {}};
  }
  const Setting setting = settingOf(field, options, level, options.inside, info);
  const std::span<const Element> elements = plainMetaballs(scene.elements, time, plain_);
  if (isAllBalls(elements)) {
    freeze(elements, time, frameOf(field), balls_);
    return {setting, ElementSource<Ball>{balls_, scene.falloff}, {}};
  }
  freeze(elements, time, frameOf(field), shapes_);
  return {setting, ElementSource<Shape>{shapes_, scene.falloff}, {}};
}

}  // namespace metamarch
