// What a back end does for a cloud of particles, beside what it does for a sheet.
#pragma once

#include <variant>

#include "cloud/fluid_field.hpp"
#include "cloud/fluid_smoothing.hpp"
#include "cloud/molecule_field.hpp"
#include "sheet/processor.hpp"

namespace metamarch::cloud {

// clang-format off
using Stage = std::variant<
    Collect<RunStarts>, IndexRuns, KeyParticles, GatherPoints, Collect<BlockKeys<BlobReach>>,
    ListCandidates, MarkSeeds,
    // A fluid
    Collect<TileKeys>, LinkTiles, SpreadCoarse, BlurCoarse, SortTiles, HandOutSlots, WeighParticles,
    SpreadFine, FindTangents, SmoothBand, StoreBand, MarkInside, Collect<BlockKeys<FluidField>>,
    CullBricks<FluidField>, ClassifyBricks<FluidField>, PlaceCrossings<FluidField>,
    Carry<FluidField>,
    // A molecule
    Collect<CrowdedBins>, Collect<Overlaps>, Collect<ArcsOfAtom>, Collect<AtomsOfBrick>,
    Collect<ArcsOfBrick>, Collect<BlockKeys<MoleculeField>>, CullBricks<MoleculeField>,
    ClassifyBricks<MoleculeField>, PlaceCrossings<MoleculeField>, Carry<MoleculeField>>;
// clang-format on

class Processor : public sheet::Processor {
 public:
  /// Runs a stage for the items from `first` to `end`.
  virtual void forRange(const Stage& stage, Index first, Index end) = 0;
};

}  // namespace metamarch::cloud
