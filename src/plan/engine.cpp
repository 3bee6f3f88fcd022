#include "plan/engine.hpp"

#include <algorithm>
#include <limits>
#include <string>

#include "core/pruning.hpp"
#include "core/reach.hpp"

#include "base/host_memory.hpp"

namespace metamarch {

constexpr std::uint64_t kMaxVertices = std::numeric_limits<std::uint32_t>::max();

void checkVertexCount(std::uint64_t vertices) {
  if (vertices <= kMaxVertices) return;
  throw NoRoom("the mesh would have " + std::to_string(vertices) +
               " vertices, more than 32-bit indices can address");
}

void checkListed(std::uint64_t items) {
  if (items <= kMaxListed) return;
  throw Error(Error::Kind::kTooLarge,
              "too many solids overlap too much of the grid; use smaller blends or fewer samples",
              {{Parameter::kSamples}});
}

void checkBinEntries(std::uint64_t entries) {
  if (entries <= kMaxBinEntries) return;
  throw Error(Error::Kind::kTooLarge,
              "too many elements overlap too much of the grid; use a smaller radius or fewer "
              "samples");
}

MeshBuffers reserveOutput(MeshOutput& output, std::uint64_t vertices, std::uint64_t triangles,
                          const Channels& channels) {
  checkVertexCount(vertices);
  MeshBuffers buffers = output.reserve(vertices, triangles, channels.colors);
  if (buffers.positions == nullptr || (channels.normals && buffers.normals == nullptr)) {
    buffers.vertex_capacity = 0;
  }
  if (buffers.triangles == nullptr) buffers.triangle_capacity = 0;
  if (!channels.normals) buffers.normals = nullptr;
  if (!channels.colors) buffers.colors = nullptr;
  if (!channels.edges) buffers.edges = nullptr;
  buffers.attributes =
      buffers.attributes.first(std::min(buffers.attributes.size(), channels.attributes.size()));
  buffers.vertex_capacity = std::min<std::uint64_t>(buffers.vertex_capacity, kMaxVertices);
  if (buffers.vertex_capacity < vertices || buffers.triangle_capacity < triangles) {
    throw Error(Error::Kind::kTooLarge, "the output has no room for " + std::to_string(vertices) +
                                            " vertices and " + std::to_string(triangles) +
                                            " triangles");
  }
  return buffers;
}

}  // namespace metamarch
