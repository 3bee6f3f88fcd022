// Writes a block's triangles. A vertex is a corner of about six, so its index is first written to a
// table of all the block's grid edges, and each corner then costs one load.
#include <array>

#include "core/connectivity.hpp"
#include "cpu/stages.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/triangles.cpp"
#include <hwy/foreach_target.h>

#include "cpu/brick_bytes-inl.hpp"
#include "cpu/edge_lists-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {
namespace {

// The table is ordered by z, y, axis and x. The vertices on a block's far faces belong to the
// bricks beyond them, so it has room for those too.
constexpr int kAxisStep = kBlockCells + kBrickSamples;
constexpr int kRowStep = 3 * kAxisStep;
constexpr int kLayerStep = (kBlockCells + kBrickCells) * kRowStep;
constexpr int kTableSize = kBlockSamples * kLayerStep;

/// From a brick's first entry in the table to that of its edge or cell with this id.
constexpr std::uint16_t entryOf(int id) {
  return static_cast<std::uint16_t>((id & 7) + (id >> 3 & 7) * kRowStep +
                                    (id >> 6 & 7) * kLayerStep + (id >> 9) * kAxisStep);
}

HWY_INLINE int firstEntry(Int3 brick_in_block) {
  const auto [x, y, z] = brick_in_block * kBrickCells;
  return x + y * kRowStep + z * kLayerStep;
}

constexpr auto kCellEntries = [] {
  std::array<std::uint16_t, 64 * kBrickCells> entries{};
  for (int id = 0; id < 64 * kBrickCells; ++id) entries[id] = entryOf(id);
  return entries;
}();

constexpr auto kRowEntries = [] {
  std::array<std::uint16_t, kEdgeRowIds.size()> entries{};
  std::ranges::transform(kEdgeRowIds, entries.begin(), entryOf);
  return entries;
}();

/// The cases, with entries in place of ids.
constexpr CornerTable kCornerEntries = [] {
  CornerTable table = kCornerTable;
  for (auto& cases : table.cases) {
    for (CaseCorners& one : cases) std::ranges::transform(one.edges, one.edges, entryOf);
  }
  return table;
}();

/// For each pattern of a row, how many bits are set before each position.
alignas(64) constexpr auto kRanks = [] {
  std::array<RowNumbers, kRowPatterns> ranks{};
  for (unsigned bits = 0; bits < kRowPatterns; ++bits) {
    for (int x = 0; x < kBrickSamples; ++x) ranks[bits][x] = std::popcount(bits & ((1U << x) - 1));
  }
  return ranks;
}();

/// A block, and those of its bricks that may hold a vertex of the cells of one `step` before it.
struct Neighbor {
  Int3 step{};
  const Block* block = nullptr;
  Bits bricks = 0;

