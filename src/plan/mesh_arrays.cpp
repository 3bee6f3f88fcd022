#include "plan/mesh_arrays.hpp"

#include <algorithm>

#include "base/host_memory.hpp"

namespace metamarch {
namespace {

template <class Item>
void resize(std::vector<Item>& items, std::size_t count) {
  if (count > items.capacity()) {
    // An animation grows a little at a time. The old contents are not worth copying.
    const std::size_t room = items.capacity() == 0 ? count : count + count / 8;
    items = std::vector<Item>();
    items.reserve(room);
    preferHugePages(items.data(), room * sizeof(Item));
  }
  items.resize(count);
}

template <class Item>
Item* dataOrNull(std::vector<Item>& items) {
  return items.empty() ? nullptr : items.data();
}

}  // namespace

MeshBuffers MeshArrays::reserve(std::size_t vertices, std::size_t triangles, bool colored) {
  mesh_.attributes.resize(channels_.attributes.size());
  for (std::size_t i = 0; i < mesh_.attributes.size(); ++i) {
    mesh_.attributes[i].name = channels_.attributes[i].name;
    mesh_.attributes[i].components = channels_.attributes[i].components;
  }
  const auto for_each_array = [&](const auto& visit) {
    visit(mesh_.positions, vertices);
    visit(mesh_.normals, channels_.normals ? vertices : 0);
    visit(mesh_.colors, colored ? vertices : 0);
    visit(mesh_.edges, channels_.edges ? vertices : 0);
    visit(mesh_.triangles, triangles);
    for (Attribute& each : mesh_.attributes) visit(each.values, vertices * each.components);
  };
  std::size_t growth = 0;
  for_each_array([&](const auto& items, std::size_t count) {
    growth += sizeof(items[0]) * (count - std::min(count, items.capacity()));
  });
  requireHostMemory(growth, "the mesh");
  for_each_array([](auto& items, std::size_t count) { resize(items, count); });

  attributes_.clear();
  for (Attribute& each : mesh_.attributes) attributes_.push_back(each.values.data());
  return {mesh_.positions.data(),
          dataOrNull(mesh_.normals),
          dataOrNull(mesh_.colors),
          mesh_.triangles.data(),
          vertices,
          triangles,
          dataOrNull(mesh_.edges),
          attributes_};
}

}  // namespace metamarch
