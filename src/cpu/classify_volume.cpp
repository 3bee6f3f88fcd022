// Reads a volume once, a row of blocks at a time, into inside bits that stay in cache, and cuts the
// bricks that the surface crosses out of them.
//
// Here x, y and z are the axes in the order of memory, x fastest. Bricks and blocks are cubes, so
// they are the same in any order, and only the bricks that are kept are turned to the grid's axes.
#include <algorithm>

#include "core/sample_type.hpp"
#include "cpu/count.hpp"
#include "cpu/reorder.hpp"
#include "cpu/stages.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/classify_volume.cpp"
#include <hwy/foreach_target.h>

#include "cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {
namespace {

constexpr int kWordBits = 64;

/// The inside bits of a row of blocks: 29 planes of 29 rows. A row has a zero word before its
/// samples and one after them, so a brick in the border needs no special case. Words are ordered by
/// z, x and then y, so that one vector loads the rows of a brick's layer.
struct BitRows {
  static constexpr std::size_t kNextWord = kBlockSamples;

  Bits* words;
  std::size_t row_words;

  std::size_t planeWords() const { return row_words * kBlockSamples; }
  Bits* plane(int z) const { return words + z * planeWords(); }

  /// The word that holds sample x, which may be -1.
  Bits* word(Int3 at) const {
    return plane(at.z) + (at.x + kWordBits) / kWordBits * kNextWord + at.y;
  }
};

/// Asks for the word of samples that will be read a little later.
template <class Sample>
HWY_INLINE void prefetchAhead(const Sample* samples) {
  // On a Zen 4, nearer is too late while memory is busy. Further, or into L1, costs a tenth when it
  // is not.
  constexpr std::size_t kAhead = 1024;
  for (std::size_t line = 0; line < sizeof(Sample); ++line) {
    __builtin_prefetch(reinterpret_cast<const char*>(samples) + kAhead + 64 * line, 0, 2);
  }
}

template <class Sample>
HWY_INLINE Bits classifyWord(const Sample* samples, Sample low, Sample high) {
  Bits word = 0;
  METAMARCH_UNROLL
  for (int i = 0; i < kWordBits; i += kLaneCount<Sample>) {
    word |= isInside<Lanes<Sample>>(Lanes<Sample>::load(samples + i), low, high).bits() << i;
  }
  return word;
}

/// The bits of `size` samples, up to a word's worth, that vectors cannot load as they are.
template <class Sample>
HWY_INLINE Bits classifyGathered(const Sample* samples, std::ptrdiff_t stride, int size,
                                 ValueOf<Sample> low, ValueOf<Sample> high) {
  ValueOf<Sample> piece[kWordBits];
  if (stride == 1 && size == kWordBits) {
    prefetchAhead(samples);
    std::copy_n(samples, kWordBits, piece);
  } else {
    for (int i = 0; i < kWordBits; ++i) piece[i] = samples[std::min(i, size - 1) * stride];
  }
  return classifyWord(piece, low, high) & ~Bits{0} >> (kWordBits - size);
}

struct RowClassifier {
  const Level& level;
  const void* data;
  Int3 dims;
  Int3 strides;
  Int3 first;
  BitRows rows;

  /// The hardware prefetches only so far ahead in each stream of addresses, so several planes are
  /// read side by side. Planes may share their cache sets, and more than eight evict each other.
  template <class Sample>
  void operator()(Sample) const {
    constexpr int kStreams = 5;
    const RowClassifier own = *this;  // A copy, which stores to the rows cannot alias.
    const auto low = static_cast<ValueOf<Sample>>(level.low);
    const auto high = static_cast<ValueOf<Sample>>(level.high);
    const int end_z = std::min(first.z + kBlockSamples, dims.z);
    const int end_y = std::min(first.y + kBlockSamples, dims.y);
    for (int z = std::max(first.z, 0); z < end_z; z += kStreams) {
      for (int y = std::max(first.y, 0); y < end_y; ++y) {
        own.classifyRows<Sample>(y, z, std::min(kStreams, end_z - z), low, high);
      }
    }
  }

