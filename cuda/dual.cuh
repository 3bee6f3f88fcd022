// The dual method's stages, with a warp for each patch and a lane for each of its cells or edges.
//
// Waiting for memory is most of their time. So a warp first copies the runs that it will look into
// to shared memory, which leaves one wait for each cell or quad. The rare cases go to the stage.
#pragma once

#include <type_traits>

#include "cuda/launch.cuh"
#include "cuda/runs.cuh"
#include "cuda/team.cuh"
#include "sheet/dual_write.hpp"

namespace metamarch::gpu {

inline constexpr int kMostCellsInPatch = sheet::kMostInPatch / 3;

template <class Stage>
inline constexpr bool kIsDual =
    std::is_same_v<Stage, sheet::PlaceDual> || std::is_same_v<Stage, sheet::JoinDual>;

/// Asks for a patch's own records, or the first 4 KB of them, while the warp looks round.
template <class Record>
__device__ __forceinline__ void prefetch(const Record* records, int count) {
  constexpr int kInLine = 128 / sizeof(Record);
  if (laneIndex() * kInLine >= count + kInLine || count == 0) return;
  asm volatile("prefetch.L1 [%0];" ::"l"(records + min(laneIndex() * kInLine, count - 1)));
}

/// Rare cases take long, whether one lane has one or all do. So they wait here, in order, until
/// there are enough for the whole warp.
template <class Item>
struct RareQueue {
  Item* items;  ///< In shared memory, with room for two warps' worth.
  int size = 0;

