// Finds each label's inside bits in each brick where it borders on something else. A brick is read
// once for all its labels, so the cost does not grow with the labels that are elsewhere.
//
// Samples are told apart by their bits, which is exact for every type. Only the few different ones
// in a brick are then read as numbers.
#pragma once

#include <cmath>
#include <cstring>

#include "sheet/fill_patches.hpp"

namespace metamarch::sheet {

/// A label as an unsigned number that sorts like it.
using LabelKey = std::uint64_t;

struct LabelCode {
  static constexpr LabelKey kSignBit = LabelKey{1} << 63;

  SampleType type;
  double scale;
  double offset;

  METAMARCH_HD bool isScaled() const { return scale != 1 || offset != 0; }

  /// The key of label 0, from which the others count up and down.
  METAMARCH_HD LabelKey background() const {
    return type == SampleType::kUint64 && !isScaled() ? 0 : kSignBit;
  }

  /// Sets `key` from a sample's bits, and says whether its value is a whole number or NaN.
  METAMARCH_HD bool decode(std::uint64_t bits, LabelKey& key) const {
    key = background();
    if ((type == SampleType::kUint64 || type == SampleType::kInt64) && !isScaled()) {
      key += bits;
      return true;
    }
    const double value = stored(bits) * scale + offset;
    if (value != value) return true;
    if (value != rint(value) || fabs(value) >= 0x1p63) return false;
    key += static_cast<std::int64_t>(value);
    return true;
  }

 private:
  template <class Sample>
  static METAMARCH_HD Sample as(std::uint64_t bits) {
    Sample sample;
    memcpy(&sample, &bits, sizeof sample);
    return sample;
  }

  METAMARCH_HD double stored(std::uint64_t bits) const {
    // clang-format off
    switch (type) {
      case SampleType::kInt8: return as<std::int8_t>(bits);
      case SampleType::kInt16: return as<std::int16_t>(bits);
      case SampleType::kInt32: return as<std::int32_t>(bits);
      case SampleType::kInt64: return static_cast<double>(as<std::int64_t>(bits));
      case SampleType::kFloat16: return float{as<Half>(bits)};
      case SampleType::kBfloat16: return float{as<Bfloat>(bits)};
      case SampleType::kFloat32: return as<float>(bits);
      case SampleType::kFloat64: return as<double>(bits);
      default: return static_cast<double>(bits);
    }
    // clang-format on
  }
};

/// Runs twice for each brick: without `seeds` it counts them, and with them it writes them. `Word`
/// is an unsigned type of the samples' size.
template <class Word>
struct FindLabels {
  Lattice lattice;
  VolumeSource volume;
  AxisOrder order;
  LabelCode code;
  const LabelKey* listed;  ///< The wanted labels, in order, or null for all.
  Index listed_count;
  Tally* bricks;  ///< Counts seeds, and values that are not whole numbers.
  Seed* seeds;
  std::uint64_t* samples;
  LabelKey* keys;

  template <class Team>
  METAMARCH_HD void operator()(Team& team, Index in_memory_order) const {
    const Int3 brick = order.toGrid(unflatten(in_memory_order, order.toMemory(bricksOf(lattice))));
    const Int3 first = lattice.firstSample(brick);
    Tally* own = bricks + brickIndex(lattice, brick);
    Tally found{};
    const bool mixed = seeds != nullptr ? own[1].first > own[0].first : mayBeMixed(team, first);
    if (mixed) found = visitLabels(team, brick, seeds != nullptr ? own->first : 0);
    if (seeds == nullptr && team.lane() == 0) *own = found;
  }

 private:
  static constexpr int kRows = kBrickSamples * kBrickSamples;

  METAMARCH_HD const Word* data() const { return static_cast<const Word*>(volume.data); }

  /// Most bricks lie within one label. This finds those by reading along the rows of memory.
  template <class Team>
  METAMARCH_HD bool mayBeMixed(Team& team, Int3 first) const {
    if (!lattice.hasCube(first, kBrickSamples)) {
      return first.x < lattice.dims.x && first.y < lattice.dims.y && first.z < lattice.dims.z;
    }
    const Word* corner = data() + sampleOffset(volume.strides, first);
    const Int3 strides = order.toMemory(volume.strides);
    const auto differences = [&](int stride) {
      Word columns[kBrickSamples] = {};  // Kept apart, so that a row is one SIMD operation.
      for (int row = team.lane(); row < kRows; row += Team::kLanes) {
        const Word* from = corner + sampleOffset(strides, {0, row & 7, row >> 3});
        for (std::ptrdiff_t x = 0; x < kBrickSamples; ++x) columns[x] |= from[x * stride] ^ *corner;
      }
      Word any = 0;
      for (const Word column : columns) any |= column;
      return any;
    };
    LabelKey key = 0;
    return !team.all((strides.x == 1 ? differences(1) : differences(strides.x)) == 0) ||
           !code.decode(*corner, key);
  }

