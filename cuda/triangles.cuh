// Writes a brick's triangles, 32 cells at a time. Lanes first take a cell each and queue its
// triangles, then take an index each, so that every store is coalesced.
#pragma once

#include "core/connectivity.hpp"
#include "cuda/brick_map.cuh"

namespace metamarch::gpu {

/// The case table in as few cache lines as it can be, since a load takes a turn for each line that
/// its lanes touch.
struct PackedCases {
  static constexpr int kTriangleBits = 12;
  static constexpr int kCountShift = kMaxCellTriangles * kTriangleBits;

  /// Four bits for the edge under each corner of each triangle, and then the number of triangles.
  std::uint64_t cases[2][kCaseCount] = {};
  std::uint16_t steps[16] = {};  ///< EdgeRuns::stepTo for each edge.

  constexpr PackedCases() {
    for (int mirrored = 0; mirrored < 2; ++mirrored) {
      for (int inside = 0; inside < kCaseCount; ++inside) {
        const CaseCorners& corners = kCornerTable.cases[mirrored][inside];
        std::uint64_t& packed = cases[mirrored][inside];
        packed = std::uint64_t{corners.triangle_count} << kCountShift;
        for (int i = 0; i < 3 * corners.triangle_count; ++i) {
          std::uint64_t edge = 0;
          while (edgeOffset(edge) != corners.edges[i]) ++edge;
          packed |= edge << 4 * i;
          steps[edge] = EdgeRuns::stepTo(corners.edges[i]);
        }
      }
    }
  }
};

/// In global memory: lanes read different cases, which constant memory would serve one by one.
static __device__ constexpr PackedCases kPackedCases;

/// An entry for each triangle of a batch of cells:
///
///   bits  31 ... 24 | 23 ... 12                | 11 ... 0
///         anything  | the edges at its corners | its cell, with its sides
struct TriangleQueue {
  static constexpr int kMost = kWarpLanes * kMaxCellTriangles;
  static constexpr int kEdgesShift = 12;

  std::uint32_t entries[kMost];

  /// Queues the triangles of the first `lanes` lanes' cells, and returns how many they are.
  __device__ __forceinline__ int fill(int cell, std::uint64_t packed, int lanes) {
    const auto count = static_cast<int>(packed >> PackedCases::kCountShift);
    const int end = sumUpToLane(count);
    const std::uint32_t sided = EdgeRuns::withSides(cell);
    // Every lane writes five, from the last back, so the next lanes overwrite those it has too
    // many.
    std::uint32_t* own = entries + (end - count);
#pragma unroll
    for (int i = kMaxCellTriangles - 1; i >= 0; --i) {
      const auto edges = static_cast<std::uint32_t>(packed >> PackedCases::kTriangleBits * i);
      __syncwarp();
      own[i] = (edges << kEdgesShift) + sided;
    }
    __syncwarp();
    return __shfl_sync(kAllLanes, end, lanes - 1);
  }
};

/// Ten triangles are written at once. Two lanes rest, so that the others keep to one corner each.
/// A shuffle looks up the step to an edge. It reads five bits, one more than an edge has, so lane i
/// holds that of edge i % 16.
__device__ __forceinline__ void writeQueued(const TriangleQueue& queue, int count,
                                            unsigned own_step, const EdgeRuns& edges,
                                            Triangle* triangles) {
  constexpr int kAtOnce = kWarpLanes / 3;
  constexpr int kInFlight = 2;
  const int own = laneIndex() / 3;
  const int end = own < kAtOnce ? count - own : 0;
  const int shift = queue.kEdgesShift + 4 * (laneIndex() % 3);
  std::uint32_t* out = reinterpret_cast<std::uint32_t*>(triangles) + laneIndex();
#pragma unroll
  for (int done = 0; done < queue.kMost; done += kInFlight * kAtOnce) {
    if (done >= count) break;
    std::uint32_t entries[kInFlight];
    unsigned steps[kInFlight];
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) {
      const int first = done + i * kAtOnce;
      entries[i] = first < end ? queue.entries[first + own] : 0;
      steps[i] = __shfl_sync(kAllLanes, own_step, static_cast<int>(entries[i] >> shift));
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
  const std::uint64_t* cases = kPackedCases.cases[mirrored];
  const unsigned own_step = __ldg(&kPackedCases.steps[laneIndex() % 16]);
  RunWalk walk = map.walkCells(order);
  const int cell_count = map.cellCount();
  for (int done = 0; done < cell_count; done += kWarpLanes) {
    const int lanes = min(cell_count - done, kWarpLanes);
    const int cell = walk.next(done, lanes);
    const Bits* layers = &map.bits.layers[cell >> 6];
    const int count =
        queue.fill(cell, __ldg(cases + caseOf(layers[0], layers[1], cell & 63)), lanes);
    writeQueued(queue, count, own_step, map.edges, triangles);
    triangles += count;
  }
}

}  // namespace metamarch::gpu