  static HWY_INLINE Neighbor of(const Lattice& lattice, const Surface& surface, Int3 block_at,
                                Int3 step) {
    if (!lattice.hasBlock(block_at + step)) return {};
    const Block& block = surface.blocks[lattice.blockIndex(block_at + step)];
    Bits bricks = block.bricks;
    if (step.x == 1) bricks &= 0x1111111111111111;
    if (step.y == 1) bricks &= 0x000F000F000F000F;
    if (step.z == 1) bricks &= 0x000000000000FFFF;
    for (Bits rest = bricks; rest != 0; rest &= rest - 1) {
      const Brick& brick = surface.brick(block, lowestBit(rest));
      __builtin_prefetch(&brick);
      __builtin_prefetch(&brick.first_vertex);
    }
    return {step, &block, bricks};
  }
};

/// Only the entries of crossed edges mean anything. A row is stored whole, which spoils the first
/// entry of the next brick in x, so that one must be entered later.
HWY_INLINE void enterVertices(const Lattice& lattice, const Surface& surface, Int3 block_at,
                              const Neighbor& neighbor, std::int32_t* table) {
  const Int3 step = neighbor.step;
  for (Bits bricks = neighbor.bricks; bricks != 0; bricks &= bricks - 1) {
    const Block& block = *neighbor.block;
    const int index = lowestBit(bricks);
    const Brick& brick = surface.brick(block, index);
    const Int3 first = lattice.firstSample(brickAt(block_at + step, index));
    const BrickRuns runs(lattice, first, brick.bits);
    std::int32_t* entries = table + firstEntry(brickAt(step, index));
    auto vertex = static_cast<std::uint32_t>(block.vertices + brick.first_vertex);
    const auto enter = [&](std::size_t row, Bits bits) HWY_ATTR {
      storeRow(kRanks[bits], static_cast<std::int32_t>(vertex), entries + kRowEntries[row]);
      vertex += countBits(bits);
    };
    if (step.z == 1) {
      forEachRow<2>(runs.edges, enter);
    } else {
      forEachRow<kEdgeRuns>(runs.edges, enter);
    }
  }
}

/// Lists the entry for each corner of each of a brick's triangles, and returns how many there are.
HWY_INLINE int listCorners(const Setting& setting, Int3 first, const BrickBits& bits,
                           std::uint16_t* corners) {
  const CellCases cases(bits);
  std::int32_t cells[kMaxBrickCells + kListSlack];
  const int cell_count = listCells(BrickRuns(setting.lattice, first, bits).cells, cells);

  // Every cell copies a whole row of the table, and keeps as much of it as its case has.
  const hn::CappedTag<std::uint16_t, 16> tag;
  const CaseCorners* rows = kCornerEntries.cases[setting.placement.mirrored ? 1 : 0];
  std::uint16_t* end = corners;
  for (const int cell : std::span(cells, cell_count)) {
    const CaseCorners& row = rows[cases[cell]];
    const auto entry = hn::Set(tag, kCellEntries[cell]);
    const auto* edges = reinterpret_cast<const std::uint16_t*>(&row);
    const std::size_t triangles = row.triangle_count;
    for (std::size_t i = 0; i < 16; i += hn::Lanes(tag)) {
      hn::StoreU(hn::Add(hn::Load(tag, edges + i), entry), tag, end + i);
    }
    end += 3 * triangles;
  }
  return static_cast<int>(end - corners);
}

}  // namespace

void writeTriangles(const Setting& shared, const Surface& surface, std::uint32_t index,
                    ThreadStorage& storage, Triangle* out) {
  const Setting setting = shared;  // A copy, which stores to the output cannot alias.
  const Block& block = surface.blocks[index];
  const Int3 block_at = setting.lattice.blockAt(index);
  storage.vertex_indices.resize(kTableSize);
  std::int32_t* table = storage.vertex_indices.data();
  // No edge that a cell has starts at the block's far corner.
  Neighbor neighbors[7];
  for (int i = 0; i < 7; ++i) {
    neighbors[i] = Neighbor::of(setting.lattice, surface, block_at, {i & 1, i >> 1 & 1, i >> 2});
  }
  for (const Neighbor& neighbor : neighbors) {
    enterVertices(setting.lattice, surface, block_at, neighbor, table);
  }

  std::uint16_t corners[3 * kMaxCellTriangles * kMaxBrickCells + kListSlack];
  Triangle* triangle = out + block.triangles;
  for (Bits rest = block.bricks; rest != 0; rest &= rest - 1) {
    const int brick = lowestBit(rest);
    const int count = listCorners(setting, setting.lattice.firstSample(brickAt(block_at, brick)),
                                  surface.brick(block, brick).bits, corners);
    const auto* entries =
        reinterpret_cast<const std::uint32_t*>(table + firstEntry(brickAt({}, brick)));
    for (const std::uint16_t* corner = corners; corner < corners + count; corner += 3) {
      *triangle++ = {entries[corner[0]], entries[corner[1]], entries[corner[2]]};
    }
  }
}

}  // namespace metamarch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace metamarch::cpu {

HWY_EXPORT(writeTriangles);

void writeTriangles(const Setting& setting, const Surface& surface, std::uint32_t block,
                    ThreadStorage& storage, Triangle* out) {
  HWY_DYNAMIC_DISPATCH(writeTriangles)(setting, surface, block, storage, out);
}

}  // namespace metamarch::cpu
#endif