  METAMARCH_HD bool isWanted(LabelKey key) const {
    if (listed == nullptr || key == code.background()) return key != code.background();
    Index low = 0;
    for (Index high = listed_count; low < high;) {
      const Index middle = (low + high) / 2;
      if (listed[middle] < key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < listed_count && listed[low] == key;
  }

  /// Takes the brick's different samples in rising order. Each lane holds whole rows along x, so it
  /// can write their bytes of the inside bits alone.
  template <class Team>
  METAMARCH_HD Tally visitLabels(Team& team, Int3 brick, std::uint64_t first_seed) const {
    constexpr int kOwnRows = kRows / Team::kLanes;
    const Int3 first = lattice.firstSample(brick);
    const bool packed = volume.strides.x == 1 && lattice.hasCube(first, kBrickSamples);
    Word words[kOwnRows * kBrickSamples];
    for (int i = 0; i < kOwnRows; ++i) {
      // Beyond the grid it repeats the border, which adds no label.
      const int row = i * Team::kLanes + team.lane();
      const Word* from =
          data() +
          sampleOffset(volume.strides, {0, clampInt(first.y + (row & 7), 0, lattice.dims.y - 1),
                                        clampInt(first.z + (row >> 3), 0, lattice.dims.z - 1)});
      if (Team::kLanes == 1 && packed) {  // A CPU loads such a row at once, however it is aligned.
        memcpy(words + i * kBrickSamples, from + first.x, kBrickSamples * sizeof(Word));
        continue;
      }
      METAMARCH_UNROLL
      for (int x = 0; x < kBrickSamples; ++x) {
        words[i * kBrickSamples + x] =
            from[std::ptrdiff_t{clampInt(first.x + x, 0, lattice.dims.x - 1)} * volume.strides.x];
      }
    }

    Tally found{};
    // Subtracting `from` wraps the samples that are done round to the top, out of the way.
    for (Word from = 0;;) {
      Word gap = static_cast<Word>(~Word{0});
      for (const Word word : words) {
        const auto above = static_cast<Word>(word - from);
        gap = above < gap ? above : gap;
      }
      const auto sample = static_cast<Word>(from + team.least(gap));
      if (sample < from) return found;
      LabelKey key = 0;
      if (!code.decode(sample, key)) return {0, 1};
      if (isWanted(key)) {
        if (seeds != nullptr) writeSeed(team, brick, words, sample, key, first_seed + found.first);
        ++found.first;
      }
      from = static_cast<Word>(sample + 1);
      if (from == 0) return found;
    }
  }

  template <class Team>
  METAMARCH_HD void writeSeed(Team& team, Int3 brick, const Word* words, Word sample, LabelKey key,
                              std::uint64_t seed) const {
    const Int3 first = lattice.firstSample(brick);
    const bool whole = lattice.hasCube(first, kBrickSamples);
    auto* bytes = reinterpret_cast<unsigned char*>(seeds[seed].bits.layers);
    constexpr int kOwnRows = kRows / Team::kLanes;
    unsigned char same[kOwnRows * kBrickSamples];
    for (int i = 0; i < kOwnRows * kBrickSamples; ++i) same[i] = words[i] == sample ? 1 : 0;
    for (int i = 0; i < kOwnRows; ++i) {
      const int row = i * Team::kLanes + team.lane();
      // The product has the low bits of the row's eight bytes side by side, in its top byte.
      Bits inside = 0;
      memcpy(&inside, same + i * kBrickSamples, sizeof inside);
      inside = inside * 0x0102040810204080 >> 56;
      if (!whole) inside &= samplesInGrid(lattice, first, row >> 3) >> 8 * (row & 7);
      bytes[row] = static_cast<unsigned char>(inside);
    }
    if (team.lane() != 0) return;
    seeds[seed].brick = brick;
    samples[seed] = sample;
    keys[seed] = key;
  }
};

/// For each patch, once the seeds are sorted by key: marks it if it ends a part.
struct MarkParts {
  Index count;
  const LabelKey* keys;
  const Index* seed_of_patch;
  Index* patch_of_seed;
  Tally* ends;

  METAMARCH_HD void operator()(Index patch) const {
    patch_of_seed[seed_of_patch[patch]] = patch;
    ends[patch] = {patch + 1 == count || keys[patch + 1] != keys[patch] ? 1U : 0U, 0};
  }
};

/// For each patch, once the marks are scanned: gives each part its key and its patches' end.
struct ListParts {
  const LabelKey* keys;
  const Tally* parts_before;
  Tally* parts;

  METAMARCH_HD void operator()(Index patch) const {
    const std::uint64_t part = parts_before[patch].first;
    if (parts_before[patch + 1].first > part) parts[part] = {keys[patch], patch + 1};
  }
};

/// For each part, and the one after the last: where its vertices and triangles start.
struct LocateParts {
  const PartRange* parts;
  const Tally* outputs;
  Tally* starts;

  METAMARCH_HD void operator()(Index part) const {
    starts[part] = outputs[parts[part].first_patch];
  }
};

}  // namespace metamarch::sheet
