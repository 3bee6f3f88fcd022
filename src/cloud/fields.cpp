#include "cloud/fields.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/matrix.hpp"
#include "base/text.hpp"

namespace metamarch::cloud {
namespace {

/// In nodes, from the last pass back. Each damps the ripples that the longer ones let through or
/// leave behind.
constexpr std::array kSmoothingSteps{2.0F, 3.4F, 4.6F, 6.0F, 7.4F};

float stepBeforeEnd(int passes_left) {
  constexpr int kCount = kSmoothingSteps.size();
  return kSmoothingSteps[passes_left < kCount ? passes_left : kCount - 1 - passes_left % 3];
}

Weights weightsFor(double radius_in_nodes) {
  const double volume = std::pow(2 * radius_in_nodes, 3);
  const double particle = std::max(volume * 0x1p18, 256.0);
  return {static_cast<float>(particle), static_cast<float>(volume / particle)};
}

Tiles makeTiles(const Bins& bins, const Weights& weights, Workspace& work) {
  const Index bin_count = bins.cells.index.count;
  const auto keys = work.write(work.count(TileKeys{bins.cells}, bin_count));
  const KeyIndex index = work.group(keys.stage.items, keys.items, bins.cells.box.count()).index;
  const std::size_t count = index.count;
  const Tiles tiles{{bins.cells.box, index},
                    work.take<Around>(count),
                    work.take<float>((count + 1) * kCoarseInTile),
                    work.take<Index>(count)};
  work.forEach(LinkTiles{tiles}, count * Around::kCount);
  auto* sums = work.take<CoarseSums>(bin_count);
  work.forEach(SpreadCoarse{bins, weights, sums}, bin_count);
  work.forEach(BlurCoarse{tiles, bins.cells, sums, weights}, count + 1);
  return tiles;
}

void smoothDensity(const SpreadFine& spread, std::size_t slots, int passes, Workspace& work) {
  if (passes == 0) return;
  const std::size_t count = work.scan(spread.counts, slots).first;
  auto* band = work.take<BandNode>(count);
  auto* smoothed = work.take<float>(count);
  work.forEach(FindTangents{spread.tiles, spread.tile_of_slot, spread.density, spread.counts, band},
               slots);
  for (int pass = 0; pass < passes; ++pass) {
    work.reach(0.5 + 0.5 * pass / passes);
    // Sharpening also feeds the finest ripples, which over many passes would grow.
    const int left = passes - 1 - pass;
    const float sharpening = left < 10 ? 1 : 0;
    work.forEach(SmoothBand{spread.density, band, stepBeforeEnd(left), sharpening, smoothed},
                 count);
    work.forEach(StoreBand{spread.density, band, smoothed}, count);
  }
}

}  // namespace

KeyBox binsRound(const Lattice& lattice, double scale, const Vec3& offset, int margin) {
  const auto bin = [&](Int3 sample) {
    const Int3 at = lattice.inField(sample);
    return Int3{static_cast<int>(std::floor(at.x * scale + offset[0])),
                static_cast<int>(std::floor(at.y * scale + offset[1])),
                static_cast<int>(std::floor(at.z * scale + offset[2]))};
  };
  const Int3 first = bin({}) - Int3{margin, margin, margin};
  return {first, bin(lattice.dims) + Int3{1, 1, 1} * (margin + 1) - first};
}

FluidField makeFluid(const Job& job, Workspace& work) {
  const auto& source = std::get<ParticleSource>(job.source);
  const CloudSurface& surface = job.cloud;
  const double radius = double{source.arrays.radius} * source.arrays.radius_scale;
  const double spacing = std::max(radius, source.cell / kMostNodesInCell);
  // The tiles are fixed in the world, so the density does not depend on where the grid lies.
  Vec3 phase{};
  for (int axis = 0; axis < 3; ++axis) {
    phase[axis] = std::remainder((surface.origin[axis] + source.zero[axis]) / spacing, kTileNodes);
  }
  const Vec3 first_point = sum(phase, {kFirstNode, kFirstNode, kFirstNode});
  const double nodes_in_cell = source.cell / spacing;
  // A pass carries density up to a tile.
  const KeyBox box = binsRound(job.setting.lattice, nodes_in_cell / kTileNodes,
                               scaled(first_point, 1.0 / kTileNodes), surface.passes + 4);
  const Bins bins = work.bin({source.arrays, difference(source.zero, scaled(first_point, spacing)),
                              1 / spacing, 1.0F / kTileNodes, box});
  work.reach(0.15);

  const Weights weights = weightsFor(radius / spacing);
  const Tiles tiles = makeTiles(bins, weights, work);
  const std::size_t tile_count = tiles.cells.index.count;
  auto* firsts = work.take<Tally>(tile_count + 1);
  work.forEach(SortTiles{tiles, firsts}, tile_count + 1);
  const std::size_t slots = kSharedSlots + work.scan(firsts, tile_count + 1).first;
  Workspace::checkCount(slots * kNodesInTile / 2);
  auto* tile_of_slot = work.take<Index>(slots);
  work.forEach(HandOutSlots{tiles, firsts, tile_of_slot}, tile_count);
  work.reach(0.3);

  // Among nodes much further apart than the particles, no gain would make a drop show.
  const double reach = spacing <= 2 * radius ? 4 * radius / spacing : 0;
  work.forEach(WeighParticles{bins, tiles, weights, static_cast<float>(reach)},
               bins.cells.index.count);
  const Density density{work.take<float>(slots * kNodesInTile), work.take<Around>(slots),
                        work.take<Bits>(slots * kTileNodes), work.take<Bits>(slots * kTileNodes)};
  const SpreadFine spread{bins, tiles, tile_of_slot, weights, density, work.take<Tally>(slots)};
  work.forEach(spread, slots);
  smoothDensity(spread, slots, surface.passes, work);
  work.forEach(MarkInside{density}, slots);
  return {bins, tiles, density, static_cast<float>(nodes_in_cell), toFloat(phase)};
}

MoleculeField makeMolecule(const Job& job, Workspace& work) {
  const auto& source = std::get<ParticleSource>(job.source);
  const double probe = job.cloud.probe / source.cell;
  const double largest = job.cloud.largest_radius / source.cell + probe;
  if (largest > 1e6) {
    throw Error(Error::Kind::kTooLarge, "an atom and the probe span more than a million cells",
                {{Parameter::kRadius}, {Parameter::kProbe}, {Parameter::kCell}});
  }
  const double side = std::max(2 * largest, 1.0);
  const Bins bins =
      work.bin({source.arrays, source.zero, 1 / source.cell, static_cast<float>(1 / side),
                binsRound(job.setting.lattice, 1 / side, {}, 4)});
  MoleculeField field{
      {bins, static_cast<float>(probe), static_cast<float>(largest)}, {}, {}, {}, {}};
  if (probe == 0) return field;

  const Index bin_count = bins.cells.index.count;
  if (work.count(CrowdedBins{bins.starts}, bin_count).items > 0) {
    throw Error(Error::Kind::kTooLarge,
                "more than " + showCount(CrowdedBins::kMostAtoms) + " atoms lie within a cube of " +
                    showNumber(side * source.cell, 3) +
                    ", which is too crowded to roll a probe over; a molecule's lengths must be in "
                    "the units of its radii and the probe",
                {{Parameter::kProbe}, {Parameter::kRadius}, {Parameter::kSurface, "blobs"}});
  }
  const Index atoms = work.download(bins.starts + bin_count);
  work.reach(0.1);
  field.overlaps = work.collect(Overlaps{field.spheres}, atoms);
  work.reach(0.4);
  field.arcs = work.collect(ArcsOfAtom{field.spheres, field.overlaps}, atoms);
  return field;
}

}  // namespace metamarch::cloud
