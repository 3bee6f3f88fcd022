// sheet::WriteCubes for the usual job, in which each crossing is one vertex with no attribute.
#if defined(METAMARCH_CPU_CUBES_BATCHES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef METAMARCH_CPU_CUBES_BATCHES_INL
#undef METAMARCH_CPU_CUBES_BATCHES_INL
#else
#define METAMARCH_CPU_CUBES_BATCHES_INL
#endif

#include <algorithm>

#include "cpu/brick_bytes-inl.hpp"
#include "cpu/edge_lists-inl.hpp"
#include "cpu/near_runs.hpp"
#include "cpu/records-inl.hpp"
#include "sheet/cubes.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {

class CubesWriter {
 public:
  static bool suits(const sheet::WriteCubes& stage) {
    return stage.trimmed == nullptr && stage.out.attribute == nullptr &&
           stage.out.vertices.edges == nullptr;
  }

  HWY_INLINE void writeVertices(const sheet::WriteCubes& stage, std::size_t index,
                                const std::int32_t* ids) {
    const sheet::SheetView& view = stage.sheet;
    const sheet::Patch& patch = view.patches[index];
    const VertexArrays& out = stage.out.vertices;
    const std::size_t first = view.firsts[index].first;
    const std::size_t vertex = stage.out.firstVertex(index);
    const int count = patch.edge_count;
    for (int i = 0; i < count; i += kLanes) {
      const Records crossing = Records::load(view.crossings + first + i);
      const Real along = select(startInside(patch.bits, loadIntegers(ids + i)), crossing.last,
                                1.0F - crossing.last);
      const Real axis = bitField<9>(loadIntegers(ids + i), 2);
      const Triple offset{select(axis == 0.0F, along, 0.0F), select(axis == 1.0F, along, 0.0F),
                          select(axis == 2.0F, along, 0.0F)};
      storeVectors(
          positionInCell(view.setting.placement,
                         samplesOf(view.setting.lattice.inField(patch.first), ids + i), offset),
          positions_ + i);
      storeVectors(normalFromCells(view.setting.placement, crossing.xyz), normals_ + i);
    }
    copyRecords(positions_, count, out.positions + vertex);
    if (out.normals != nullptr) copyRecords(normals_, count, out.normals + vertex);
    if (out.colors == nullptr) return;
    if (view.parts == nullptr) {
      std::copy_n(view.colors + first, count, out.colors + vertex);
    } else {
      std::fill_n(out.colors + vertex, count, view.parts[patch.part].color);
    }
  }

  HWY_INLINE void writeTriangles(const sheet::WriteCubes& stage, std::size_t index,
                                 const std::int32_t* ids) {
    const sheet::Patch& patch = stage.sheet.patches[index];
    prefetchAhead(&patch, 1, 64 * sizeof patch);
    const NearRuns<true> near(stage.sheet, patch);
    // Every cell copies a whole row of the table, and keeps as much of it as its case has.
    const CellCases cases(patch.bits);
    std::uint16_t* end = corners_;
    for (const int id : std::span(ids, patch.cell_count)) {
      const auto& row = kPlaces[cases[id]];
      const std::size_t count = row.back();
      const hn::CappedTag<std::uint16_t, kRow> tag;
      const auto spot = hn::Set(tag, kSpotOfCell[id]);
      for (std::size_t n = 0; n < kRow; n += hn::Lanes(tag)) {
        hn::StoreU(hn::Add(hn::LoadU(tag, row.data() + n), spot), tag, end + n);
      }
      end += count;
    }
    const auto start = static_cast<sheet::Index>(stage.out.start.first);
    const auto vertex = [&](std::uint16_t corner) {
      return start + near.index(*NearRuns<true>::place(corner));
    };
    const int turn = stage.sheet.setting.placement.mirrored ? 2 : 0;
    Triangle* to = stage.out.firstTriangle(index);
    for (const std::uint16_t* corner = corners_; corner < end; corner += 3) {
      *to++ = {vertex(corner[turn]), vertex(corner[1]), vertex(corner[2 - turn])};
    }
  }

 private:
  static constexpr std::size_t kRow = 16;
  static constexpr int kRoom = sheet::kMostInPatch + kListSlack;

  /// For each corner of each case's triangles, its edge as NearRuns::place wants it. Last
  /// comes the number of corners.
  alignas(64) static constexpr auto kPlaces = [] {
    std::array<std::array<std::uint16_t, kRow>, kCaseCount> places{};
    for (int inside = 0; inside < kCaseCount; ++inside) {
      for (int corner = 0; corner < 3 * kMaxCellTriangles; ++corner) {
        const int edge = sheet::kHostTables.patterns[inside].corners[corner];
        places[inside][corner] = static_cast<std::uint16_t>(sheet::kHostTables.edges[edge][0].spot +
                                                            sheet::kSpots * edgeAxis(edge));
      }
      places[inside].back() = 3 * sheet::kHostTables.patterns[inside].triangles;
    }
    return places;
  }();

  alignas(64) Vec3f positions_[kRoom];
  alignas(64) Vec3f normals_[kRoom];
  std::uint16_t corners_[kMaxCellTriangles * sheet::kMostInPatch + kRow];
};

}  // namespace metamarch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
