// Writes the vertices of a block of a volume: samples are gathered edge by edge, and interpolated a
// vector at a time.
#include "core/edge_samples.hpp"
#include "core/sample_type.hpp"
#include "cpu/edge_lists.hpp"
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
  alignas(64) float rows[8][kBatch];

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

/// Bit y is set if row y of the layer has any cell. The sum carries into each byte's top bit, and
/// the product collects those.
HWY_INLINE Bits rowsWithAny(Bits cells) {
  return ((cells + 0x7F7F7F7F7F7F7F7F) & 0x8080808080808080) * 0x0002040810204081 >> 56;
}

struct VolumePlacer {
  Setting setting;  ///< A copy, which stores to the output cannot alias.
  VolumeSource volume;
  VertexArrays wanted;
  std::ptrdiff_t sample_bytes = static_cast<std::ptrdiff_t>(sizeOf(volume.type));
  AxisOrder order = AxisOrder::of(volume.strides);
  SampleRows samples{};

  /// Prefetches the rows of samples that a brick's vertices will read. They left the cache long
  /// ago, and the hardware cannot guess them. On a Zen 5 it saves a fifth of generating gyroid 512.
  HWY_INLINE void expect(Int3 first, const Brick& brick) const {
    const Lattice& lattice = setting.lattice;
    if (isNearBorder(lattice, first)) return;
    const BrickBits stored = toGrid(order.inverse(), brick.bits);  // With x along the rows.
    const Bits* layers = stored.layers;
    Bits rows = 0;  // Bit 8 z + y: the cells, then their corners, then the corners' neighbours.
    for (int z = 0; z < kBrickCells; ++z) {
      rows |= rowsWithAny(findCrossings(lattice, first, z, layers[z], layers[z + 1]).cells)
              << 8 * z;
    }
    rows |= rows << 1;
    rows |= rows << 8;
    rows |= rows << 1 | rows >> 1 | rows << 8 | rows >> 8;
    const Int3 steps = order.toMemory(volume.strides);
    const char* corner =
        static_cast<const char*>(volume.data) + sampleOffset(volume.strides, first) * sample_bytes;
    for (; rows != 0; rows &= rows - 1) {
      const Int3 at{-1, lowestBit(rows) & 7, lowestBit(rows) >> 3};
      const char* row = corner + sampleOffset(steps, at) * sample_bytes;
      __builtin_prefetch(row, 0, 2);
      __builtin_prefetch(row + (kBrickSamples + 1) * sample_bytes * steps.x, 0, 2);
    }
  }

  HWY_INLINE void place(const EdgeBatch& batch, VertexBatch& out) {
    visitSampleType(volume.type, [&]<class Sample>(Sample) {
      const VolumeReader<Sample> reader{static_cast<const Sample*>(volume.data),
                                        setting.lattice.dims, volume.strides};
      // clang-format off
      switch (edgeReadFor(setting.lattice, batch.first, wanted.needsGradients())) {
        using enum EdgeRead;
        case kInner: return samples.gather<kInner>(reader, setting.level, batch);
        case kNearBorder: return samples.gather<kNearBorder>(reader, setting.level, batch);
        case kEndsOnly: return samples.gather<kEndsOnly>(reader, setting.level, batch);
      }
      // clang-format on
    });
    for (int i = 0; i < batch.size; i += kLanes) {
      const Edge edge = batch.edges(setting.lattice.dims, i);
      out.put(i, setting.placement, edge, samples.crossing(edge, i), wanted);
    }
  }
};

}  // namespace

void writeVolumeVertices(const Setting& setting, const VolumeSource& volume, const Surface& surface,
                         std::uint32_t block, const VertexArrays& out) {
  VolumePlacer placer{setting, volume, out};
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