  /// Row y of some planes from z up.
  template <class Sample>
  HWY_INLINE void classifyRows(int y, int z, int planes, ValueOf<Sample> low,
                               ValueOf<Sample> high) const {
    const Sample* row = static_cast<const Sample*>(data) + sampleOffset(strides, {0, y, z});
    Bits* out = rows.word({0, y - first.y, z - first.z});
    for (int x = 0; x < dims.x; x += kWordBits, out += BitRows::kNextWord) {
      const int size = std::min(kWordBits, dims.x - x);
      if constexpr (std::is_same_v<Sample, ValueOf<Sample>>) {
        if (strides.x == 1 && dims.x >= kWordBits) {
          // The last word of a row starts early, and drops the bits that it repeats.
          const int repeated = kWordBits - size;
          for (int i = 0; i < planes; ++i) {
            const Sample* samples = row + sampleOffset(strides, {0, 0, i}) + x - repeated;
            prefetchAhead(samples);
            out[i * rows.planeWords()] = classifyWord(samples, low, high) >> repeated;
          }
          continue;
        }
      }
      for (int i = 0; i < planes; ++i) {
        out[i * rows.planeWords()] =
            classifyGathered(row + sampleOffset(strides, {x, 0, i}), strides.x, size, low, high);
      }
    }
  }
};

/// Sets word i of `any` and `all` to the OR and the AND of eight words that are `step` apart, and
/// start at word i * spacing.
HWY_INLINE void foldEight(const Bits* any_from, const Bits* all_from, std::size_t words,
                          std::size_t spacing, std::size_t step, Bits* HWY_RESTRICT any,
                          Bits* HWY_RESTRICT all) {
  for (std::size_t i = 0; i < words; ++i) {
    Bits some = 0;
    Bits every = ~Bits{0};
    METAMARCH_UNROLL
    for (int n = 0; n < kBrickSamples; ++n) {
      some |= any_from[i * spacing + n * step];
      every &= all_from[i * spacing + n * step];
    }
    any[i] = some;
    all[i] = every;
  }
}

/// At least 57 bits from sample x, of a row whose words are consecutive.
HWY_INLINE Bits bitsFrom(const Bits* row, int x) {
  Bits bits = 0;
  std::memcpy(&bits, reinterpret_cast<const char*>(row) + (x + kWordBits) / 8, sizeof bits);
  return bits >> (x & 7);
}

/// From the bits of a block's row of samples to a bit for each of its four bricks that has any.
HWY_INLINE Bits bricksWithAny(Bits samples) {
  samples |= samples >> 1;
  samples |= samples >> 2;
  samples |= samples >> 4;
  // The product brings bits 0, 7, 14 and 21 side by side, from bit 18 up.
  return (samples & 0x204081) * 0x41041 >> 18 & 0xF;
}

/// Marks, in each block of the row, the bricks that have both inside and outside bits.
void markMixedBricks(const Lattice& lattice, const BitRows& rows, Bits* scratch, Bits* marks) {
  Bits* plane_any = scratch;
  Bits* plane_all = plane_any + rows.planeWords();
  Bits* any = plane_all + rows.planeWords();
  Bits* all = any + rows.row_words;
  for (int z = 0; z < kBlockBricks; ++z) {
    const Bits* planes = rows.plane(z * kBrickCells);
    foldEight(planes, planes, rows.planeWords(), 1, rows.planeWords(), plane_any, plane_all);
    for (int y = 0; y < kBlockBricks; ++y) {
      foldEight(plane_any + y * kBrickCells, plane_all + y * kBrickCells, rows.row_words,
                BitRows::kNextWord, 1, any, all);
      for (int x = 0; x < lattice.blocks.x; ++x) {
        const int first = lattice.firstSample({x * kBlockBricks, 0, 0}).x;
        const Bits mixed =
            bricksWithAny(bitsFrom(any, first)) & bricksWithAny(~bitsFrom(all, first));
        marks[x] |= mixed << indexInBlock({0, y, z});
      }
    }
  }
}

HWY_INLINE BrickBits cutBrick(const BitRows& rows, Int3 from) {
  const Tag<Bits> tag;
  const hn::Rebind<std::uint8_t, Tag<Bits>> byte_tag;
  const int shift = from.x & (kWordBits - 1);
  BrickBits bits;
  auto* bytes = reinterpret_cast<std::uint8_t*>(bits.layers);
  for (int z = 0; z < kBrickSamples; ++z) {
    const Bits* words = rows.word(from + Int3{0, 0, z});
    for (int y = 0; y < kBrickSamples; y += kLaneCount<Bits>) {
      // In two steps, since a shift by a whole word is not defined.
      const auto next = hn::ShiftLeft<1>(hn::LoadU(tag, words + BitRows::kNextWord + y));
      const auto row = hn::ShiftRightSame(hn::LoadU(tag, words + y), shift) |
                       hn::ShiftLeftSame(next, kWordBits - 1 - shift);
      hn::StoreU(hn::TruncateTo(byte_tag, row), byte_tag, bytes + 8 * z + y);
    }
  }
  return bits;
}

/// From a mask of a block's bricks in this order of the axes to one in the grid's.
HWY_INLINE Bits bricksInGrid(const AxisOrder& order, Bits bricks) {
  if (order.isPlain()) return bricks;
  Bits turned = 0;
  for (; bricks != 0; bricks &= bricks - 1) {
    turned |= Bits{1} << indexInBlock(order.toGrid(brickAt({}, lowestBit(bricks))));
  }
  return turned;
}

}  // namespace

