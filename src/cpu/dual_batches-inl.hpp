// The dual method's stages, a vector of plain cells or quads at a time. Each gathers a batch's
// inputs one by one, works on them in vectors, and hands the rare cases to the stage itself.
#if defined(METAMARCH_CPU_DUAL_BATCHES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef METAMARCH_CPU_DUAL_BATCHES_INL
#undef METAMARCH_CPU_DUAL_BATCHES_INL
#else
#define METAMARCH_CPU_DUAL_BATCHES_INL
#endif

#include <algorithm>

#include "cpu/brick_bytes-inl.hpp"
#include "cpu/near_runs.hpp"
#include "cpu/records-inl.hpp"
#include "sheet/dual_write.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {

#include "sheet/dual-inl.hpp"

inline constexpr int kDualBatch = 64;

// Where the fields are in a DualCell's last word.
inline constexpr int kInsideShift = 16;
inline constexpr int kKindShift = 30;

/// sheet::PlaceDual for a patch.
class CellPlacer {
 public:
  HWY_INLINE void operator()(const sheet::PlaceDual& stage, std::size_t index,
                             const std::int32_t* ids) {
    const sheet::Patch& patch = stage.sheet.patches[index];
    const NearRuns<true> near(stage.sheet, patch);
    const sheet::Tally firsts = stage.sheet.firsts[index];
    prefetchAhead(stage.cells + firsts.second, patch.cell_count);
    prefetchAhead(stage.shadings + firsts.second, patch.cell_count);
    // Past the patch above, which is 16 on in a full block.
    prefetchAhead(stage.sheet.crossings + firsts.first, patch.edge_count, 20480);
    prefetchAhead(&patch, 1, 24 * sizeof patch);
    const CellCases cases(patch.bits);
    int vertices = 0;
    for (int done = 0; done < patch.cell_count; done += kDualBatch, ids += kDualBatch) {
      const int size = std::min(patch.cell_count - done, kDualBatch);
      const Bits rare = stage.sheet.colors != nullptr
                            ? gather<true>(stage.sheet, cases, near, ids, size)
                            : gather<false>(stage.sheet, cases, near, ids, size);
      for (int i = 0; i < size; i += kLanes) solve(stage.sheet, patch, ids, i, vertices);
      for (int i = 0; rare != 0 && i < size; ++i) {
        const int count = hasBit(rare, i) ? stage.place(patch, ids[i], cells_[i], shadings_[i]) : 1;
        cells_[i].first_vertex = vertices;
        vertices += count;
      }
      if (rare == 0) vertices += size;
      const std::size_t first = firsts.second + done;
      copyRecords(cells_, size, stage.cells + first);
      copyRecords(shadings_, size, stage.shadings + first);
    }
    stage.outputs[index] = {static_cast<std::uint64_t>(vertices), 0};
  }

 private:
  static constexpr int kSlots = sheet::PlainLoop::kMostEdges;

  /// Returns the cells that are not plain.
  template <bool Colored>
  HWY_NOINLINE Bits gather(const sheet::SheetView& view, const CellCases& cases,
                           const NearRuns<true>& near, const std::int32_t* ids, std::size_t size) {
    const Hermite* crossings = view.crossings;
    const Color* colors = view.colors;
    Bits rare = 0;
    for (std::size_t i = 0; i < size; ++i) {
      const sheet::PlainLoop& loop = sheet::tables().plain_loops[cases[ids[i]]];
      const RunAndBit* places = NearRuns<true>::place(kSpotOfCell[ids[i]]);
      const auto take = [&](int slot) {
        const sheet::Index crossing = near.index(places[loop.places[slot]]);
        crossings_[slot][i] = crossings[crossing];
        if constexpr (Colored) colors_[slot][i] = colors[crossing];
      };
      codes_[i] = loop.codes;
      summaries_[i] = loop.inside << kInsideShift | loop.count;
      METAMARCH_UNROLL
      for (int slot = 0; slot < 4; ++slot) take(slot);
      if (static_cast<unsigned>(loop.count - 1) < 4) continue;
      take(4);
      take(5);
      rare |= Bits{loop.count == 0} << i;
    }
    return rare;
  }

  /// One coordinate of a crossing, given the bit of the code that has its inside corner's.
  template <int Bit>
  static HWY_INLINE Real along(Integers codes, Mask on_axis, Real depth) {
    return absOf(bitField<Bit>(codes, 1) - select(on_axis, depth, 0.0F));
  }

