#include "cloud/cloud.hpp"

#include "base/progress.hpp"
#include "base/stopwatch.hpp"
#include "cloud/fields.hpp"
#include "plan/validate.hpp"

namespace metamarch::cloud {
namespace {

/// Listing costs a sort of the particles' blocks, and saves a look at each empty block.
bool isWorthListing(const Job& job, Index particles) {
  const Level& level = job.setting.level;
  const bool empty_is_inside = level.low <= 0 && level.high >= 0;
  const std::uint32_t blocks = job.setting.lattice.blockCount();
  return !empty_is_inside && !job.negative && blocks > 1 << 16 && blocks > particles / 4;
}

void addLists(FluidField&, const Lattice&, const Candidates&, Workspace&) {}

void addLists(MoleculeField& field, const Lattice& lattice, const Candidates& candidates,
              Workspace& work) {
  const Spheres& spheres = field.spheres;
  field.brick_atoms =
      work.collect(AtomsOfBrick{spheres, lattice, candidates.bricks}, candidates.count);
  if (spheres.probe == 0) return;
  field.brick_arcs =
      work.collect(ArcsOfBrick{spheres, field.arcs, lattice, candidates.bricks}, candidates.count);
}

}  // namespace

template <class Reach>
void Cloud::listBlocks(const Reach& reach, Index count, Lattice& lattice) {
  constexpr std::uint64_t kMostKeys = 1 << 27;
  const auto counted = work_.count(BlockKeys<Reach>{reach, count, lattice}, count + 1);
  if (counted.items > kMostKeys) return;
  lattice.listed =
      work_.group(work_.write(counted).stage.items, counted.items, lattice.blockCount()).index;
}

Cloud::Prepared Cloud::prepare(const Job& planned, const Progress& progress, bool timed) {
  const auto* particles = std::get_if<ParticleSource>(&planned.source);
  if (particles == nullptr) return {planned, partOf(progress, 0, 1), 0};
  Job job = planned;
  Lattice& lattice = job.setting.lattice;
  const double share = job.cloud.kind == ParticleSurface::kBlobs ? 0 : 0.5;
  const Progress own = partOf(progress, 0, share);
  Stopwatch watch;
  work_.restart();
  work_.reportTo(own);
  work_.reach(0);
  if (job.cloud.kind == ParticleSurface::kFluid) {
    const auto& fluid = field_.emplace<FluidField>(makeFluid(job, work_));
    listBlocks(fluid, fluid.tiles.cells.index.count, lattice);
  } else if (job.cloud.kind == ParticleSurface::kMolecular) {
    const auto& molecule = field_.emplace<MoleculeField>(makeMolecule(job, work_));
    listBlocks(molecule, molecule.spheres.bins.cells.index.count, lattice);
  } else if (isWorthListing(job, particles->arrays.count)) {
    listBlocks(BlobReach{*particles}, particles->arrays.count, lattice);
  }
  checkSamplesInUse(lattice);
  if (timed) processor_.finish();
  return {job, partOf(progress, share, 1), timed ? watch.lap() : 0};
}

template <class Field>
Candidates Cloud::cull(const Field& field, const Lattice& lattice) {
  const std::size_t blocks = lattice.blockCount();
  const CullBricks<Field> stage{field, lattice, work_.take<Bits>(blocks),
                                work_.take<Tally>(blocks)};
  work_.forEach(stage, blocks);
  const std::size_t count = work_.scan(stage.firsts, blocks).first;
  const Candidates candidates{stage.masks, stage.firsts, work_.take<sheet::Seed>(count),
                              static_cast<Index>(count)};
  work_.forEach(ListCandidates{candidates, lattice}, blocks);
  return candidates;
}

template <class Field>
void Cloud::carry(const Field& field, const Job& job, const sheet::LevelArrays& out,
                  const Site* sites, std::size_t count) {
  const auto& particles = std::get<ParticleSource>(job.source);
  if (out.colors != nullptr)
    work_.forEach(Carry<Field>{field, particles, sites, out.colors, nullptr}, count);
  for (std::size_t i = 0; i < out.attributes.size(); ++i) {
    work_.reach(0.8);
    const auto& [name, components, values] = job.channels.attributes[i];
    const float* own =
        job.channels.attribute_memory == Memory::kHost ? work_.upload(values) : values.data();
    work_.forEach(
        Carry<Field>{field, particles.carrying(own, components), sites, nullptr, out.attributes[i]},
        count);
  }
}

template <class Field>
void Cloud::find(Field field, const Job& job, const sheet::ReserveLevel& reserve) {
  const Lattice& lattice = job.setting.lattice;
  const Candidates candidates = cull(field, lattice);
  addLists(field, lattice, candidates, work_);
  work_.reach(0.15);
  auto* firsts = work_.take<Tally>(candidates.count);
  work_.forEach(ClassifyBricks<Field>{field, lattice, candidates.bricks, firsts}, candidates.count);
  const auto [seeds, crossings] = work_.scan(firsts, candidates.count);
  work_.reach(0.5);

  const sheet::LevelArrays out = reserve(seeds, crossings);
  const bool carries = out.colors != nullptr || !out.attributes.empty();
  Site* sites = carries ? work_.take<Site>(crossings) : nullptr;
  work_.forEach(MarkSeeds{candidates, firsts, out.blocks}, lattice.blockCount());
  work_.forEach(PlaceCrossings<Field>{field, job.setting, candidates.bricks, firsts, out.seeds,
                                      out.crossings, sites},
                candidates.count);
  carry(field, job, out, sites, crossings);
}

void Cloud::findLevel(const Job& job, const Progress& progress,
                      const sheet::ReserveLevel& reserve) {
  work_.reportTo(progress);
  work_.reach(0);
  std::visit([&, this](const auto& field) { this->find(field, job, reserve); }, field_);
}

}  // namespace metamarch::cloud