void classifyVolumeRow(const Setting& setting, const VolumeSource& volume, int y, int z,
                       ThreadStorage& storage, Block* blocks) {
  const Lattice& lattice = setting.lattice;
  const AxisOrder order = AxisOrder::of(volume.strides);
  const Lattice stored{order.toMemory(lattice.dims), order.toMemory(lattice.blocks),
                       lattice.border};
  BitRows rows{nullptr, (stored.blocks.x * std::size_t{kBlockCells}) / kWordBits + 3};
  const std::size_t words = (kBlockSamples + 2) * rows.planeWords() + 2 * rows.row_words;
  storage.words.assign(words + stored.blocks.x, 0);
  rows.words = storage.words.data();
  Bits* mixed_bricks = rows.words + words;

  const Int3 row_start = stored.firstSample(brickAt({0, y, z}, 0));
  visitSampleType(volume.type, RowClassifier{setting.level, volume.data, stored.dims,
                                             order.toMemory(volume.strides), row_start, rows});
  markMixedBricks(stored, rows, rows.plane(kBlockSamples), mixed_bricks);

  for (int x = 0; x < stored.blocks.x; ++x) {
    const Int3 block_at = order.toGrid({x, y, z});
    Block block = storage.emptyBlock();
    for (Bits mixed = bricksInGrid(order, mixed_bricks[x]); mixed != 0; mixed &= mixed - 1) {
      const Int3 at = brickAt(block_at, lowestBit(mixed));
      const Int3 from = stored.firstSample(order.toMemory(at)) - Int3{0, row_start.y, row_start.z};
      addBrick(lattice, at, toGrid(order, cutBrick(rows, from)), {}, block, storage);
    }
    blocks[lattice.blockIndex(block_at)] = block;
  }
}

}  // namespace metamarch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace metamarch::cpu {

HWY_EXPORT(classifyVolumeRow);

void classifyVolumeRow(const Setting& setting, const VolumeSource& volume, int y, int z,
                       ThreadStorage& storage, Block* blocks) {
  HWY_DYNAMIC_DISPATCH(classifyVolumeRow)(setting, volume, y, z, storage, blocks);
}

}  // namespace metamarch::cpu
#endif
