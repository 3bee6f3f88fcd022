// Writes a brick's triangles, 32 cells at a time. Lanes first take a cell each and queue its
// triangles, then take an index each, so that every store is coalesced.
#pragma once

#include "cuda/brick_map.cuh"

namespace metamarch::gpu {

/// In global memory: lanes read different rows, which constant memory would serve one by one.
static __device__ const CornerTable kDeviceCorners = kCornerTable;

/// An entry for each triangle of a batch of cells, from which a lane finds the edge under a corner:
///
///   bits  31 ... 16 | 15 ... 0
///          offset   | the cell's id
///
/// The corners of the batch are numbered from 0, and the table's entry for corner c is at
/// c + offset - kBias. For example, a cell of case 5 that comes after 4 triangles starts at corner
/// 12, and its row of the table at entry 5 * 16 = 80, so its offset is 80 - 12 + kBias.
struct TriangleQueue {
  std::uint32_t entries[kWarpLanes * kMaxCellTriangles];
};

__device__ __forceinline__ void writeTriangles(const BrickMap& map, bool mirrored,
                                               TriangleQueue& queue, Triangle* triangles) {
  constexpr int kBias = 512;  // Keeps a queued offset positive.
  constexpr int kRowLength = sizeof(CaseCorners) / sizeof(std::uint16_t);
  const CaseCorners* cases = kDeviceCorners.cases[mirrored];
  const auto* table = reinterpret_cast<const std::uint16_t*>(cases);
  auto* out = reinterpret_cast<std::uint32_t*>(triangles);
  const int cell_count = map.cellCount();

  for (int done = 0; done < cell_count; done += kWarpLanes) {
    int count = 0;
    std::uint32_t entry = 0;
    if (done + laneIndex() < cell_count) {
      const int cell = map.cell(done + laneIndex());
      const Bits* layers = &map.bits.layers[cell >> 6];
      const int inside = caseOf(layers[0], layers[1], cell & 63);
      count = __ldg(&cases[inside].triangle_count);
      entry = cell | inside * kRowLength << 16;
    }

    // A count has three bits, so three ballots make a scan.
    int before = 0;
    unsigned total = 0;
#pragma unroll
    for (int bit = 0; bit < 3; ++bit) {
      const unsigned ballot = __ballot_sync(kAllLanes, count >> bit & 1);
      before += votesBefore(ballot) << bit;
      total += __popc(ballot) << bit;
    }
    entry += (kBias - 3 * before) << 16;
    __syncwarp();
#pragma unroll
    for (int i = 0; i < kMaxCellTriangles; ++i) {
      if (i < count) queue.entries[before + i] = entry;
    }
    __syncwarp();

#pragma unroll 2
    for (unsigned corner = laneIndex(); corner < 3 * total; corner += kWarpLanes) {
      const std::uint32_t queued = queue.entries[corner * 171 >> 9];  // corner / 3, below 512.
      const int id = (queued & 0xFFFF) + __ldg(table + ((queued >> 16) + corner - kBias));
      out[corner] = map.indices.at(VertexIndices::runOf(id), id & 63);
    }
    out += 3 * total;
  }
}

}  // namespace metamarch::gpu
