#include "cuda/device_memory.hpp"

#include <algorithm>
#include <deque>

#include "plan/device.hpp"
#include "plan/volume_view.hpp"

namespace metamarch::gpu {

MeshBuffers DeviceArrays::reserve(std::size_t vertices, std::size_t triangles, bool colored) {
  MeshBuffers buffers{.positions = positions_.reserve<Vec3f>(vertices),
                      .triangles = triangles_.reserve<Triangle>(triangles)};
  const std::size_t room = buffers.vertex_capacity = positions_.bytes() / sizeof(Vec3f);
  buffers.triangle_capacity = triangles_.bytes() / sizeof(Triangle);
  if (channels.normals) buffers.normals = normals_.reserve<Vec3f>(room);
  if (colored) buffers.colors = colors_.reserve<Color>(room);
  if (channels.edges) buffers.edges = edges_.reserve<GridEdge>(room);

  attributes_.resize(channels.attributes.size());
  attribute_list_.clear();
  for (std::size_t i = 0; i < attributes_.size(); ++i) {
    attribute_list_.push_back(
        attributes_[i].reserve<float>(room * channels.attributes[i].components));
  }
  buffers.attributes = attribute_list_;
  return buffers;
}

void DeviceArrays::download(const MeshInfo& info, const MeshBuffers& host, CUstream_st* stream) {
  staging_.download(positions_, info.vertices, host.positions, stream);
  staging_.download(normals_, info.vertices, host.normals, stream);
  staging_.download(colors_, info.vertices, host.colors, stream);
  staging_.download(edges_, info.vertices, host.edges, stream);
  staging_.download(triangles_, info.triangles, host.triangles, stream);
  for (std::size_t i = 0; i < host.attributes.size(); ++i) {
    staging_.download(attributes_[i], info.vertices * channels.attributes[i].components,
                      host.attributes[i], stream);
  }
}

std::unique_ptr<MeshStore> makeMeshStore() {
  return std::make_unique<DeviceArrays>();
}

void runOnDevice(int device, const std::function<void()>& work) {
  const DeviceScope scope(device);
  work();
}

std::shared_ptr<void> allocateBytes(std::size_t bytes) {
  const auto buffer = std::make_shared<DeviceBuffer>();
  return {buffer, buffer->reserve<char>(bytes)};
}

void copyToHost(const void* from, void* to, std::size_t bytes, CUstream_st* stream) {
  constexpr const char* kAction = "copy an array from the GPU";
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream), kAction);
  wait(stream, kAction);
}

Volume copyToDevice(const Volume& volume, CUstream_st* stream) {
  const auto buffers = std::make_shared<std::deque<DeviceBuffer>>();
  Staging staging;
  Volume copy = volume;
  const auto move = [&](const void*& data) {
    VolumeSource layer = sourceOf(volume);
    layer.data = data;
    layer = staging.upload(layer, toInt3(volume.dims), buffers->emplace_back(), stream);
    data = layer.data;
    copy.strides = {layer.strides.x, layer.strides.y, layer.strides.z};
  };
  move(copy.data);
  std::ranges::for_each(copy.layers, move);
  wait(stream, "copy the source to the GPU");
  copy.memory = Memory::kDevice;
  copy.owner = buffers;
  return copy;
}

Particles copyToDevice(const Particles& particles, CUstream_st* stream) {
  const auto buffers = std::make_shared<std::deque<DeviceBuffer>>();
  Staging staging;
  const auto move = [&](auto& items) {
    items = {staging.upload(items.data(), items.size(), buffers->emplace_back(), stream),
             items.size()};
  };
  Particles copy = particles;
  move(copy.positions);
  move(copy.radii);
  move(copy.colors);
  for (ParticleAttribute& attribute : copy.attributes) move(attribute.values);
  wait(stream, "copy the source to the GPU");
  copy.memory = Memory::kDevice;
  copy.owner = buffers;
  return copy;
}

}  // namespace metamarch::gpu
