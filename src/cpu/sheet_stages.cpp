#include "cpu/sheet_stages.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/sheet_stages.cpp"
#include <hwy/foreach_target.h>

#include "cpu/cubes_batches-inl.hpp"
#include "cpu/dual_batches-inl.hpp"
#include "cpu/edge_lists-inl.hpp"
#include "cpu/midway_placer-inl.hpp"
#include "cpu/patch_sides-inl.hpp"
#include "cpu/smoothing_batches-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {
namespace {

/// The team of sheet/patch.hpp, of one thread.
class Solo {
 public:
  static constexpr int kLanes = 1;

  static int lane() { return 0; }
  static int take(int& total, int count) { return (total += count) - count; }
  static std::uint64_t sum(std::uint64_t value) { return value; }
  static std::uint64_t least(std::uint64_t value) { return value; }
  static bool all(bool value) { return value; }

  const std::int32_t* list(const sheet::Patch& patch, sheet::Runs runs) {
    if (runs.first == sheet::kFirstCellRun) {
      listCells(patch.runs + runs.first, ids_);
    } else {
      listEdges(patch.runs, ids_);
    }
    return ids_;
  }

 private:
  std::int32_t ids_[sheet::kMostInPatch + kListSlack] = {};
};

/// The stages are flattened into these two, which compiles them for this instruction set. Each
/// works on a copy, which the compiler knows that no store can change.
struct TeamLoop {
  std::size_t first;
  std::size_t end;

  template <class Stage>
  HWY_NOINLINE HWY_FLATTEN void operator()(const Stage& shared) const {
    const Stage stage = shared;
    Solo team;
    for (std::size_t i = first; i < end; ++i) stage(team, static_cast<sheet::Index>(i));
  }

  void operator()(const sheet::PlaceMidway& stage) const {
    inVectors<MidwayPlacer>(stage, sheet::edgeRuns());
  }
  void operator()(const sheet::PlaceDual& stage) const {
    inVectors<CellPlacer>(stage, sheet::cellRuns());
  }
  void operator()(const sheet::JoinDual& stage) const {
    inVectors<QuadJoiner>(stage, sheet::edgeRuns());
  }
  void operator()(const sheet::WriteDual& stage) const {
    inVectors<PatchWriter>(stage, sheet::cellRuns());
  }

  /// In the order of the seeds, which for labels keeps the search for neighbours in cache.
  HWY_NOINLINE HWY_FLATTEN void operator()(const sheet::FillPatches& shared) const {
    constexpr sheet::Index kAhead = 4;
    const sheet::FillPatches stage = shared;
    const auto patch_of = [&stage](sheet::Index seed) {
      return stage.blocks == nullptr ? stage.labels.patch_of_seed[seed] : seed;
    };
    Solo team;
    for (auto seed = static_cast<sheet::Index>(first); seed < end; ++seed) {
      if (seed == stage.count) return stage(team, seed);  // The empty patch.
      if (seed + kAhead < stage.count)
        prefetchAhead(stage.sheet.patches + patch_of(seed + kAhead), 1, 0);
      stage.operator()<Solo, false>(team, patch_of(seed));
      findSides(stage, patch_of(seed), seed);
    }
  }

  HWY_NOINLINE HWY_FLATTEN void operator()(const sheet::WriteCubes& shared) const {
    if (!CubesWriter::suits(shared)) return operator()<sheet::WriteCubes>(shared);
    const sheet::WriteCubes stage = shared;
    Solo team;
    CubesWriter writer;
    for (std::size_t i = first; i < end; ++i) {
      writer.writeVertices(stage, i, team.list(stage.sheet.patches[i], sheet::edgeRuns()));
      writer.writeTriangles(stage, i, team.list(stage.sheet.patches[i], sheet::cellRuns()));
    }
  }

  template <class Batches, class Stage>
  HWY_NOINLINE HWY_FLATTEN void inVectors(const Stage& shared, sheet::Runs runs) const {
    const Stage stage = shared;
    Solo team;
    Batches batches;
    for (std::size_t i = first; i < end; ++i) {
      batches(stage, i, team.list(stage.sheet.patches[i], runs));
    }
  }
};

struct ItemLoop {
  std::size_t first;
  std::size_t end;

  template <class Stage>
  HWY_NOINLINE HWY_FLATTEN void operator()(const Stage& shared) const {
    const Stage stage = shared;
    for (std::size_t i = first; i < end; ++i) stage(static_cast<sheet::Index>(i));
  }

  HWY_NOINLINE void operator()(sheet::MeasureBends stage) const { measureBends(stage, first, end); }
  HWY_NOINLINE void operator()(sheet::Slide stage) const { slide(stage, first, end); }
};

}  // namespace

void runTeamStage(const sheet::TeamStage& stage, std::size_t first, std::size_t end) {
  std::visit(TeamLoop{first, end}, stage);
}

void runItemStage(const sheet::ItemStage& stage, std::size_t first, std::size_t end) {
  std::visit(ItemLoop{first, end}, stage);
}

}  // namespace metamarch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace metamarch::cpu {

HWY_EXPORT(runTeamStage);
HWY_EXPORT(runItemStage);

void runStage(const sheet::TeamStage& stage, std::size_t first, std::size_t end) {
  HWY_DYNAMIC_DISPATCH(runTeamStage)(stage, first, end);
}

void runStage(const sheet::ItemStage& stage, std::size_t first, std::size_t end) {
  HWY_DYNAMIC_DISPATCH(runItemStage)(stage, first, end);
}

}  // namespace metamarch::cpu
#endif
