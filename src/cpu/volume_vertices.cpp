// Writes the vertices of a block of a volume: samples are gathered edge by edge, and interpolated a
// vector at a time.
#include "core/edge_samples.hpp"
#include "core/sample_type.hpp"
#include "cpu/reorder.hpp"
#include "cpu/stages.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/volume_vertices.cpp"
#include <hwy/foreach_target.h>

#include "cpu/vertex_batch-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {
namespace {

/// The members of a batch's EdgeSamples, a row each.
struct SampleRows {
  const Setting& setting;
  const VolumeSource& volume;
  bool gradients;
  alignas(64) float rows[8][kBatch]{};

  HWY_INLINE void read(EdgeBatch batch) {
    visitSampleType(volume.type, [&]<class Sample>(Sample) {
      const VolumeReader<Sample> reader{static_cast<const Sample*>(volume.data),
                                        setting.lattice.dims, volume.strides};
      // clang-format off
      switch (edgeReadFor(setting.lattice, batch.first, gradients)) {
        using enum EdgeRead;
        case kInner: return gather<kInner>(reader, setting.level, batch);
        case kNearBorder: return gather<kNearBorder>(reader, setting.level, batch);
        case kEndsOnly: return gather<kEndsOnly>(reader, setting.level, batch);
      }
      // clang-format on
    });
  }

  template <EdgeRead Mode, class Sample>
  HWY_NOINLINE void gather(VolumeReader<Sample> reader, Level level, const EdgeBatch& batch) {
    const Int3 first = batch.first;
    const int size = batch.size;
    if constexpr (Mode == EdgeRead::kInner) {
      // Two loops, because the first one, which has all the multiplications, vectorises.
      std::ptrdiff_t starts[kBatch];
      std::ptrdiff_t ends[kBatch];
      for (int i = 0; i < size; ++i) {
        starts[i] = sampleOffset(reader.strides, edgeSample(batch.ids[i]));
        ends[i] = starts[i] + component(reader.strides, edgeAxisOf(batch.ids[i]));
      }
      const Sample* corner = reader.address(first);
      for (int i = 0; i < size; ++i) {
        put(i, reader.template readBetween<Mode>(corner + starts[i], corner + ends[i], level));
      }
    } else {
      for (int i = 0; i < size; ++i) put(i, reader.template read<Mode>(first, batch.ids[i], level));
    }
  }

  HWY_INLINE void put(int i, const EdgeSamples& read) {
    const float members[] = {read.height,     read.drop,     read.at_start.x, read.at_start.y,
                             read.at_start.z, read.at_end.x, read.at_end.y,   read.at_end.z};
    METAMARCH_UNROLL
    for (int row = 0; row < 8; ++row) rows[row][i] = members[row];
  }

  HWY_INLINE Real row(int index, int i) const { return Real::load(&rows[index][i]); }

  HWY_INLINE Crossing crossing(const Edge& edge, int i) const {
    return interpolate(edge, row(0, i), row(1, i), {row(2, i), row(3, i), row(4, i)},
                       {row(5, i), row(6, i), row(7, i)});
  }
};

/// Prefetches the rows of samples that a brick's vertices will read. They left the cache long ago,
/// and the hardware cannot guess them. Here x, y and z are the axes in the order of memory.
class RowPrefetcher {
 public:
  HWY_INLINE explicit RowPrefetcher(const VolumeSource& volume)
      : volume_(volume),
        order_(AxisOrder::of(volume.strides)),
        sample_bytes_(static_cast<std::ptrdiff_t>(sizeOf(volume.type))) {
    const Int3 steps = order_.toMemory(volume.strides);
    row_bytes_ = (kBrickSamples + 1) * sample_bytes_ * steps.x;
    for (int row = 0; row < 64; ++row) {
      const Int3 at{-1, row & 7, row >> 3};
      const Int3 outward = at.z == 0   ? Int3{0, 0, -1}
                           : at.z == 7 ? Int3{0, 0, 1}
                                       : Int3{0, at.y == 0 ? -1 : 1, 0};
      within_[row] = sampleOffset(steps, at) * sample_bytes_;
      beyond_[row] = sampleOffset(steps, at + outward) * sample_bytes_;
    }
  }

