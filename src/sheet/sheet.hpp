// Runs the stages of one sheet, on any back end: find its crossings, smooth them, count what a
// method makes of them, and write that.
#pragma once

#include <deque>
#include <vector>

#include "sheet/processor.hpp"

namespace metamarch::sheet {

class Sheet {
 public:
  explicit Sheet(Processor& processor) : processor_(processor) {}

  /// One of these starts a mesh. The surface at a level is one part, if it is given one.
  void findLevel(const Job& job, const std::optional<Part>& part, const Progress& progress);
  void findLabels(const Job& job, int layer, const Progress& progress);

  void smooth(const Progress& progress);

  /// Returns the numbers of vertices and triangles, and adds the parts that have any to `parts`.
  Tally count(std::vector<Part>& parts);

  /// `start` is the sheet's first vertex and triangle.
  void write(const MeshBuffers& out, const Channels& channels, Tally start);

  std::size_t workingBytes() const;

 private:
  // clang-format off
  enum Array : std::size_t {
    kSeeds, kBlocks, kPatches, kFirsts, kOutputs, kCrossings, kColors, kParts, kPartTallies,
    kListed, kBricks, kSamples, kKeys, kSortedKeys, kSeedOfPatch, kPatchOfSeed,
    kLinks, kLinkInfos, kDepths, kSpareDepths, kSpeeds, kBends, kMidway,
    kCells, kShadings, kEdges,
    kDraftPositions, kDraftNormals, kDraftColors, kDraftTriangles, kFlags, kHeads,
    kJumps, kFirstSuspects, kSuspects, kHalfEdges, kAdditions,
    kFirstAttribute
  };
  // clang-format on

  /// After each array: room for a scan's total, the empty patch, or the rest of a SIMD vector.
  static constexpr std::size_t kSpareItems = 16;

  template <class Item>
  Item* reserve(std::size_t array, std::size_t count);
  template <class Item>
  Item* upload(Array array, const std::vector<Item>& items);
  template <class Item>
  std::vector<Item> download(const Item* items, std::size_t count);

  void begin(const Job& job);
  void fillPatches(FillPatches stage);
  void setParts(std::vector<Part> parts, const std::vector<Index>& ends);
  void placeMidway();
  void keepApart(SmoothingView& smoothing, float*& spare);
  void restoreVolumes(const SmoothingView& smoothing);
  Draft writeDraft(Tally drafted);
  /// Returns the numbers of vertices and triangles, with those that the cuts add.
  Tally findBorders(Tally drafted);
  void writeWithBorders(const MeshBuffers& out);

  Processor& processor_;
  std::vector<std::unique_ptr<Buffer>> buffers_;

  SheetView view_{};
  std::size_t patch_count_ = 0;
  std::size_t crossing_count_ = 0;
  std::vector<Part> parts_;
  std::vector<float*> attributes_;
  Tally* outputs_ = nullptr;
  std::variant<WriteCubes, WriteDual> writer_;
  bool has_normals_ = false;
  SplitQuads splitter_{};
  std::size_t suspect_count_ = 0;
};

/// Meshes a job that is not plain, in as many sheets as it has layers or signs.
class SheetMesher {
 public:
  explicit SheetMesher(Processor& processor) : processor_(processor) {}

  /// As Engine::run, into an output in the back end's memory.
  void run(const Job& job, const Progress& progress, bool time_stages, MeshOutput& output,
           MeshInfo& info);

  std::size_t workingBytes() const;

 private:
  Processor& processor_;
  std::deque<Sheet> sheets_;
};

}  // namespace metamarch::sheet
