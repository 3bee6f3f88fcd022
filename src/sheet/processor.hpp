// What a back end does for a sheet. Every pointer here is to the back end's own memory, unless it
// is said to be the host's. Work may be queued, and is done in order.
#pragma once

#include <functional>
#include <memory>
#include <variant>

#include "sheet/cubes.hpp"
#include "sheet/dual_write.hpp"
#include "sheet/find_labels.hpp"
#include "sheet/label_volumes.hpp"
#include "sheet/split_quads.hpp"

namespace metamarch::sheet {

/// The stages that a team runs for each patch or brick, and those that a thread runs for each item.
using TeamStage =
    std::variant<FindLabels<std::uint8_t>, FindLabels<std::uint16_t>, FindLabels<std::uint32_t>,
                 FindLabels<std::uint64_t>, FillPatches, LinkCrossings, PlaceMidway, MeasureExcess,
                 CancelExcess, KeepApart, CountCubes, WriteCubes, PlaceDual, JoinDual, WriteDual,
                 ListSuspects>;
using ItemStage = std::variant<MarkParts, ListParts, LocateParts, ListMidwayCrossings, MeasureBends,
                               Slide, UpdateCrossings, FindJumps, FlagVertices, MarkQuads, Recolor,
                               LocateCuts, CopyDraft, SplitQuads>;

/// Memory that grows on demand and never shrinks. Growing discards the contents.
class Buffer {
 public:
  virtual ~Buffer() = default;
  virtual void* reserve(std::size_t bytes) = 0;
  virtual std::size_t bytes() const = 0;
};

/// Where a back end puts a level's surface: in the order of its plain output, a seed for each brick
/// and the crossings in place of the vertices.
struct LevelArrays {
  Seed* seeds;
  BlockSeeds* blocks;
  Hermite* crossings;
  Color* colors;  ///< Null if none are wanted.
  std::span<float* const> attributes;

  VertexArrays vertices() const {
    return {nullptr, nullptr, colors, nullptr, nullptr, 0, crossings};
  }
};

/// Gives room for this many seeds and crossings.
using ReserveLevel = std::function<LevelArrays(std::size_t, std::size_t)>;

class Processor {
 public:
  virtual ~Processor() = default;

  virtual std::unique_ptr<Buffer> makeBuffer() = 0;
  virtual void toHost(const void* from, void* to, std::size_t bytes) = 0;  ///< This one waits.
  virtual void fromHost(const void* from, void* to, std::size_t bytes) = 0;

  virtual void forEach(const TeamStage& stage, std::size_t count) = 0;
  virtual void forEach(const ItemStage& stage, std::size_t count) = 0;

  /// Replaces each of `count` items by the sum of those before it, and puts the total after them.
  virtual void scan(Tally* items, std::size_t count) = 0;

  /// A stable sort of keys that have this many bits. `order` gets each sorted key's old index.
  virtual void sort(const Key* keys, Index count, int bits, Key* sorted, Index* order) = 0;

  /// Waits for the queued work.
  virtual void finish() = 0;

  /// The whole of a volume in the back end's memory, until the next call of this or findLevel.
  virtual VolumeSource resident(const VolumeSource& volume, Int3 dims) = 0;

  /// Finds the job's surface, and writes it to what `reserve` gives. The work that `use_seeds`
  /// queues may be done before the crossings are written, or meanwhile.
  virtual void findLevel(const Job& job, const Progress& progress, const ReserveLevel& reserve,
                         const std::function<void()>& use_seeds) = 0;

  /// What findLevel last made of a job's solids.
  virtual PrunedTape prunedTape() const = 0;
};

}  // namespace metamarch::sheet