  HWY_INLINE void operator()(Int3 first, const BrickBits& bits) const {
    // Bit 8 z + y stands for a row. A gradient needs the rows beside its sample's.
    constexpr Bits kFirstRows = 0x0101010101010101;
    constexpr Bits kLastRows = kFirstRows << 7;
    constexpr Bits kOuterRows = 0xFF818181818181FF;
    const Bits ends =
        order_.isPlain() ? cornerRows(bits) : cornerRows(toGrid(order_.inverse(), bits));
    const Bits beside =
        (ends << 1 & ~kFirstRows) | (ends >> 1 & ~kLastRows) | ends << 8 | ends >> 8;
    // An integer, since a row beside the grid has no address. Prefetching one does no harm.
    const std::uintptr_t corner = reinterpret_cast<std::uintptr_t>(volume_.data) +
                                  sampleOffset(volume_.strides, first) * sample_bytes_;
    prefetch(corner, within_, ends | beside);
    prefetch(corner, beyond_, ends & kOuterRows);
  }

 private:
  HWY_INLINE void prefetch(std::uintptr_t corner, const std::ptrdiff_t* offsets, Bits rows) const {
    for (; rows != 0; rows &= rows - 1) {
      const std::uintptr_t row = corner + offsets[hwy::Num0BitsBelowLS1Bit_Nonzero64(rows)];
      __builtin_prefetch(std::bit_cast<const char*>(row), 0, 2);
      __builtin_prefetch(std::bit_cast<const char*>(row + row_bytes_), 0, 2);
    }
  }

  /// The rows that have a corner of an active cell.
  static HWY_INLINE Bits cornerRows(const BrickBits& bits) {
    Bits rows = rowsWithAny(BrickRuns(bits).cells) & lowBits(8 * kBrickCells);
    rows |= rows << 1;
    return rows | rows << 8;
  }

  VolumeSource volume_;
  AxisOrder order_;
  std::ptrdiff_t sample_bytes_;
  std::ptrdiff_t row_bytes_;   ///< From the sample before a brick's row to the one after it.
  std::ptrdiff_t within_[64];  ///< From a brick's first sample to the one before each row.
  std::ptrdiff_t beyond_[64];  ///< For each outer row, the same for the row outside it.
};

struct VolumePlacer {
  /// A copy whose address goes nowhere, so that the compiler spreads it over vectors only once.
  Setting setting;
  VertexArrays wanted;
  const RowPrefetcher& prefetch;
  SampleRows& samples;

  HWY_INLINE void expect(Int3 first, const Brick& brick) const { prefetch(first, brick.bits); }

  HWY_INLINE void place(const EdgeBatch& batch, VertexBatch& out) {
    samples.read(batch);
    for (int i = 0; i < batch.size; i += kLanes) {
      const Edge edge = batch.edges(setting.lattice.dims, i);
      out.put(i, setting.placement, edge, samples.crossing(edge, i), wanted);
    }
  }
};

}  // namespace

void writeVolumeVertices(const Setting& setting, const VolumeSource& volume, const Surface& surface,
                         std::uint32_t block, const VertexArrays& out) {
  const RowPrefetcher prefetch(volume);
  SampleRows samples{setting, volume, out.needsGradients()};
  VolumePlacer placer{setting, out, prefetch, samples};
  placeBlock(placer.setting.lattice, surface, block, placer, out);
}

}  // namespace metamarch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace metamarch::cpu {

HWY_EXPORT(writeVolumeVertices);

void writeVertices(const Setting& setting, const VolumeSource& volume, const Surface& surface,
                   std::uint32_t block, const VertexArrays& out, Meter&) {
  HWY_DYNAMIC_DISPATCH(writeVolumeVertices)(setting, volume, surface, block, out);
}

}  // namespace metamarch::cpu
#endif
