#include "cuda/device_mesh.hpp"

#include <algorithm>

namespace metamarch::gpu {

MeshBuffers DeviceMesh::reserve(std::size_t vertices, std::size_t triangles, bool colored) {
  MeshBuffers buffers{positions_.reserve<Vec3f>(vertices), normals_.reserve<Vec3f>(vertices),
                      nullptr, triangles_.reserve<Triangle>(triangles)};
  buffers.vertex_capacity = std::min(positions_.bytes(), normals_.bytes()) / sizeof(Vec3f);
  buffers.triangle_capacity = triangles_.bytes() / sizeof(Triangle);
  if (colored) buffers.colors = colors_.reserve<Color>(buffers.vertex_capacity);
  return buffers;
}

void DeviceMesh::copyTo(const MeshBuffers& host, const MeshInfo& info, Staging& staging) const {
  staging.download(positions_, info.vertices, host.positions);
  staging.download(normals_, info.vertices, host.normals);
  staging.download(colors_, info.vertices, host.colors);
  staging.download(triangles_, info.triangles, host.triangles);
}

}  // namespace metamarch::gpu
