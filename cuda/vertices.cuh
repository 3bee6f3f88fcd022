// Writes a brick's vertices, one in each lane.
#pragma once

#include "core/edge_samples.hpp"
#include "cuda/brick_map.cuh"
#include "cuda/nearby.cuh"

namespace metamarch::gpu {

/// Vectors pass through here so that they leave as consecutive floats, not with a stride of three.
struct VertexStage {
  float positions[3 * kWarpLanes];
  float normals[3 * kWarpLanes];
};

template <class Sample>
struct VolumePlacer {
  static constexpr bool kIsField = false;
  VolumeReader<Sample> reader;
  Int3 first;
  EdgeRead mode;

  __device__ __forceinline__ scalar::Crossing place(const scalar::Edge& edge, int id,
                                                    const Level& level, scalar::Triple&) const {
    const EdgeSamples read = mode == EdgeRead::kInner
                                 ? reader.template read<EdgeRead::kInner>(first, id, level)
                             : mode == EdgeRead::kNearBorder
                                 ? reader.template read<EdgeRead::kNearBorder>(first, id, level)
                                 : reader.template read<EdgeRead::kEndsOnly>(first, id, level);
    return scalar::interpolate(edge, read.height, read.drop, scalar::spread(read.at_start),
                               scalar::spread(read.at_end));
  }
};

/// `Blends` colours or an attribute.
template <class Field, bool Blends>
struct FieldPlacer {
  static constexpr bool kIsField = true;
  Nearby<Field> nearby;

  __device__ __forceinline__ scalar::Crossing place(const scalar::Edge& edge, int,
                                                    const Level& level, scalar::Triple& color) {
    return scalar::refine<Field, Blends>(nearby, edge, level, color);
  }
};

__device__ __forceinline__ void stageVector(scalar::Triple vector, float* stage) {
  stage[3 * laneIndex()] = vector.x;
  stage[3 * laneIndex() + 1] = vector.y;
  stage[3 * laneIndex() + 2] = vector.z;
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
                                              Int3 first, Placer& placer, VertexStage& stage,
                                              const VertexArrays& out) {
  const int vertex_count = map.vertexCount();
  for (int done = 0; done < vertex_count; done += kWarpLanes) {
    const int count = min(vertex_count - done, kWarpLanes);
    const std::size_t index = map.firstVertex() + done;
    // Spare lanes repeat the last vertex, which keeps the warp together.
    const int id = map.edge(done + min(laneIndex(), count - 1));
    scalar::Edge edge =
        scalar::directedEdge(setting.lattice.dims, scalar::sampleAt(first + edgeSample(id)),
                             static_cast<float>(edgeAxisOf(id)), startsInside(map.bits, id));
    if constexpr (Placer::kIsField) edge = scalar::inField(setting.lattice, edge);
    scalar::Triple color{out.unreached(), out.unreached(), out.unreached()};
    const scalar::Crossing at = placer.place(edge, id, setting.level, color);
    const float distance = scalar::vertexDistance(setting.placement, edge, at.along);
    const scalar::Triple outward = scalar::vertexNormal(setting.placement, edge, at.gradient);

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
    __syncwarp();
    stageVector(scalar::vertexPosition(setting.placement, edge, distance), stage.positions);
    stageVector(outward, stage.normals);
    __syncwarp();
    float* positions = reinterpret_cast<float*>(out.positions + index) + laneIndex();
    float* normals = reinterpret_cast<float*>(out.normals + index) + laneIndex();
#pragma unroll
    for (int i = 0; i < 3 * kWarpLanes; i += kWarpLanes) {
      const float position = stage.positions[i + laneIndex()];
      const float normal = stage.normals[i + laneIndex()];
      if (i + laneIndex() < 3 * count) {
        positions[i] = position;
        if (out.normals != nullptr) normals[i] = normal;
      }
    }
  }
}

}  // namespace metamarch::gpu
