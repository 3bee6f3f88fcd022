#include "choose/particle_choices.hpp"

#include <algorithm>
#include <cmath>

#include "base/matrix.hpp"
#include "base/text.hpp"
#include "choose/bulk.hpp"
#include "choose/particles.hpp"
#include "choose/spacing.hpp"
#include "io/failure.hpp"
#include "plan/extent.hpp"
#include "plan/grid_fit.hpp"

namespace metamarch {
namespace {

/// How far a grid reaches from the middle of the particles, in cells. Up to here float32 places
/// vertices as finely as on a small grid.
constexpr double kMostCellsFromBulk = 16000;

/// The surface that the options ask for, or that some of them only make sense with.
std::optional<ParticleSurface> surfaceAskedFor(const InputOptions& options) {
  if (options.surface) return options.surface;
  if (options.level || options.inside) return ParticleSurface::kBlobs;
  if (options.probe) return ParticleSurface::kMolecular;
  return options.radius ? std::optional(ParticleSurface::kBlobs) : std::nullopt;
}

ParticleSurface surfaceFrom(const InputOptions& options, const Choices& choices) {
  return surfaceAskedFor(options).value_or(choices.surface ? choices.surface->value
                                                           : ParticleSurface::kBlobs);
}

void setRadius(Particles& particles, const InputOptions& options, const Choices& choices) {
  if (options.radius || surfaceFrom(options, choices) == ParticleSurface::kFluid)
    particles.radii = {};
  particles.radius =
      options.radius.value_or(choices.radius ? choices.radius->value : particles.radius);
}

void chooseSurfaceAndRadius(const Particles& particles, const InputOptions& options, bool atoms,
                            Choices& choices) {
  const std::optional<ParticleSurface> asked = surfaceAskedFor(options);
  if (!asked && atoms) choices.surface = {ParticleSurface::kMolecular, Reason::kAtoms};
  const bool fluid = asked == ParticleSurface::kFluid;
  if (options.radius || particles.positions.empty() || (!particles.radii.empty() && !fluid)) return;
  const Spacing spacing(particles.positions);
  choices.radius = blobRadius(spacing.toSixth());
  if (asked && !fluid) return;
  const auto [at_rest, even] = spacing.atRest();
  if (!fluid && !even) return;
  choices.radius = fluidRadius(at_rest);
  if (!fluid) choices.surface = {ParticleSurface::kFluid, Reason::kEvenSpacing};
}

void keepAttributes(Particles& particles, const InputOptions& options, bool from_file,
                    LoadedFrame& loaded) {
  if (!from_file) {
    for (const ParticleAttribute& one : particles.attributes) loaded.attributes.push_back(one.name);
    if (!options.attributes) return;
  }
  const io::WantedArrays wanted = wantedBy(options);
  const bool keeps_any = options.attributes || loaded.options.surface == ParticleSurface::kFluid;
  std::erase_if(particles.attributes, [&](const ParticleAttribute& one) {
    return !keeps_any || !wanted.wants(one.name);
  });
  if (!options.attributes) {
    if (particles.attributes.empty()) return;
    loaded.choices.attributes = {{particles.attributes[0].name}, Reason::kVelocity};
    particles.attributes.resize(1);
  }
  // They are carried in the order in which they were asked for.
  std::ranges::stable_sort(particles.attributes, {}, [&](const ParticleAttribute& one) {
    return std::ranges::find_if(wanted.names, [&](const std::string& name) {
      return io::WantedArrays::matches(name, one.name);
    });
  });
  for (const std::string& name : wanted.names) {
    const auto is_it = [&](const auto& one) { return io::WantedArrays::matches(name, one.name); };
    // A simulation's first frame may have no particles, and so no arrays.
    if (name == "all" || particles.positions.empty() ||
        std::ranges::any_of(particles.attributes, is_it)) {
      continue;
    }
    io::fail("the particles have no array " + io::quote(name) +
                 (loaded.attributes.empty() ? ", nor any other"
                                            : "; they have " + io::listOf(loaded.attributes)),
             {{Parameter::kAttributes}});
  }
}

/// Keeps the grid within its limits: by leaving out a few strays, or else with larger cells.
void limitGrid(Particles& particles, const std::string& name, LoadedFrame& loaded) {
  MeshOptions& options = loaded.options;
  if (!options.cell || !needsExtent(particles, options)) return;
  double& cell = *options.cell;
  const ParticleExtent extent = extentOf(ParticleArrays::of(particles));
  const auto [min, max] = std::pair(extent.min, extent.max);
  const double side = std::max({1.0 * max.x - min.x, 1.0 * max.y - min.y, 1.0 * max.z - min.z});
  if (side + 2 * reachOf(extent.radius, options) <= kMostCellsFromBulk * cell) return;

  const Bulk bulk = bulkOf(particles);
  const std::size_t count = particles.positions.size();
  const std::size_t few = std::min(std::max<std::size_t>(count / 100, 3), count / 4);
  const double first_cell = cell;
  NearBulk near;
  for (;; cell *= 2) {
    const double reach = kMostCellsFromBulk * cell - reachOf(extent.radius, options);
    near = nearBulk(particles, bulk, reach);
    if (!loaded.choices.cell && near.left_out > few) return;  // The user's own grid.
    // Larger cells than this would lose more particles than they brought in.
    const bool resolves = 2 * cell <= typicalRadius(particles);
    if (near.left_out <= (resolves || !loaded.choices.cell ? few : count / 2)) break;
  }
  if (cell != first_cell) {
    loaded.warnings.push_back(
        {name + ": the particles have spread so far that they take cells of " + showNumber(cell),
         {{Parameter::kBounds}, {Parameter::kCell}}});
  }
  if (near.left_out == 0) return;
  particles.bounds = grown(near.centres, reachOf(extent.radius, options));
  loaded.warnings.push_back({name + ": left out " + showCount(near.left_out) + " of " +
                                 showCount(count) + " particles, which lie more than " +
                                 showNumber(kMostCellsFromBulk * cell, 3) +
                                 " from the rest; a grid reaches no further",
                             {{Parameter::kCell}, {Parameter::kBounds}}});
}

void warnOfGrid(const Particles& particles, const std::string& name, LoadedFrame& loaded) {
  const MeshOptions& options = loaded.options;
  const double cell = options.cell ? *options.cell : gridOf(particles, options).transform[0][0];
  const double radius = typicalRadius(particles);
  const Parameter grid = options.cell ? Parameter::kCell : Parameter::kSamples;
  // Up to 2 / sqrt(3) radii, every ball holds a sample.
  if (cell > 1.15 * radius) {
    loaded.warnings.push_back({name + ": cells of " + showNumber(cell, 3) +
                                   " may miss particles of radius " + showNumber(radius, 3) +
                                   "; use a finer grid or a larger radius",
                               {{grid}, {Parameter::kRadius}, {Parameter::kBounds}}});
  }
  const bool whole = !options.bounds && !particles.bounds;
  if (options.surface == ParticleSurface::kBlobs && whole && blobWork(particles, cell) > 10) {
    loaded.warnings.push_back({name + ": so many particles each reach so many cells that this may "
                                      "take very long; use a coarser grid or a smaller radius",
                               {{grid}, {Parameter::kRadius}}});
  }
  if (particles.radii.size() <= 16) return;  // A few atoms may well be closer than their radii.
  // A column named r may be the distance from the origin.
  const auto [min, max] = boxOfCentres(particles);
  if (radius >= std::ranges::max(difference(max, min))) {
    loaded.warnings.push_back(
        {name + ": the radii in the file are larger than the whole cloud; if they "
                "are something else, give a radius",
         {{Parameter::kRadius}}});
  }
}

}  // namespace

io::WantedArrays wantedBy(const InputOptions& options) {
  return {options.attributes.value_or(std::vector<std::string>{"velocity"})};
}

bool leavesChoices(const Particles& particles, const InputOptions& options) {
  const std::optional<ParticleSurface> surface = surfaceAskedFor(options);
  const bool has_radius =
      options.radius || (!particles.radii.empty() && surface != ParticleSurface::kFluid);
  return !surface || !has_radius || !(options.samples || options.cell);
}

Choices chooseForParticles(Particles particles, const InputOptions& options, ParticleFacts facts) {
  Choices choices;
  chooseSurfaceAndRadius(particles, options, facts.atoms, choices);
  setRadius(particles, options, choices);
  if (options.samples || options.cell) return choices;
  choices.cell = chooseCell(particles, surfaceFrom(options, choices));
  if (facts.sequence) {
    // A simulation may start with a few drops, whose own cell is far too fine for what follows.
    const bool grows = surfaceFrom(options, choices) != ParticleSurface::kMolecular;
    const double finest = grows ? roundToDigits(typicalRadius(particles) / 4, 3) : 0;
    choices.cell = {std::max(choices.cell->value, finest), Reason::kSameInEveryFrame};
  }
  return choices;
}

void prepareParticles(LoadedFrame& loaded, const InputOptions& options, const std::string& name,
                      bool from_file) {
  auto& particles = std::get<Particles>(loaded.source);
  Choices& choices = loaded.choices;
  MeshOptions& mesh = loaded.options;
  mesh.surface = surfaceFrom(options, choices);
  mesh.probe = options.probe.value_or(mesh.probe);
  if (options.probe && mesh.surface != ParticleSurface::kMolecular)
    loaded.ignored.push_back(Parameter::kProbe);
  setRadius(particles, options, choices);
  if (!particles.radii.empty() || particles.positions.empty()) choices.radius.reset();
  if (choices.cell) mesh.cell = choices.cell->value;
  if (mesh.surface == ParticleSurface::kFluid && !options.smooth) {
    choices.smooth = {kFluidSmoothing, Reason::kGrain};
    mesh.smooth = kFluidSmoothing;
  }
  keepAttributes(particles, options, from_file, loaded);
  if (particles.positions.empty()) return;
  limitGrid(particles, name, loaded);
  warnOfGrid(particles, name, loaded);
}

}  // namespace metamarch