  template <int Slot>
  HWY_INLINE void addSlots(int i, Real count, bool colored, TangentPlanes& planes,
                           Triple& color) const {
    const Mask used = count > static_cast<float>(Slot);
    const auto if_used = [used](Triple value) HWY_ATTR {
      return Slot < 3 ? value : select(used, value, {0.0F, 0.0F, 0.0F});
    };
    const Integers codes = loadIntegers(codes_ + i);
    const Records crossing = Records::load(&crossings_[Slot][i]);
    const Real axis = bitField<5 * Slot + 3>(codes, 2);
    planes.add(if_used({along<5 * Slot>(codes, axis == 0.0F, crossing.last),
                        along<5 * Slot + 1>(codes, axis == 1.0F, crossing.last),
                        along<5 * Slot + 2>(codes, axis == 2.0F, crossing.last)}),
               if_used(crossing.xyz));
    if (colored) {
      const Integers own = loadIntegers(&colors_[Slot][i]);
      color =
          plus(color, if_used({bitField<0>(own, 8), bitField<8>(own, 8), bitField<16>(own, 8)}));
    }
    if constexpr (Slot + 1 < kSlots) addSlots<Slot + 1>(i, count, colored, planes, color);
  }

  HWY_INLINE void solve(const sheet::SheetView& view, const sheet::Patch& patch,
                        const std::int32_t* ids, int i, int first_vertex) {
    const Integers summary = loadIntegers(summaries_ + i);
    const Real count = maxOf(bitField<0>(summary, 3), 3.0F);
    TangentPlanes planes;
    Triple color{0.0F, 0.0F, 0.0F};
    addSlots<0>(i, count, view.colors != nullptr, planes, color);
    Records::of(planes.vertex(view, samplesOf(patch.first, ids + i), count),
                hn::Or(hn::AndNot(integers(7), summary), countingFrom(first_vertex + i)))
        .store(cells_ + i);

    const Tag<std::int32_t> tag;
    const Triple mean = mulAdd(color, reciprocal(count), {0.5F, 0.5F, 0.5F});
    const Integers packed = hn::Or(
        hn::Or(hn::ConvertTo(tag, mean.x.raw), hn::ShiftLeft<8>(hn::ConvertTo(tag, mean.y.raw))),
        hn::Or(hn::ShiftLeft<16>(hn::ConvertTo(tag, mean.z.raw)), integers(~0xFFFFFF)));
    const Mask cancelled = dot(planes.normals, planes.normals) <= sheet::kLeastNormal;
    Records::of(select(cancelled, Records::load(&crossings_[0][i]).xyz, planes.normals), packed)
        .store(shadings_ + i);
  }

  alignas(64) Hermite crossings_[kSlots][kDualBatch] = {};
  alignas(64) Color colors_[kSlots][kDualBatch];
  std::uint32_t codes_[kDualBatch] = {};
  std::int32_t summaries_[kDualBatch] = {};  ///< The case, and the number of its edges.
  alignas(64) sheet::DualCell cells_[kDualBatch] = {};
  alignas(64) sheet::Shading shadings_[kDualBatch] = {};
};

/// sheet::JoinDual for a patch.
class QuadJoiner {
 public:
  HWY_INLINE void operator()(const sheet::JoinDual& stage, std::size_t index,
                             const std::int32_t* ids) {
    const sheet::Patch& patch = stage.sheet.patches[index];
    const NearRuns<false> near(stage.sheet, patch);
    const sheet::Tally firsts = stage.sheet.firsts[index];
    prefetchAhead(stage.cells + firsts.second, patch.cell_count);
    prefetchAhead(stage.edges + firsts.first, patch.edge_count);
    prefetchAhead(stage.sheet.crossings + firsts.first, patch.edge_count);
    prefetchAhead(&patch, 1);
    const Lattice& lattice = stage.sheet.setting.lattice;
    const bool has_all_cells =
        !stage.sheet.finishing.skips_unknown &&
        (lattice.border != 0 || lattice.hasCube(patch.first - Int3{1, 1, 1}, kBrickSamples + 1));
    auto counts = static_cast<int>(stage.outputs[index].first);
    for (int done = 0; done < patch.edge_count; done += kDualBatch, ids += kDualBatch) {
      const int size = std::min(patch.edge_count - done, kDualBatch);
      const auto first = static_cast<sheet::Index>(firsts.first + done);
      const Bits present = has_all_cells ? gather<true>(stage.cells, near, ids, size)
                                         : gather<false>(stage.cells, near, ids, size);
      Bits plain = 0;
      for (int i = 0; i < size; i += kLanes) plain |= split(stage.sheet, ids, first, i) << i;
      plain &= present;
      counts += countBits(plain) << 16;
      for (Bits rare = ~plain & ~Bits{0} >> (64 - size); rare != 0; rare &= rare - 1) {
        const int i = lowestBit(rare);
        const sheet::JoinDual::Joined joined = stage.joinWithCare(patch, ids[i], first + i);
        edges_[i] = joined.numberedFrom(counts);
        counts += joined.counts;
      }
      copyRecords(edges_, size, stage.edges + first);
    }
    stage.outputs[index] = sheet::JoinDual::tallyOf(counts);
  }

