// Writes a block's triangles.
#include <cstring>

#include "core/connectivity.hpp"
#include "cpu/edge_lists.hpp"
#include "cpu/stages.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/triangles.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Records the first `layers` layers of the brick at `at`, as layers `z` and up of a side.
HWY_INLINE void addBrickIndices(const Lattice& lattice, const Surface& surface, Int3 at, int side,
                                int z, int layers, VertexIndices& indices) {
  if (!lattice.hasBlock(blockOf(at))) return;
  const Block& block = surface.blocks[lattice.blockIndex(blockOf(at))];
  if (!hasBit(block.bricks, indexInBlock(at))) return;
  const Brick& brick = surface.brick(block, indexInBlock(at));
  const Int3 first = lattice.firstSample(at);
  auto vertex = static_cast<std::uint32_t>(block.vertices + brick.first_vertex);
  for (int i = 0; i < layers; ++i) {
    const LayerCrossings layer =
        findCrossings(lattice, first, i, brick.bits.layers[i], brick.bits.layers[i + 1]);
    indices.setLayer(side, z + i, layer, vertex);
    vertex += layer.vertexCount();
  }
}

/// A brick's active cells.
struct ActiveCells {
  std::int32_t ids[kMaxBrickCells + kListSlack];
  int count = 0;
  Bits in_any_layer = 0;
  Bits in_last_layer = 0;

  HWY_INLINE ActiveCells(const Lattice& lattice, Int3 at, const BrickBits& bits) {
    const Int3 first = lattice.firstSample(at);
    for (int z = 0; z < kBrickCells; ++z) {
      in_last_layer = findCrossings(lattice, first, z, bits.layers[z], bits.layers[z + 1]).cells;
      in_any_layer |= in_last_layer;
      count = appendIds(in_last_layer, edgeId(0, z, 0), ids, count);
    }
  }
};

/// Lists the edge under each corner of each of a brick's triangles, and returns how many there are.
HWY_INLINE int listCorners(const Setting& setting, const ActiveCells& cells, const BrickBits& bits,
                           std::uint16_t* corners) {
  // Every cell copies a whole row of the table, and keeps as much of it as its case has.
  const hn::CappedTag<std::uint16_t, 16> tag;
  const CaseCorners* cases = kCornerTable.cases[setting.placement.mirrored ? 1 : 0];
  int count = 0;
  for (const int cell : std::span(cells.ids, cells.count)) {
    const Bits* layers = &bits.layers[cell >> 6];
    const CaseCorners& row = cases[caseOf(layers[0], layers[1], cell & 63)];
    const auto id = hn::Set(tag, static_cast<std::uint16_t>(cell));
    const auto* edges = reinterpret_cast<const std::uint16_t*>(&row);
    for (std::size_t i = 0; i < 16; i += hn::Lanes(tag)) {
      hn::StoreU(hn::Add(hn::Load(tag, edges + i), id), tag, corners + count + i);
    }
    count += 3 * row.triangle_count;
  }
  return count;
}

}  // namespace

void writeTriangles(const Setting& setting, const Surface& surface, std::uint32_t index,
                    Triangle* out) {
  const Lattice lattice = setting.lattice;
  const Block& block = surface.blocks[index];
  const Int3 block_at = lattice.blockAt(index);
  VertexIndices indices{};
  constexpr int kMaxCorners = 3 * kMaxCellTriangles * kMaxBrickCells;
  std::uint16_t corners[kMaxCorners + kListSlack];
  std::uint8_t runs[kMaxCorners];
  std::uint8_t bits[kMaxCorners];
  for (Bits rest = block.bricks; rest != 0; rest &= rest - 1) {
    const Int3 at = brickAt(block_at, lowestBit(rest));
    const Brick& brick = surface.brick(block, lowestBit(rest));
    const ActiveCells cells(lattice, at, brick.bits);
    // The cells of a layer that touch each side: all, the last column, the last row, and both.
    constexpr Bits kTouching[] = {~Bits{0}, 0x4040404040404040, Bits{0xFF} << 48, Bits{1} << 54};
    METAMARCH_UNROLL
    for (int side = 0; side < 4; ++side) {
      if ((cells.in_any_layer & kTouching[side]) == 0) continue;
      const Int3 beside = at + Int3{side & 1, side >> 1, 0};
      addBrickIndices(lattice, surface, beside, side, 0, kBrickCells, indices);
      if ((cells.in_last_layer & kTouching[side]) == 0) continue;
      addBrickIndices(lattice, surface, beside + Int3{0, 0, 1}, side, kBrickCells, 1, indices);
    }
    const int count = listCorners(setting, cells, brick.bits, corners);
    // Two loops, because the first one vectorises.
    for (int i = 0; i < count; ++i) {
      runs[i] = static_cast<std::uint8_t>(VertexIndices::runOf(corners[i]));
      bits[i] = corners[i] & 63;
    }
    Triangle* triangle = out + block.triangles + brick.first_triangle;
    for (int i = 0; i < count; i += 3) {
      *triangle++ = {indices.at(runs[i], bits[i]), indices.at(runs[i + 1], bits[i + 1]),
                     indices.at(runs[i + 2], bits[i + 2])};
    }
  }
}

}  // namespace metamarch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace metamarch::cpu {

HWY_EXPORT(writeTriangles);

void writeTriangles(const Setting& setting, const Surface& surface, std::uint32_t block,
                    Triangle* out) {
  HWY_DYNAMIC_DISPATCH(writeTriangles)(setting, surface, block, out);
}

}  // namespace metamarch::cpu
#endif
