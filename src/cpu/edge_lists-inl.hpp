// Lists a brick's crossed edges or active cells by id.
//
// They come as runs: a word for each layer and axis, with a byte for each row of samples. A loop
// over each word's bits would be mispredicted about once a word. So one SIMD comparison finds the
// rows that have any bit, and a table gives all of a row's positions at once.
#if defined(METAMARCH_CPU_EDGE_LISTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef METAMARCH_CPU_EDGE_LISTS_INL
#undef METAMARCH_CPU_EDGE_LISTS_INL
#else
#define METAMARCH_CPU_EDGE_LISTS_INL
#endif

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "core/brick.hpp"
#include "cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {

inline constexpr int kMaxBrickCells = kBrickCells * kBrickCells * kBrickCells;
inline constexpr int kMaxBrickVertices = 3 * kMaxBrickCells;
inline constexpr int kEdgeRuns = 3 * kBrickCells;

/// Room after a list for the rest of its last row, and to fill the widest vector.
inline constexpr int kListSlack = 16;

/// Bit 8 i + y is set if row y of word i has any bit, for eight words.
HWY_INLINE Bits rowsWithAny(const Bits* words) {
  using Bytes = Lanes<std::uint8_t>;
  const auto* rows = reinterpret_cast<const std::uint8_t*>(words);
  Bits empty = 0;
  METAMARCH_UNROLL
  for (int i = 0; i < 64; i += kLaneCount<std::uint8_t>) {
    empty |= (Bytes::load(rows + i) == std::uint8_t{0}).bits() << i;
  }
  return ~empty;
}

/// Calls visit(8 run + y, bits) for each row that has any. The runs are read eight at a time.
template <int Runs, class Visit>
HWY_INLINE void forEachRow(const Bits* runs, const Visit& visit) {
  METAMARCH_UNROLL
  for (std::size_t first = 0; first < Runs; first += 8) {
    const auto* rows = reinterpret_cast<const std::uint8_t*>(runs + first);
    const Bits wanted = ~Bits{0} >> 8 * (std::max<std::size_t>(first + 8, Runs) - Runs);
    for (Bits rest = rowsWithAny(runs + first) & wanted; rest != 0; rest &= rest - 1) {
      const std::size_t row = hwy::Num0BitsBelowLS1Bit_Nonzero64(rest);
      visit(8 * first + row, std::size_t{rows[row]});
    }
  }
}

/// A number for each sample of a row.
using RowNumbers = std::array<std::int32_t, kBrickSamples>;

/// A brick owns seven samples of a row, so the row's bits are one of this many patterns.
inline constexpr int kRowPatterns = 1 << kBrickCells;

HWY_INLINE void storeRow(const RowNumbers& numbers, std::int32_t plus, std::int32_t* to) {
  const hn::CappedTag<std::int32_t, kBrickSamples> tag;
  for (std::size_t x = 0; x < kBrickSamples; x += hn::Lanes(tag)) {
    hn::StoreU(hn::Add(hn::LoadU(tag, numbers.data() + x), hn::Set(tag, plus)), tag, to + x);
  }
}

/// For each pattern, the positions of its set bits.
alignas(64) inline constexpr auto kSetBits = [] {
  std::array<RowNumbers, kRowPatterns> positions{};
  for (unsigned bits = 0; bits < kRowPatterns; ++bits) {
    for (unsigned rest = bits, i = 0; rest != 0; rest &= rest - 1) {
      positions[bits][i++] = std::countr_zero(rest);
    }
  }
  return positions;
}();

/// For each row of the runs of edges, the id of the edge at x = 0.
inline constexpr auto kEdgeRowIds = [] {
  std::array<std::int32_t, 8 * kEdgeRuns> ids{};
  for (int row = 0; row < 8 * kEdgeRuns; ++row) {
    ids[row] = edgeId(8 * (row % 8), row / 8 / 3, row / 8 % 3);
  }
  return ids;
}();