 private:
  /// By an edge's id, the cell in each quadrant round it.
  static constexpr auto kCellsAround = [] {
    std::array<std::array<RunAndBit, 4>, edgeId(0, 0, 3)> places{};
    for (int id = 0; id < edgeId(0, 0, 3); ++id) {
      for (int quadrant = 0; quadrant < 4; ++quadrant) {
        const int edge = 4 * (id >> 9) + sheet::quadrantOf(quadrant);
        places[id][quadrant] =
            *NearRuns<false>::place(sheet::spotOf(id) - sheet::kHostTables.edges[edge][0].spot);
      }
    }
    return places;
  }();

  /// Returns the edges that have all four of their cells.
  template <bool AllHave>
  HWY_NOINLINE Bits gather(const sheet::DualCell* cells, const NearRuns<false>& near,
                           const std::int32_t* ids, std::size_t size) {
    Bits present = 0;
    for (std::size_t i = 0; i < size; ++i) {
      const auto& places = kCellsAround[ids[i]];
      Bits all = 1;
      METAMARCH_UNROLL
      for (int quadrant = 0; quadrant < 4; ++quadrant) {
        const RunAndBit at = places[quadrant];
        cells_[quadrant][i] = cells[near.index(at)];
        all &= near.presence(at);
      }
      present |= all << i;
    }
    return AllHave ? ~Bits{0} >> (64 - size) : present;
  }

  /// From x, y and z to an edge's u, v and own axis.
  static HWY_INLINE Triple turned(Real axis, Triple a) {
    return select(axis == 0.0F, {a.y, a.z, a.x}, select(axis == 1.0F, {a.z, a.x, a.y}, a));
  }

  /// Writes a vector of quads, and returns those that are plain.
  HWY_INLINE Bits split(const sheet::SheetView& view, const std::int32_t* ids, sheet::Index first,
                        int i) {
    const Real axis = bitField<9>(loadIntegers(ids + i), 2);
    // A cell before an edge on the patch's near face is on another side of it.
    const Triple sample = samplesOf({}, ids + i);
    const Triple steps =
        turned(axis, {select(sample.x == 0.0F, 1.0F, 0.0F), select(sample.y == 0.0F, 3.0F, 0.0F),
                      select(sample.z == 0.0F, 9.0F, 0.0F)});
    constexpr float kOwn = sheet::kOwnSide;
    const Real sides[] = {kOwn, kOwn - steps.x, kOwn - steps.x - steps.y, kOwn - steps.y};
    QuadCorners quad;
    Integers corners[4];
    Integers words = integers(0);
    Mask forward{};
    METAMARCH_UNROLL
    for (int quadrant = 0; quadrant < 4; ++quadrant) {
      const Records cell = Records::load(&cells_[quadrant][i]);
      quad.set(quadrant, turned(axis, cell.xyz));
      const Integers side = hn::ConvertTo(Tag<std::int32_t>{}, sides[quadrant].raw);
      corners[quadrant] = hn::Or(hn::ShiftLeft<sheet::DualEdge::kSideShift>(side),
                                 hn::And(cell.word(), integers(0xFFFF)));
      words = hn::Or(words, cell.word());
      if (quadrant == 0) forward = bitField<kInsideShift>(cell.word(), 1) > 0.0F;
    }
    const Records own = Records::load(view.crossings + first + i);
    const Split chosen =
        quad.split(view.finishing, select(forward, own.last, 1.0F - own.last),
                   turned(axis, own.xyz).z, turned(axis, spread(view.finishing.cell)));

    // As JoinDual::plainQuad.
    const Mask reversed = view.setting.placement.mirrored ? forward : !forward;
    const Integers second = select(chosen.odd, corners[2], corners[1]);
    const Integers fourth = select(chosen.odd, corners[0], corners[3]);
    hn::StoreInterleaved2(hn::Or(select(chosen.odd, corners[1], corners[0]),
                                 hn::ShiftLeft<16>(select(reversed, fourth, second))),
                          hn::Or(select(chosen.odd, corners[3], corners[2]),
                                 hn::ShiftLeft<16>(select(reversed, second, fourth))),
                          Tag<std::int32_t>{}, reinterpret_cast<std::int32_t*>(edges_ + i));
    return (chosen.possible && bitField<kKindShift>(words, 2) == 0.0F).bits();
  }

