// The dual method's two heavy stages, a vector of plain cells or quads at a time. Each gathers a
// batch's inputs one by one, works on them in vectors, and hands the rare cases to the stage itself.
#if defined(METAMARCH_CPU_DUAL_BATCHES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef METAMARCH_CPU_DUAL_BATCHES_INL
#undef METAMARCH_CPU_DUAL_BATCHES_INL
#else
#define METAMARCH_CPU_DUAL_BATCHES_INL
#endif

#include <algorithm>

#include "cpu/lanes-inl.hpp"
#include "sheet/dual_quads.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {

#include "sheet/dual-inl.hpp"

inline constexpr int kDualBatch = 64;

/// Four floats of each of a vector of records.
struct Records {
  Triple xyz;
  Real last;

  template <class Record>
  static HWY_INLINE Records load(const Record* from) {
    static_assert(sizeof(Record) == 4 * sizeof(float));
    Records r;
    hn::LoadInterleaved4(Tag<float>{}, reinterpret_cast<const float*>(from), r.xyz.x.raw,
                         r.xyz.y.raw, r.xyz.z.raw, r.last.raw);
    return r;
  }

  template <class Record>
  HWY_INLINE void store(Record* to) const {
    hn::StoreInterleaved4(xyz.x.raw, xyz.y.raw, xyz.z.raw, last.raw, Tag<float>{},
                          reinterpret_cast<float*>(to));
  }
};

HWY_INLINE Integers loadIntegers(const void* from) {
  return hn::LoadU(Tag<std::int32_t>{}, static_cast<const std::int32_t*>(from));
}

/// Places the vertices of up to kDualBatch cells of a patch.
class CellBatch {
 public:
  /// `vertices` counts the patch's.
  HWY_INLINE void place(const sheet::PlaceDual& stage, const sheet::Patch& patch,
                        const std::int32_t* ids, int size, std::size_t first_cell, int& vertices) {
    const bool colored = stage.sheet.colors != nullptr;
    Bits rare = 0;
    for (int i = 0; i < size; ++i) {
      const int inside = patch.caseAt(ids[i]);
      const sheet::PlainLoop& loop = sheet::tables().plain_loops[inside];
      rare |= Bits{loop.count == 0} << i;
      insides_[i] = static_cast<std::uint8_t>(inside);
      codes_[i] = loop.codes;
      counts_[i] = loop.count;
      gather<0, 4>(stage.sheet, patch, ids[i], loop, i, colored);
      if (loop.count > 4) gather<4, kSlots>(stage.sheet, patch, ids[i], loop, i, colored);
    }
    for (int i = 0; i < size; i += kLanes) solve(stage.sheet, patch, ids, i, colored);

    for (int i = 0; i < size; ++i) {
      sheet::DualCell cell{{places_[i].x, places_[i].y, places_[i].z}, 0, insides_[i], 0, sheet::kPlain};
      const int count = hasBit(rare, i) ? stage.place(patch, ids[i], cell, shadings_[i]) : 1;
      cell.first_vertex = vertices;
      vertices += count;
      stage.cells[first_cell + i] = cell;
      stage.shadings[first_cell + i] = shadings_[i];
    }
  }

 private:
  static constexpr int kSlots = sheet::PlainLoop::kMostEdges;

  /// A slot past the loop's end repeats its first edge, and is given no weight.
  template <int From, int To>
  HWY_INLINE void gather(const sheet::SheetView& view, const sheet::Patch& patch, int id,
                         const sheet::PlainLoop& loop, int i, bool colored) {
    METAMARCH_UNROLL
    for (int slot = From; slot < To; ++slot) {
      const sheet::Index index =
          sheet::Neighborhood{view, patch}
              .edge(sheet::spotOf(id) + loop.spots[slot], loop.axes[slot])
              .index;
      crossings_[slot][i] = view.crossings[index];
      if (colored) colors_[slot][i] = view.colors[index];
    }
  }

  template <int Slot>
  HWY_INLINE void addSlot(int i, bool colored, TangentPlanes& planes, Triple& color) const {
    const Mask used = Real::load(counts_ + i) > static_cast<float>(Slot);
    const Integers codes = loadIntegers(codes_ + i);
    const Records crossing = Records::load(&crossings_[Slot][i]);
    const Real axis = bitField<5 * Slot + 3>(codes, 2);
    const Triple point{along<5 * Slot>(codes, axis == 0.0F, crossing.last),
                       along<5 * Slot + 1>(codes, axis == 1.0F, crossing.last),
                       along<5 * Slot + 2>(codes, axis == 2.0F, crossing.last)};
    const Triple zero{0.0F, 0.0F, 0.0F};
    planes.add(select(used, point, zero), select(used, crossing.xyz, zero));
    if (colored) {
      const Integers own = loadIntegers(&colors_[Slot][i]);
      color = plus(color, select(used, {bitField<0>(own, 8), bitField<8>(own, 8), bitField<16>(own, 8)}, zero));
    }
    if constexpr (Slot + 1 < kSlots) addSlot<Slot + 1>(i, colored, planes, color);
  }

  /// One coordinate of a crossing, given the bit of the code that has its inside corner's.
  template <int Bit>
  static HWY_INLINE Real along(Integers codes, Mask on_axis, Real depth) {
    return absOf(bitField<Bit>(codes, 1) - select(on_axis, depth, 0.0F));
  }

