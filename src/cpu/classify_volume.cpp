// Reads a volume once, a row of blocks at a time, into inside bits that stay in cache, and cuts the
// bricks that the surface crosses out of them.
#include <algorithm>

#include "core/sample_type.hpp"
#include "cpu/count.hpp"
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

template <class Sample>
HWY_INLINE Bits classifyWord(const Sample* samples, Sample low, Sample high) {
  // The fastest of 0 to 8 KiB on a Zen 5, where it saves an eighth of this stage.
  constexpr std::size_t kAhead = 4096;
  for (std::size_t line = 0; line < sizeof(Sample); ++line) {
    hwy::Prefetch(reinterpret_cast<const char*>(samples) + kAhead + 64 * line);
  }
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
  for (int i = 0; i < whole; ++i) out[i] = classifyWord(samples + i * kWordBits, low, high);
  if (rest == 0) return;
  if (whole > 0) {
    out[whole] = classifyWord(samples + count - kWordBits, low, high) >> (kWordBits - rest);
    return;
  }
  for (int x = 0; x < rest; ++x) out[0] |= Bits{isInside(samples[x], low, high)} << x;
}

struct RowClassifier {
  const Setting& setting;
  const void* data;
  Int3 first;
  BitRows rows;

  template <class Sample>
  void operator()(Sample) const {
    const Int3 dims = setting.lattice.dims;
    const auto low = static_cast<Sample>(setting.level.low);
    const auto high = static_cast<Sample>(setting.level.high);
    for (int z = std::max(first.z, 0); z < std::min(first.z + kBlockSamples, dims.z); ++z) {
      for (int y = std::max(first.y, 0); y < std::min(first.y + kBlockSamples, dims.y); ++y) {
        const Sample* samples =
            static_cast<const Sample*>(data) + (std::size_t{1} * z * dims.y + y) * dims.x;
        classifyRow(samples, dims.x, low, high, rows.row(y - first.y, z - first.z) + 1);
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
void markMixedBricks(const Lattice& lattice, const BitRows& rows, Bits* scratch, Block* row) {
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
        row[x / kBlockBricks].bricks |= Bits{mixed} << indexInBlock({x, y, z});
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

}  // namespace

void classifyVolumeRow(const Setting& setting, const VolumeSource& volume, int y, int z,
                       ThreadStorage& storage, Block* row) {
  const Lattice& lattice = setting.lattice;
  BitRows rows{nullptr, (lattice.blocks.x * std::size_t{kBlockCells}) / kWordBits + 3};
  storage.words.assign((kBlockSamples + 2) * rows.planeWords() + 2 * rows.row_words, 0);
  rows.words = storage.words.data();

  const Int3 row_start = lattice.firstSample(brickAt({0, y, z}, 0));
  visitSampleType(volume.type, RowClassifier{setting, volume.data, row_start, rows});
  std::fill_n(row, lattice.blocks.x, Block{});
  markMixedBricks(lattice, rows, rows.row(0, kBlockSamples), row);

  for (int x = 0; x < lattice.blocks.x; ++x) {
    Block block = storage.emptyBlock();
    for (Bits mixed = row[x].bricks; mixed != 0; mixed &= mixed - 1) {
      const Int3 at = brickAt({x, y, z}, lowestBit(mixed));
      const Int3 from = lattice.firstSample(at) - Int3{0, row_start.y, row_start.z};
      addBrick(lattice, at, cutBrick(rows, from), {}, block, storage);
    }
    row[x] = block;
  }
}

}  // namespace metamarch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace metamarch::cpu {

HWY_EXPORT(classifyVolumeRow);

void classifyVolumeRow(const Setting& setting, const VolumeSource& volume, int y, int z,
                       ThreadStorage& storage, Block* row) {
  HWY_DYNAMIC_DISPATCH(classifyVolumeRow)(setting, volume, y, z, storage, row);
}

}  // namespace metamarch::cpu
#endif