  alignas(64) sheet::DualCell cells_[4][kDualBatch] = {};
  alignas(64) sheet::DualEdge edges_[kDualBatch] = {};
};

/// sheet::WriteDual for a patch.
class PatchWriter {
 public:
  HWY_INLINE void operator()(const sheet::WriteDual& stage, std::size_t index,
                             const std::int32_t* ids) {
    const sheet::Patch& patch = stage.sheet.patches[index];
    writeQuads(stage, index);
    const VertexArrays& out = stage.out.vertices;
    const sheet::Index first_vertex = stage.out.firstVertex(index);
    for (int done = 0; done < patch.cell_count; done += kDualBatch, ids += kDualBatch) {
      const int size = std::min(patch.cell_count - done, kDualBatch);
      const std::size_t first = stage.sheet.firsts[index].second + done;
      Bits plain = 0;
      for (int i = 0; i < size; i += kLanes)
        plain |= transformCells(stage, patch, ids, first, i) << i;
      if (out.attribute != nullptr || out.edges != nullptr || ~plain << (64 - size) != 0) {
        for (int i = 0; i < size; ++i) stage.writeCell(patch, ids[i], first + i, first_vertex);
        continue;
      }
      const std::size_t vertex = first_vertex + stage.cells[first].first_vertex;
      copyRecords(positions_, size, out.positions + vertex);
      if (out.normals != nullptr) copyRecords(normals_, size, out.normals + vertex);
      if (out.colors == nullptr) continue;
      if (stage.sheet.parts == nullptr) {
        copyRecords(colors_, size, out.colors + vertex);
      } else {
        std::fill_n(out.colors + vertex, size, stage.sheet.parts[patch.part].color);
      }
    }
  }

 private:
  static HWY_INLINE void writeQuads(const sheet::WriteDual& stage, std::size_t index) {
    const sheet::Patch& patch = stage.sheet.patches[index];
    sheet::Index firsts[sheet::kOwnSide + 1];
    for (int side = 0; side <= sheet::kOwnSide; ++side)
      firsts[side] = stage.out.firstVertex(patch.around[side]);
    const sheet::DualEdge* edges = stage.edges + stage.sheet.firsts[index].first;
    Triangle* to = stage.out.firstTriangle(index);
    for (int i = 0, count = patch.edge_count; i < count; ++i) {
      const sheet::DualEdge& edge = edges[i];
      if (edge.isFan()) {
        stage.writeFan(index, i, to);
        to += 2 * edge.quads();
        continue;
      }
      const auto corner = [&](int n) { return firsts[edge.side(n)] + edge.vertex(n); };
      sheet::WriteDual::putQuad(to, corner(0), corner(1), corner(2), corner(3));
      to += 2;
    }
  }

  /// Returns the cells that are plain.
  HWY_INLINE Bits transformCells(const sheet::WriteDual& stage, const sheet::Patch& patch,
                                 const std::int32_t* ids, std::size_t first, int i) {
    const Setting& setting = stage.sheet.setting;
    const Records cell = Records::load(stage.cells + first + i);
    const Records shading = Records::load(stage.shadings + first + i);
    storeVectors(positionInCell(setting.placement,
                                samplesOf(setting.lattice.inField(patch.first), ids + i), cell.xyz),
                 positions_ + i);
    storeVectors(normalFromCells(setting.placement, shading.xyz), normals_ + i);
    hn::StoreU(shading.word(), Tag<std::int32_t>{}, reinterpret_cast<std::int32_t*>(colors_ + i));
    return (bitField<kKindShift>(cell.word(), 2) == 0.0F).bits();
  }

  alignas(64) Vec3f positions_[kDualBatch] = {};
  alignas(64) Vec3f normals_[kDualBatch] = {};
  alignas(64) Color colors_[kDualBatch];
};

}  // namespace metamarch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
