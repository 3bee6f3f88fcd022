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
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {
namespace {

constexpr int kWordBits = 64;

/// The inside bits of a row of blocks: 29 planes of 29 rows. A row has a zero word before its
/// samples and one after them, so a brick in the border needs no special case.
struct BitRows {
  Bits* words;
  std::size_t row_words;

  std::size_t planeWords() const { return row_words * kBlockSamples; }
  Bits* row(int y, int z) const { return words + z * planeWords() + y * row_words; }

  /// At least 57 bits of a row, from sample x, which may be -1.
  static HWY_INLINE Bits from(const Bits* row, int x) {
    Bits bits = 0;
    std::memcpy(&bits, reinterpret_cast<const char*>(row) + (x + kWordBits) / 8, sizeof bits);
    return bits >> (x & 7);
  }
};

/// Asks for the word of samples that will be read a little later.
template <class Sample>
HWY_INLINE void prefetchAhead(const Sample* samples) {
  // The fastest of 0 to 8 KiB on a Zen 5, where it saves an eighth of this stage.
  constexpr std::size_t kAhead = 4096;
  for (std::size_t line = 0; line < sizeof(Sample); ++line) {
    hwy::Prefetch(reinterpret_cast<const char*>(samples) + kAhead + 64 * line);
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

template <class Sample>
HWY_INLINE void classifyRow(const Sample* samples, int count, Sample low, Sample high, Bits* out) {
  const int whole = count / kWordBits;
  const int rest = count % kWordBits;
  for (int i = 0; i < whole; ++i) {
    prefetchAhead(samples + i * kWordBits);
    out[i] = classifyWord(samples + i * kWordBits, low, high);
  }
  if (rest == 0) return;
  prefetchAhead(samples + whole * kWordBits);
  if (whole > 0) {
    out[whole] = classifyWord(samples + count - kWordBits, low, high) >> (kWordBits - rest);
    return;
  }
  for (int x = 0; x < rest; ++x) out[0] |= Bits{isInside(samples[x], low, high)} << x;
}

/// For a row that vectors cannot load as it is: it passes through a buffer, a piece at a time.
template <class Sample>
HWY_INLINE void classifyGathered(const Sample* samples, std::ptrdiff_t stride, int count,
                                 ValueOf<Sample> low, ValueOf<Sample> high, Bits* out) {
  for (int first = 0; first < count; first += kWordBits) {
    ValueOf<Sample> piece[kWordBits];
    const int size = std::min(kWordBits, count - first);
    if (stride == 1 && size == kWordBits) {
      prefetchAhead(samples + first);
      std::copy_n(samples + first, kWordBits, piece);
    } else {
      for (int i = 0; i < kWordBits; ++i)
        piece[i] = samples[(first + std::min(i, size - 1)) * stride];
    }
    *out++ = classifyWord(piece, low, high) & ~Bits{0} >> (kWordBits - size);
  }
}

struct RowClassifier {
  const Level& level;
  const void* data;
  Int3 dims;
  Int3 strides;
  Int3 first;
  BitRows rows;

  template <class Sample>
  void operator()(Sample) const {
    const auto low = static_cast<ValueOf<Sample>>(level.low);
    const auto high = static_cast<ValueOf<Sample>>(level.high);
    for (int z = std::max(first.z, 0); z < std::min(first.z + kBlockSamples, dims.z); ++z) {
      for (int y = std::max(first.y, 0); y < std::min(first.y + kBlockSamples, dims.y); ++y) {
        const Sample* samples = static_cast<const Sample*>(data) + sampleOffset(strides, {0, y, z});
        Bits* out = rows.row(y - first.y, z - first.z) + 1;
        if constexpr (std::is_same_v<Sample, ValueOf<Sample>>) {
          if (strides.x == 1) {
            classifyRow(samples, dims.x, low, high, out);
            continue;
          }
        }
        classifyGathered(samples, strides.x, dims.x, low, high, out);
      }
    }
  }
};

/// Sets `any` and `all` to the OR and the AND of eight runs of words.
HWY_INLINE void foldEight(const Bits* any_from, const Bits* all_from, std::size_t words,
                          Bits* HWY_RESTRICT any, Bits* HWY_RESTRICT all) {
  for (std::size_t i = 0; i < words; ++i) {
    Bits some = 0;
    Bits every = ~Bits{0};
    METAMARCH_UNROLL
    for (int run = 0; run < kBrickSamples; ++run) {
      some |= any_from[run * words + i];
      every &= all_from[run * words + i];
    }
    any[i] = some;
    all[i] = every;
  }
}

/// Marks, in each block of the row, the bricks that have both inside and outside bits.
void markMixedBricks(const Lattice& lattice, const BitRows& rows, Bits* scratch, Bits* marks) {
  Bits* plane_any = scratch;
  Bits* plane_all = plane_any + rows.planeWords();
  Bits* any = plane_all + rows.planeWords();
  Bits* all = any + rows.row_words;
  for (int z = 0; z < kBlockBricks; ++z) {
    const Bits* planes = rows.row(0, z * kBrickCells);
    foldEight(planes, planes, rows.planeWords(), plane_any, plane_all);
    for (int y = 0; y < kBlockBricks; ++y) {
      const std::size_t offset = y * kBrickCells * rows.row_words;
      foldEight(plane_any + offset, plane_all + offset, rows.row_words, any, all);
      for (int x = 0; x < lattice.blocks.x * kBlockBricks; ++x) {
        const int first = lattice.firstSample({x, 0, 0}).x;
        const bool mixed =
            (BitRows::from(any, first) & 0xFF) != 0 && (~BitRows::from(all, first) & 0xFF) != 0;
        marks[x / kBlockBricks] |= Bits{mixed} << indexInBlock({x, y, z});
      }
    }
  }
}

HWY_INLINE BrickBits cutBrick(const BitRows& rows, Int3 from) {
  BrickBits bits{};
  for (int z = 0; z < kBrickSamples; ++z) {
    const Bits* row = rows.row(from.y, from.z + z);
    METAMARCH_UNROLL
    for (int y = 0; y < kBrickSamples; ++y) {
      bits.layers[z] |= (BitRows::from(row + y * rows.row_words, from.x) & 0xFF) << 8 * y;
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
  markMixedBricks(stored, rows, rows.row(0, kBlockSamples), mixed_bricks);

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
