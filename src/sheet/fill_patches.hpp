// Makes patches of the bricks that a back end or the label stages have found.
#pragma once

#include <cstring>

#include "core/sample_type.hpp"
#include "sheet/patch.hpp"

namespace metamarch::sheet {

/// What a patch is made from.
struct Seed {
  BrickBits bits;
  Int3 brick;
};

/// A block's bricks that have a seed. Their seeds are consecutive.
struct BlockSeeds {
  Bits bricks;
  Index first;
};

/// The seeds of a label map: brick by brick with x fastest, and by their samples' bits within one.
struct LabelSeeds {
  const Tally* bricks;  ///< Each brick's first seed.
  const std::uint64_t* samples;
  const Index* seed_of_patch;
  const Index* patch_of_seed;
  const Tally* parts_before;  ///< For each patch, the parts that end before it.
};

METAMARCH_HD Int3 bricksOf(const Lattice& lattice) {
  return lattice.blocks * kBlockBricks;
}

METAMARCH_HD Index brickIndex(const Lattice& lattice, Int3 brick) {
  const Int3 size = bricksOf(lattice);
  return (static_cast<Index>(brick.z) * size.y + brick.y) * size.x + brick.x;
}

/// Runs for one more than the number of patches, to make the empty one.
struct FillPatches {
  SheetView sheet;
  Index count;
  const Seed* seeds;
  const BlockSeeds* blocks;  ///< Null for labels.
  LabelSeeds labels;
  VolumeSource volume;  ///< For Finishing::skips_unknown.

  /// Without `Sides`, the caller fills in Patch::around.
  template <class Team, bool Sides = true>
  METAMARCH_HD void operator()(Team& team, Index index) const {
    const Lattice& lattice = sheet.setting.lattice;
    Patch& patch = sheet.patches[index];
    const bool real = index < count;
    const Index seed = real && blocks == nullptr ? labels.seed_of_patch[index] : index;
    const Int3 brick = real ? seeds[seed].brick : Int3{};
    const Int3 first = lattice.firstSample(brick);

    int counts = 0;  // Of edges in the low half, and of cells in the high.
    for (int z = team.lane(); z < (Team::kLanes > 1 ? Team::kLanes : kBrickCells);
         z += Team::kLanes) {
      const bool has_layer = z < kBrickCells;
      const Bits lower = real && has_layer ? seeds[seed].bits.layers[z] : 0;
      const Bits upper = real && has_layer ? seeds[seed].bits.layers[z + 1] : 0;
      LayerCrossings found = findCrossings(lattice, first, z, lower, upper);
      if (sheet.finishing.skips_unknown) found.cells = knownOf(found.cells, first, z);
      int before = team.take(counts, found.vertexCount() | countBits(found.cells) << 16);
      if (!has_layer) continue;
      patch.bits.layers[z] = lower;
      if (z == kBrickCells - 1) patch.bits.layers[kBrickCells] = upper;
      patch.runs[kFirstCellRun + z] = found.cells;
      patch.before[kFirstCellRun + z] = static_cast<std::uint16_t>(before >> 16);
      METAMARCH_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        patch.runs[3 * z + axis] = found.edges[axis];
        patch.before[3 * z + axis] = static_cast<std::uint16_t>(before);
        before += countBits(found.edges[axis]);
      }
    }
    for (int side = team.lane(); Sides && side < kSides; side += Team::kLanes) {
      const Int3 step{side % 3 - 1, side / 3 % 3 - 1, side / 9 - 1};
      // Only the dual method's fans look across a corner.
      const bool needed =
          real && (step.x * step.y * step.z == 0 || sheet.finishing.method == Method::kDual);
      patch.around[side] = side == kOwnSide ? index : needed ? patchAt(brick + step, seed) : count;
    }
    if (team.lane() != 0) return;
    patch.edge_count = static_cast<std::uint16_t>(counts);
    patch.cell_count = static_cast<std::uint16_t>(counts >> 16);
    patch.irregular = false;
    patch.first = first;
    const bool labelled = real && blocks == nullptr;
    patch.part = labelled ? static_cast<Index>(labels.parts_before[index].first) : 0;
    patch.sibling = labelled ? siblingOf(brick, seed) : index;
    sheet.firsts[index] = {patch.edge_count, patch.cell_count};
  }

  /// The patch in a brick that has the same part as `seed`.
  METAMARCH_HD Index patchAt(Int3 brick, Index seed) const {
    const Lattice& lattice = sheet.setting.lattice;
    if ((brick.x | brick.y | brick.z) < 0 || !lattice.hasBlock(blockOf(brick))) return count;
    if (blocks != nullptr) {
      const BlockSeeds block = blocks[lattice.blockIndex(blockOf(brick))];
      const int bit = indexInBlock(brick);
      return hasBit(block.bricks, bit) ? block.first + countBits(block.bricks & lowBits(bit))
                                       : count;
    }
    const std::uint64_t wanted = labels.samples[seed];
    const Tally* range = labels.bricks + brickIndex(lattice, brick);
    for (std::uint64_t low = range[0].first, high = range[1].first; low < high;) {
      const std::uint64_t middle = (low + high) / 2;
      const std::uint64_t sample = labels.samples[middle];
      if (sample == wanted) return labels.patch_of_seed[middle];
      if (sample < wanted) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return count;
  }

 private:
  METAMARCH_HD Index siblingOf(Int3 brick, Index seed) const {
    const Tally* range = labels.bricks + brickIndex(sheet.setting.lattice, brick);
    return labels.patch_of_seed[seed + 1 < range[1].first ? seed + 1 : range[0].first];
  }

  METAMARCH_HD bool isUnknown(Int3 at) const {
    const std::ptrdiff_t i = sampleOffset(volume.strides, at);
    const double value =
        volume.type == SampleType::kFloat64    ? static_cast<const double*>(volume.data)[i]
        : volume.type == SampleType::kFloat32  ? static_cast<const float*>(volume.data)[i]
        : volume.type == SampleType::kFloat16  ? float{static_cast<const Half*>(volume.data)[i]}
        : volume.type == SampleType::kBfloat16 ? float{static_cast<const Bfloat*>(volume.data)[i]}
                                               : 0;
    return value != value;
  }

  /// Those of layer z's cells that touch no unknown sample. The mesh is open, so all are in the
  /// grid.
  METAMARCH_HD Bits knownOf(Bits cells, Int3 first, int z) const {
    Bits corners = cells | cells << 1;
    corners |= corners << 8;
    Bits unknown = 0;
    for (; corners != 0; corners &= corners - 1) {
      const Int3 at = first + edgeSample(edgeId(lowestBit(corners), z, 0));
      unknown |= Bits{isUnknown(at) || isUnknown(at + Int3{0, 0, 1})} << lowestBit(corners);
    }
    unknown |= unknown >> 1;
    return cells & ~(unknown | unknown >> 8);
  }
};

}  // namespace metamarch::sheet