  /// `handle(items, count)` is called by all lanes. The `last` push leaves nothing waiting.
  template <class Handle>
  __device__ __forceinline__ void push(bool rare, Item item, bool last, const Handle& handle) {
    const unsigned ballot = __ballot_sync(kAllLanes, rare);
    if (rare) items[size + votesBefore(ballot)] = item;
    size += __popc(ballot);
    while (size >= (last ? 1 : kWarpLanes)) {
      const int count = min(size, kWarpLanes);
      __syncwarp();
      handle(items, count);
      size -= count;
      __syncwarp();
      if (laneIndex() < size) items[laneIndex()] = items[count + laneIndex()];
      __syncwarp();
    }
  }
};

/// The edges of a patch's cells. Each lane loads one layer of one side.
__device__ __forceinline__ void loadEdgeIndices(const sheet::SheetView& view,
                                                const sheet::Patch& own, EdgeRuns& indices) {
  const int side = laneIndex() / kBrickSamples;
  const int z = laneIndex() % kBrickSamples;
  const bool above = z == kBrickCells;
  const sheet::Index index =
      own.around[sheet::kOwnSide + (side & 1) + 3 * (side >> 1) + (above ? 9 : 0)];
  const sheet::Patch& patch = view.patches[index];
  const int run = above ? 0 : 3 * z;
  indices.setLayer(side, z, patch.runs + run,
                   static_cast<sheet::Index>(view.firsts[index].first) + patch.before[run]);
}

/// Returns false unless the cell is plain.
__device__ __forceinline__ bool placePlainCell(const sheet::SheetView& view,
                                               const sheet::Patch& patch, const EdgeRuns& indices,
                                               int id, sheet::DualCell& cell,
                                               sheet::Shading& shading) {
  constexpr int kSlots = sheet::PlainLoop::kMostEdges;
  const sheet::PlainLoop loop = sheet::tables().plain_loops[patch.caseAt(id)];
  Hermite crossings[kSlots];
  std::uint32_t colors[kSlots] = {};
#pragma unroll
  for (int slot = 0; slot < kSlots; ++slot) {
    const sheet::Index index =
        indices.vertexAt(EdgeRuns::withSides(id), EdgeRuns::stepTo(loop.ids[slot]));
    crossings[slot] = view.crossings[index];
    if (view.colors != nullptr) memcpy(&colors[slot], view.colors + index, sizeof(Color));
  }
  scalar::TangentPlanes planes;
  sheet::Blend blend;
#pragma unroll
  for (int slot = 0; slot < kSlots; ++slot) {
    if (slot >= 3 && slot >= loop.count) break;
    const unsigned code = loop.codes >> 5 * slot;
    const auto along = [&](unsigned axis) {
      const float step = (code >> 3 & 3) == axis ? crossings[slot].depth : 0;
      return (code >> axis & 1) != 0 ? 1 - step : step;
    };
    planes.add({along(0), along(1), along(2)}, scalar::spread(crossings[slot].normal));
    blend.add(scalar::spread(crossings[slot].normal), colors[slot]);
  }
  if (loop.count == 0) return false;
  shading = blend.shading();
  const scalar::Triple at =
      planes.vertex(view, scalar::sampleAt(patch.first + edgeSample(id)), loop.count);
  cell = {{at.x, at.y, at.z}, 0, loop.inside, 0, sheet::kPlain};
  return true;
}

__device__ __noinline__ inline int placeRareCell(const sheet::PlaceDual& stage,
                                                 const sheet::Patch& patch, int id,
                                                 std::size_t own) {
  return stage.place(patch, id, stage.cells[own], stage.shadings[own]);
}

__device__ __forceinline__ void runDual(const sheet::PlaceDual& stage, sheet::Index index) {
  __shared__ EdgeRuns indices;
  __shared__ std::uint16_t ids[kMostCellsInPatch];
  const sheet::Patch& patch = stage.sheet.patches[index];
  const int count = patch.cell_count;
  const std::size_t first = stage.sheet.firsts[index].second;
  const std::size_t first_edge = stage.sheet.firsts[index].first;
  prefetch(stage.sheet.crossings + first_edge, patch.edge_count);
  if (stage.sheet.colors != nullptr) prefetch(stage.sheet.colors + first_edge, patch.edge_count);
  loadEdgeIndices(stage.sheet, patch, indices);
  Warp{ids}.list(patch, sheet::cellRuns());
  int vertices = 0;
  for (int done = 0; done < count; done += kWarpLanes) {
    const int i = done + laneIndex();
    sheet::DualCell cell{};
    sheet::Shading shading{};
    const bool plain =
        i >= count || placePlainCell(stage.sheet, patch, indices, ids[i], cell, shading);
    if (plain && i < count) stage.shadings[first + i] = shading;
    if (Warp::all(plain)) {
      cell.first_vertex = vertices + laneIndex();
      vertices += min(count - done, kWarpLanes);
    } else {
      const int own = !plain ? placeRareCell(stage, patch, ids[i], first + i) : i < count ? 1 : 0;
      stage.sheet.patches[index].irregular = true;
      if (!plain) cell = stage.cells[first + i];
      cell.first_vertex = Warp::take(vertices, own);
    }
    if (i < count) stage.cells[first + i] = cell;
  }
  if (laneIndex() == 0) stage.outputs[index] = {static_cast<std::uint64_t>(vertices), 0};
}

/// The cells round a patch's edges, in it and in the seven patches before it. A cell's key is
///
///   bits  15 ... 12 | 11 10 9 | 8 ... 0
///         kOwnSide  | z  y  x | its id       x, y, z: set if its patch is one back on that axis
///         less its side
struct CellIndices {
  Bits cells[64];
  sheet::Index firsts[64];

  __device__ __forceinline__ void load(const sheet::SheetView& view, const sheet::Patch& own) {
#pragma unroll
    for (int run = laneIndex(); run < 64; run += kWarpLanes) {
      const sheet::Index index =
          own.around[sheet::kOwnSide - (run >> 3 & 1) - 3 * (run >> 4 & 1) - 9 * (run >> 5)];
      const int layer = sheet::kFirstCellRun + min(run & 7, kBrickCells - 1);
      cells[run] = view.patches[index].runs[layer];
      firsts[run] =
          static_cast<sheet::Index>(view.firsts[index].second) + view.patches[index].before[layer];
    }
  }

