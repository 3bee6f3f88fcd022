// Writes a brick's triangles, 32 cells at a time. Lanes first take a cell each and queue its
// triangles, then take an index each, so that every store is coalesced.
#pragma once

#include "core/connectivity.hpp"
#include "cuda/brick_map.cuh"

namespace metamarch::gpu {

constexpr CornerTable withSteps(CornerTable table) {
  for (auto& cases : table.cases) {
    for (CaseCorners& corners : cases) {
      for (std::uint16_t& edge : corners.edges) edge = EdgeRuns::stepTo(edge);
    }
  }
  return table;
}

/// In global memory: lanes read different rows, which constant memory would serve one by one.
static __device__ const CornerTable kDeviceCorners = withSteps(kCornerTable);

/// An entry for each triangle of a batch of cells, from which a lane finds the edge under a corner:
///
///   bits  31 ... 17 | 16 ... 0
///          offset   | the cell, with its sides
///
/// The corners of the batch are numbered from 0, and the table's entry for corner c is at
/// c + offset - kBias. For example, a cell of case 5 that comes after 4 triangles starts at corner
/// 12, and its row of the table at entry 5 * 16 = 80, so its offset is 80 - 12 + kBias.
struct TriangleQueue {
  static constexpr int kBias = 512;  ///< Keeps an offset positive.
  static constexpr int kMost = kWarpLanes * kMaxCellTriangles;

  std::uint32_t entries[kMost + 1];  ///< Resting lanes read the spare one.

  /// Queues the triangles of the first `lanes` lanes' cells, and returns how many they are.
  __device__ __forceinline__ int fill(const CaseCorners* cases, int cell, int inside, int lanes) {
    constexpr int kRowLength = sizeof(CaseCorners) / sizeof(std::uint16_t);
    const int count = __ldg(&cases[inside].triangle_count);
    const int end = sumUpToLane(count);
    const int before = end - count;
    const std::uint32_t entry =
        EdgeRuns::withSides(cell) + ((inside * kRowLength + kBias - 3 * before) << 17);
    // Every lane writes five, from the last back, so the next lanes overwrite those it has too
    // many.
    std::uint32_t* own = entries + before;
#pragma unroll
    for (int i = kMaxCellTriangles - 1; i >= 0; --i) {
      __syncwarp();
      own[i] = entry;
    }
    __syncwarp();
    return __shfl_sync(kAllLanes, end, lanes - 1);
  }
};

/// Ten triangles are written at once. Two lanes rest, so that the others keep to one corner each.
__device__ __forceinline__ void writeQueued(const TriangleQueue& queue, int count,
                                            const CaseCorners* cases, const EdgeRuns& edges,
                                            Triangle* triangles) {
  constexpr int kAtOnce = kWarpLanes / 3;
  constexpr int kInFlight = 2;
  const int own = laneIndex() / 3;
  const int end = own < kAtOnce ? count - own : 0;
  const char* table = reinterpret_cast<const char*>(cases) + 2 * (laneIndex() - queue.kBias);
  std::uint32_t* out = reinterpret_cast<std::uint32_t*>(triangles) + laneIndex();
#pragma unroll
  for (int done = 0; done < queue.kMost; done += kInFlight * kAtOnce) {
    if (done >= count) break;
    std::uint32_t entries[kInFlight];
    unsigned steps[kInFlight] = {};
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) {
      const int first = done + i * kAtOnce;
      entries[i] = queue.entries[first + own];
      const auto* row = reinterpret_cast<const std::uint16_t*>(table + (entries[i] >> 16));
      if (first < end) steps[i] = __ldg(row + 3 * first);
    }
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) {
      const int first = done + i * kAtOnce;
      const std::uint32_t vertex = edges.vertexAt(entries[i], steps[i]);
      if (first < end) out[3 * first] = vertex;
    }
  }
}

__device__ __forceinline__ void writeTriangles(const BrickMap& map, bool mirrored,
                                               RunWalk::Order& order, TriangleQueue& queue,
                                               Triangle* triangles) {
  const CaseCorners* cases = kDeviceCorners.cases[mirrored];
  RunWalk walk = map.walkCells(order);
  const int cell_count = map.cellCount();
  for (int done = 0; done < cell_count; done += kWarpLanes) {
    const int lanes = min(cell_count - done, kWarpLanes);
    const int cell = walk.next(done, lanes);
    const Bits* layers = &map.bits.layers[cell >> 6];
    const int count = queue.fill(cases, cell, caseOf(layers[0], layers[1], cell & 63), lanes);
    writeQueued(queue, count, cases, map.edges, triangles);
    triangles += count;
  }
}

}  // namespace metamarch::gpu