  HWY_INLINE void solve(const sheet::SheetView& view, const sheet::Patch& patch,
                        const std::int32_t* ids, int i, bool colored) {
    TangentPlanes planes;
    Triple color{0.0F, 0.0F, 0.0F};
    addSlot<0>(i, colored, planes, color);
    const Real count = maxOf(Real::load(counts_ + i), 1.0F);
    const Integers id = loadIntegers(ids + i);
    const Triple sample =
        plus(sampleAt(patch.first), {bitField<0>(id, 3), bitField<3>(id, 3), bitField<6>(id, 3)});
    Records{planes.vertex(view, sample, count), 0.0F}.store(places_ + i);

    const Tag<std::int32_t> tag;
    const Triple mean = mulAdd(color, reciprocal(count), {0.5F, 0.5F, 0.5F});
    const Integers packed =
        hn::Or(hn::Or(hn::ConvertTo(tag, mean.x.raw), hn::ShiftLeft<8>(hn::ConvertTo(tag, mean.y.raw))),
               hn::Or(hn::ShiftLeft<16>(hn::ConvertTo(tag, mean.z.raw)), hn::Set(tag, ~0xFFFFFF)));
    const Mask cancelled = dot(planes.normals, planes.normals) <= sheet::kLeastNormal;
    Records{select(cancelled, Records::load(&crossings_[0][i]).xyz, planes.normals),
            hn::BitCast(Tag<float>{}, packed)}
        .store(shadings_ + i);
  }

  struct alignas(16) Place {
    float x, y, z, unused;
  };

  Hermite crossings_[kSlots][kDualBatch] = {};
  Color colors_[kSlots][kDualBatch];
  std::uint32_t codes_[kDualBatch] = {};
  float counts_[kDualBatch] = {};
  std::uint8_t insides_[kDualBatch] = {};
  Place places_[kDualBatch] = {};
  sheet::Shading shadings_[kDualBatch] = {};
};

/// Decides the quads of up to kDualBatch edges of a patch.
class QuadBatch {
 public:
  /// `counts` is the patch's, as in JoinDual::Joined.
  HWY_INLINE void join(const sheet::JoinDual& stage, const sheet::Patch& patch,
                       const std::int32_t* ids, int size, sheet::Index first_edge, int& counts) {
    Bits plain = 0;
    Bits forward = 0;
    for (int i = 0; i < size; ++i) {
      const sheet::EdgeView edge{{stage.sheet, patch}, stage.cells, ids[i]};
      bool all_plain = true;
      std::uint64_t words = 0;
      METAMARCH_UNROLL
      for (int quadrant = 0; quadrant < 4; ++quadrant) {
        const sheet::Found found = edge.find(quadrant);
        const sheet::DualCell& cell = stage.cells[found.index];
        cells_[quadrant][i] = cell;
        all_plain &= found.present & (cell.kind == sheet::kPlain);
        words |= sheet::JoinDual::cornerWord(quadrant, found, cell.first_vertex);
      }
      words_[i] = words;
      plain |= Bits{all_plain} << i;
      forward |= Bits{edge.forward()} << i;
      crossings_[i] = stage.sheet.crossings[first_edge + i];
      if (!edge.forward()) crossings_[i].depth = 1 - crossings_[i].depth;
    }

    Bits odd = 0;
    Bits possible = 0;
    for (int i = 0; i < size; i += kLanes) {
      const Split split = splitOf(stage.sheet.finishing, ids, i);
      odd |= split.odd.bits() << i;
      possible |= split.possible.bits() << i;
    }

    for (int i = 0; i < size; ++i) {
      sheet::JoinDual::Joined joined =
          hasBit(plain & possible, i) ? stage.plainQuad(words_[i], hasBit(odd, i), hasBit(forward, i))
                                      : stage.joinWithCare(patch, ids[i], first_edge + i);
      stage.edges[first_edge + i] = joined.numberedFrom(counts);
      counts += joined.counts;
    }
  }

 private:
  HWY_INLINE Split splitOf(const Finishing& finishing, const std::int32_t* ids, int i) const {
    const Real axis = bitField<9>(loadIntegers(ids + i), 2);
    const Mask is_x = axis == 0.0F;
    const Mask is_y = axis == 1.0F;
    QuadCorners quad;
    METAMARCH_UNROLL
    for (int quadrant = 0; quadrant < 4; ++quadrant) {
      quad.set(quadrant, turned(is_x, is_y, Records::load(&cells_[quadrant][i]).xyz));
    }
    const Records own = Records::load(crossings_ + i);
    return quad.split(finishing, own.last, turned(is_x, is_y, own.xyz).z,
                      turned(is_x, is_y, spread(finishing.cell)));
  }

  /// From x, y and z to an edge's u, v and own axis.
  static HWY_INLINE Triple turned(Mask is_x, Mask is_y, Triple a) {
    return select(is_x, {a.y, a.z, a.x}, select(is_y, {a.z, a.x, a.y}, a));
  }

  sheet::DualCell cells_[4][kDualBatch] = {};
  Hermite crossings_[kDualBatch] = {};
  std::uint64_t words_[kDualBatch] = {};
};

}  // namespace metamarch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