/// A brick's findCrossings, for a vector of layers at a time. The eighth layer's words mean
/// nothing.
struct BrickRuns {
  alignas(64) Bits edges[3 * kBrickSamples];  ///< In the order of the vertices: word 3 z + axis.
  alignas(64) Bits cells[kBrickSamples];

  /// As if the grid had no end.
  HWY_INLINE explicit BrickRuns(const BrickBits& bits) {
    constexpr int kLayers = kLaneCount<Bits>;
    const Tag<Bits> tag;
    const auto owned = hn::Set(tag, rectangle(kBrickCells, kBrickCells));
    const auto next_lane = hn::IndicesFromVec(tag, hn::Iota(tag, 1) & hn::Set(tag, kLayers - 1));
    METAMARCH_UNROLL
    for (int z = 0; z < kBrickSamples; z += kLayers) {
      const auto lower = hn::LoadU(tag, bits.layers + z);
      const auto upper = z + kLayers < kBrickSamples ? hn::LoadU(tag, bits.layers + z + 1)
                                                     : hn::TableLookupLanes(lower, next_lane);
      const auto along_x = lower ^ hn::ShiftRight<1>(lower);
      const auto along_y = lower ^ hn::ShiftRight<8>(lower);
      const auto along_z = lower ^ upper;
      hn::StoreInterleaved3(along_x & owned, along_y & owned, along_z & owned, tag, edges + 3 * z);
      // Seven edges join all of a cell's corners: the four along z, two along x and one along y.
      const auto near = along_x | along_z | hn::ShiftRight<1>(along_z);
      hn::Store((near | hn::ShiftRight<8>(near) | along_y) & owned, tag, cells + z);
    }
  }

  HWY_INLINE BrickRuns(const Lattice& lattice, Int3 first, const BrickBits& bits)
      : BrickRuns(bits) {
    if (lattice.border != 0 || lattice.hasCube(first, kBrickSamples)) return;
    for (int z = 0; z < kBrickCells; ++z) {
      const LayerCrossings layer =
          findCrossings(lattice, first, z, bits.layers[z], bits.layers[z + 1]);
      std::copy_n(layer.edges, 3, edges + 3 * z);
      cells[z] = layer.cells;
    }
  }
};

/// Whether the first sample of each of these edges is inside.
HWY_INLINE Mask startInside(const BrickBits& bits, Integers ids) {
  const Tag<std::int32_t> tag;
  const auto* words = reinterpret_cast<const std::int32_t*>(bits.layers);
  const Integers index = hn::And(hn::ShiftRight<5>(ids), hn::Set(tag, 15));
  const Integers word =
      kLanes == 16 ? hn::TableLookupLanes(hn::LoadU(tag, words), hn::IndicesFromVec(tag, index))
                   : hn::GatherIndex(tag, words, index);
  const Tag<std::uint32_t> bit_tag;
  const auto bit = hn::BitCast(bit_tag, word) >> (hn::BitCast(bit_tag, ids) & hn::Set(bit_tag, 31));
  return {hn::RebindMask(Tag<float>{}, hn::TestBit(bit, hn::Set(bit_tag, 1)))};
}

/// Each of these returns how many it has listed.
HWY_INLINE int listEdges(const Bits* runs, std::int32_t* list) {
  std::int32_t* end = list;
  forEachRow<kEdgeRuns>(runs, [&](std::size_t row, Bits bits) HWY_ATTR {
    storeRow(kSetBits[bits], kEdgeRowIds[row], end);
    end += countBits(bits);
  });
  return static_cast<int>(end - list);
}

HWY_INLINE int listCells(const Bits* runs, std::int32_t* list) {
  std::int32_t* end = list;
  forEachRow<kBrickCells>(runs, [&](std::size_t row, Bits bits) HWY_ATTR {
    storeRow(kSetBits[bits], static_cast<std::int32_t>(8 * row), end);
    end += countBits(bits);
  });
  return static_cast<int>(end - list);
}

}  // namespace metamarch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