  /// What takes the key of the cell with this id one step back along an axis.
  static __device__ __forceinline__ int stepBack(int id, int axis) {
    const int stride = 1 << 3 * axis;
    return (id & 7 * stride) != 0
               ? -stride
               : (kBrickCells - 1) * stride + (512 << axis) + ((0x931 >> 4 * axis & 15) << 12);
  }

  __device__ __forceinline__ sheet::Found find(int key) const {
    const Bits bits = cells[key >> 6 & 63];
    return {0, firsts[key >> 6 & 63] + countBits(bits & lowBits(key & 63)),
            sheet::kOwnSide - (key >> 12), hasBit(bits, key & 63)};
  }
};

/// It has no counts unless the edge has a plain quad.
__device__ __forceinline__ sheet::JoinDual::Joined joinPlainEdge(const sheet::JoinDual& stage,
                                                                 const CellIndices& indices, int id,
                                                                 sheet::Index crossing) {
  const int axis = edgeAxisOf(id);
  const int back_u = CellIndices::stepBack(id, sheet::axisAfter(axis, 1));
  const int back_v = CellIndices::stepBack(id, sheet::axisAfter(axis, 2));
  const int steps[] = {0, back_u, back_u + back_v, back_v};
  scalar::QuadCorners quad;
  std::uint64_t words = 0;
  bool plain = true;
  bool forward = false;
#pragma unroll
  for (int quadrant = 0; quadrant < 4; ++quadrant) {
    const sheet::Found found = indices.find((id & 511) + steps[quadrant]);
    const sheet::DualCell cell = stage.cells[found.present ? found.index : 0];
    plain &= found.present & (cell.kind == sheet::kPlain);
    if (quadrant == 0) forward = (cell.inside & 1) != 0;
    quad.set(quadrant, sheet::inEdgeFrame(axis, {cell.at[0], cell.at[1], cell.at[2]}));
    words |= sheet::JoinDual::cornerWord(quadrant, found, cell.first_vertex);
  }
  sheet::JoinDual::Joined joined = stage.split(axis, forward, crossing, quad, words);
  if (!plain) joined.counts = 0;
  return joined;
}

__device__ __forceinline__ void runDual(const sheet::JoinDual& stage, sheet::Index index) {
  __shared__ CellIndices indices;
  __shared__ std::uint16_t ids[sheet::kMostInPatch];
  const sheet::Patch& patch = stage.sheet.patches[index];
  const int count = patch.edge_count;
  const auto first = static_cast<sheet::Index>(stage.sheet.firsts[index].first);
  auto counts = static_cast<int>(stage.outputs[index].first);
  prefetch(stage.sheet.crossings + first, count);
  prefetch(stage.cells + stage.sheet.firsts[index].second, patch.cell_count);
  indices.load(stage.sheet, patch);
  Warp{ids}.list(patch, sheet::edgeRuns());
  __shared__ std::uint16_t waiting[2 * kWarpLanes];
  RareQueue<std::uint16_t> queue{waiting};
  const auto join_rare = [&](const std::uint16_t* numbers, int size) {
    stage.sheet.patches[index].irregular = true;
    const int i = laneIndex() < size ? numbers[laneIndex()] : -1;
    sheet::JoinDual::Joined joined{};
    if (i >= 0) joined = stage.joinWithCare(patch, ids[i], first + i);
    const sheet::DualEdge edge = joined.numberedFrom(Warp::take(counts, joined.counts));
    if (i >= 0) stage.edges[first + i] = edge;
  };
  for (int done = 0; done < count; done += kWarpLanes) {
    const int i = done + laneIndex();
    sheet::JoinDual::Joined joined{};
    if (i < count) joined = joinPlainEdge(stage, indices, ids[i], first + i);
    const bool plain = joined.counts != 0;
    if (plain) stage.edges[first + i] = joined.edge;
    counts += __popc(__ballot_sync(kAllLanes, plain)) << 16;
    queue.push(i < count && !plain, i, done + kWarpLanes >= count, join_rare);
  }
  if (laneIndex() == 0) stage.outputs[index] = sheet::JoinDual::tallyOf(counts);
}

/// Stores an item from each of the first `count` lanes. They pass through shared memory, so that
/// they leave as consecutive words and not with a stride.
template <class Item>
__device__ __forceinline__ void storeInTurn(const Item& item, int count, std::uint32_t* stage,
                                            void* to) {
  constexpr int kWords = sizeof(Item) / sizeof(std::uint32_t);
  std::uint32_t words[kWords];
  memcpy(words, &item, sizeof item);
  __syncwarp();
#pragma unroll
  for (int i = 0; i < kWords; ++i) stage[kWords * laneIndex() + i] = words[i];
  __syncwarp();
#pragma unroll
  for (int i = 0; i < kWords; ++i) {
    const int word = i * kWarpLanes + laneIndex();
    if (word < kWords * count) static_cast<std::uint32_t*>(to)[word] = stage[word];
  }
}

/// `first_on_side` has the first vertex on side i in lane i.
__device__ __forceinline__ void writeIrregularPatch(const sheet::WriteDual& stage,
                                                    sheet::Index index, sheet::Index first_on_side,
                                                    const std::uint16_t* cell_ids) {
  const sheet::Patch& patch = stage.sheet.patches[index];
  const sheet::Tally firsts = stage.sheet.firsts[index];
  const int edge_count = patch.edge_count;
  const sheet::Index first_vertex = __shfl_sync(kAllLanes, first_on_side, sheet::kOwnSide);
  for (int i = laneIndex(), count = patch.cell_count; i < count; i += kWarpLanes) {
    stage.writeCell(patch, cell_ids[i], firsts.second + i, first_vertex);
  }
  Triangle* const triangles = stage.out.firstTriangle(index);
  __shared__ ushort2 waiting[2 * kWarpLanes];  // A fan's edge, and its first triangle.
  RareQueue<ushort2> queue{waiting};
  const auto write_fans = [&](const ushort2* fans, int size) {
    for (int i = laneIndex(); i < 4 * size; i += kWarpLanes) {
      stage.writeFan(index, fans[i / 4].x, triangles + fans[i / 4].y, 1U << i % 4);
    }
  };
  int written = 0;
  for (int done = 0; done < edge_count; done += kWarpLanes) {
    const int i = done + laneIndex();
    const bool real = i < edge_count;
    const sheet::DualEdge edge = real ? stage.edges[firsts.first + i] : sheet::DualEdge{};
    const int first = Warp::take(written, real ? 2 * edge.quads() : 0);
    const auto corner = [&](int n) {
      return __shfl_sync(kAllLanes, first_on_side, edge.side(n)) + edge.vertex(n);
    };
    const sheet::Index quad[] = {corner(0), corner(1), corner(2), corner(3)};
    if (real && !edge.isFan()) {
      sheet::WriteDual::putQuad(triangles + first, quad[0], quad[1], quad[2], quad[3]);
    }
    queue.push(edge.isFan(), make_ushort2(i, first), done + kWarpLanes >= edge_count, write_fans);
  }
}

__device__ __forceinline__ void runDual(const sheet::WriteDual& stage, sheet::Index index) {
  __shared__ std::uint16_t ids[kMostCellsInPatch];
  __shared__ std::uint32_t words[6 * kWarpLanes];
  const sheet::SheetView& view = stage.sheet;
  const sheet::Patch& patch = view.patches[index];
  const sheet::Tally firsts = view.firsts[index];
  const VertexArrays& out = stage.out.vertices;
  // Lane i has the first vertex on side i.
  const sheet::Index first_on_side =
      stage.out.firstVertex(patch.around[min(laneIndex(), sheet::kOwnSide)]);
  Triangle* triangles = stage.out.firstTriangle(index);
  const int edge_count = patch.edge_count;
  const int cell_count = patch.cell_count;
  prefetch(stage.cells + firsts.second, cell_count);
  prefetch(stage.shadings + firsts.second, cell_count);
  prefetch(stage.edges + firsts.first, edge_count);
  const bool irregular = patch.irregular;
  const Int3 corner = view.setting.lattice.inField(patch.first);
  Warp{ids}.list(patch, sheet::cellRuns());
  if (irregular || out.attribute != nullptr) {
    return writeIrregularPatch(stage, index, first_on_side, ids);
  }

  const std::size_t first_vertex = __shfl_sync(kAllLanes, first_on_side, sheet::kOwnSide);
  // Cells and quads share the loop, so that their loads are in flight together.
  for (int done = 0; done < max(cell_count, edge_count); done += kWarpLanes) {
    const int i = done + laneIndex();
    sheet::DualCell cell{};
    sheet::Shading shading{};
    sheet::DualEdge edge{};
    if (i < cell_count) cell = stage.cells[firsts.second + i];
    if (i < cell_count) shading = stage.shadings[firsts.second + i];
    if (i < edge_count) edge = stage.edges[firsts.first + i];

    if (const int cells = min(cell_count - done, kWarpLanes); cells > 0) {
      const Placement& placement = view.setting.placement;
      const scalar::Triple sample =
          scalar::sampleAt(corner + edgeSample(ids[min(i, cell_count - 1)]));
      storeInTurn(scalar::positionInCell(placement, sample, {cell.at[0], cell.at[1], cell.at[2]}),
                  cells, words, out.positions + first_vertex + done);
      if (out.normals != nullptr) {
        storeInTurn(scalar::normalFromCells(placement, scalar::spread(shading.normal)), cells,
                    words, out.normals + first_vertex + done);
      }
      if (out.colors != nullptr && i < cell_count) {
        out.colors[first_vertex + i] =
            view.parts != nullptr ? view.parts[patch.part].color : shading.color;
      }
    }

    const auto vertex = [&](int n) {
      return __shfl_sync(kAllLanes, first_on_side, edge.side(n)) + edge.vertex(n);
    };
    const sheet::Index quad[] = {vertex(0), vertex(1), vertex(2), vertex(3)};
    const sheet::Index halves[] = {quad[0], quad[1], quad[2], quad[0], quad[2], quad[3]};
    storeInTurn(halves, min(edge_count - done, kWarpLanes), words, triangles + 2 * done);
  }
}

/// An irregular patch takes as long to write as all the others together, so it must start early.
/// The first thread blocks are therefore scouts. Each looks at a few patches that are far apart,
/// and takes the first irregular one away from that patch's own block.
struct Scouts {
  static constexpr int kPatchesOfEach = 8;
  static constexpr sheet::Index kNoPatch = ~sheet::Index{0};

  sheet::Index patch_count;

  __host__ __device__ sheet::Index count() const { return blocksFor(patch_count, kPatchesOfEach); }

  __device__ __forceinline__ sheet::Index patchOfBlock(const sheet::Patch* patches) const {
    if (blockIdx.x < count()) return choiceOf(blockIdx.x, patches);
    const sheet::Index own = blockIdx.x - count();
    return patches[own].irregular && choiceOf(own % count(), patches) == own ? kNoPatch : own;
  }

 private:
  __device__ __forceinline__ sheet::Index choiceOf(sheet::Index scout,
                                                   const sheet::Patch* patches) const {
    const sheet::Index seen = scout + min(laneIndex(), kPatchesOfEach - 1) * count();
    const unsigned irregular =
        __ballot_sync(kAllLanes, seen < patch_count && patches[seen].irregular);
    return irregular != 0 ? scout + (__ffs(irregular) - 1) * count() : kNoPatch;
  }
};

}  // namespace metamarch::gpu
