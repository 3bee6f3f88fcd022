// Writes a brick's vertices, one in each lane.
#pragma once

#include "core/edge_samples.hpp"
#include "cuda/brick_map.cuh"
#include "cuda/crowd.cuh"

namespace metamarch::gpu {

/// Vectors pass through here so that they leave as consecutive floats, not with a stride of three.
struct VertexStage {
  float2 components[3 * kWarpLanes];  ///< Of a position and of its normal.
};

template <class Sample, EdgeRead Mode>
struct VolumePlacer {
  static constexpr bool kIsField = false;
  VolumeReader<Sample> reader;
  Int3 first;

  __device__ __forceinline__ bool mayHaveCaps() const { return Mode != EdgeRead::kInner; }

  __device__ __forceinline__ scalar::Crossing place(const scalar::Edge& edge, int id,
                                                    const Level& level, scalar::Triple&) const {
    const EdgeSamples read = reader.template read<Mode>(first, id, level);
    return scalar::interpolate(edge, read.height, read.drop, scalar::spread(read.at_start),
                               scalar::spread(read.at_end));
  }
};

/// `Blends` colours or an attribute.
template <class Field, bool Blends, class List = NearbyList>
struct FieldPlacer {
  static constexpr bool kIsField = true;
  Nearby<Field, List> nearby;

  __device__ __forceinline__ bool mayHaveCaps() const { return true; }

  __device__ __forceinline__ scalar::Crossing place(const scalar::Edge& edge, int,
                                                    const Level& level, scalar::Triple& color) {
    if constexpr (std::is_same_v<List, CrowdList>) {
      NearEdge near_edge(nearby, edge);
      return scalar::refine<Field, Blends>(near_edge, edge, level, color);
    } else {
      return scalar::refine<Field, Blends>(nearby, edge, level, color);
    }
  }
};

/// Stores the first `count` lanes' vectors from vertex `first` on.
__device__ __forceinline__ void storeVectors(scalar::Triple position, scalar::Triple normal,
                                             std::uint32_t first, int count, VertexStage& stage,
                                             const VertexArrays& out) {
  __syncwarp();
  stage.components[3 * laneIndex()] = {position.x, normal.x};
  stage.components[3 * laneIndex() + 1] = {position.y, normal.y};
  stage.components[3 * laneIndex() + 2] = {position.z, normal.z};
  __syncwarp();
  const std::size_t own = std::size_t{first} * 3 + laneIndex();
#pragma unroll
  for (int i = 0; i < 3 * kWarpLanes; i += kWarpLanes) {
    const float2 pair = stage.components[i + laneIndex()];
    if (laneIndex() < 3 * count - i) {
      reinterpret_cast<float*>(out.positions)[own + i] = pair.x;
      if (out.normals != nullptr) reinterpret_cast<float*>(out.normals)[own + i] = pair.y;
    }
  }
}

__device__ __forceinline__ void storeAttribute(const VertexArrays& out, std::size_t vertex,
                                               scalar::Triple value) {
  float* to = out.attribute + vertex * out.components;
  to[0] = value.x;
  if (out.components == 1) return;
  to[1] = value.y;
  to[2] = value.z;
}

template <class Placer>
__device__ __forceinline__ void writeVertices(const Setting& setting, const BrickMap& map,
                                              Int3 first, int vertex_count, Placer placer,
                                              RunWalk::Order& order, VertexStage& stage,
                                              const VertexArrays& out) {
  RunWalk walk = map.walkEdges(order);
  std::uint32_t index = map.firstVertex();
  for (int left = vertex_count; left > 0; left -= kWarpLanes, index += kWarpLanes) {
    const int count = min(left, kWarpLanes);
    const int id = walk.next(index, count);
    scalar::Edge edge =
        scalar::directedEdge(setting.lattice.dims, scalar::sampleAt(first + edgeSample(id)),
                             static_cast<float>(edgeAxisOf(id)), startsInside(map.bits, id));
    if (!placer.mayHaveCaps()) edge.cap = false;
    if constexpr (Placer::kIsField) edge = scalar::inField(setting.lattice, edge);
    scalar::Triple color{out.unreached(), out.unreached(), out.unreached()};
    const scalar::Crossing at = placer.place(edge, id, setting.level, color);
    const float distance = scalar::vertexDistance(setting.placement, edge, at.along);
    const scalar::Triple outward = scalar::vertexNormals(setting.placement, edge, at.gradient);

    if (laneIndex() < count) {
      const std::size_t own = index + laneIndex();
      if (Placer::kIsField && out.colors != nullptr) out.colors[own] = scalar::srgbColor(color);
      if (Placer::kIsField && out.attribute != nullptr) storeAttribute(out, own, color);
      if (out.crossings != nullptr)
        out.crossings[own] = {{outward.x, outward.y, outward.z}, distance};
      if (out.edges != nullptr) {
        out.edges[own] = gridEdge(first, id, scalar::fromEdgeStart(edge, distance));
      }
    }
    if (out.positions == nullptr) continue;
    storeVectors(scalar::vertexPosition(setting.placement, edge, distance), outward, index, count,
                 stage, out);
  }
}

}  // namespace metamarch::gpu
