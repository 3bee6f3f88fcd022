// Binary glTF 2.0: a JSON chunk, and then one buffer with each array in turn.
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "core/color.hpp"
#include "io/failure.hpp"
#include "io/write/record_writer.hpp"
#include "mesh/geometry.hpp"

namespace metamarch::io {
namespace {

using Json = nlohmann::json;

// glTF takes these numbers from OpenGL.
constexpr int kUnsignedShort = 5123;
constexpr int kUnsignedInt = 5125;
constexpr int kFloat = 5126;
constexpr int kVertexBuffer = 34962;
constexpr int kIndexBuffer = 34963;

/// glTF's colours are linear, and 8 bits of that would band in the shadows.
using LinearColor = std::array<std::uint16_t, 4>;

/// Describes the arrays in the order that they are written, and returns their size in bytes.
std::size_t describeMesh(const Mesh& mesh, Json& gltf) {
  std::size_t offset = 0;
  const auto add = [&](std::size_t count, std::size_t size, const char* type, int component) {
    const std::size_t index = gltf["accessors"].size();
    gltf["bufferViews"].push_back(
        {{"buffer", 0},
         {"byteOffset", offset},
         {"byteLength", count * size},
         {"target", component == kUnsignedInt ? kIndexBuffer : kVertexBuffer}});
    gltf["accessors"].push_back(
        {{"bufferView", index}, {"count", count}, {"type", type}, {"componentType", component}});
    offset += count * size;
    return index;
  };
  const std::size_t vertices = mesh.positions.size();
  Json& primitive = gltf["meshes"][0]["primitives"][0];
  primitive["attributes"]["POSITION"] = add(vertices, sizeof(Vec3f), "VEC3", kFloat);
  const Box box = boxOf(mesh.positions);
  gltf["accessors"].back().update({{"min", box.min}, {"max", box.max}});
  if (!mesh.normals.empty()) {
    primitive["attributes"]["NORMAL"] = add(vertices, sizeof(Vec3f), "VEC3", kFloat);
  }
  if (!mesh.colors.empty()) {
    primitive["attributes"]["COLOR_0"] = add(vertices, sizeof(LinearColor), "VEC4", kUnsignedShort);
    gltf["accessors"].back()["normalized"] = true;
  }
  for (const Attribute& attribute : mesh.attributes) {
    const std::string name = '_' + attributeWord(attribute);  // glTF keeps other names for itself.
    if (primitive["attributes"].contains(name))
      fail("two attributes would be named " + quote(name));
    primitive["attributes"][name] = add(vertices, attribute.components * sizeof(float),
                                        attribute.components == 1 ? "SCALAR" : "VEC3", kFloat);
  }
  primitive["indices"] = add(3 * mesh.triangles.size(), 4, "SCALAR", kUnsignedInt);
  primitive["material"] = 0;  // Without one, a viewer shows bare metal.
  gltf["materials"][0]["pbrMetallicRoughness"] = {{"metallicFactor", 0}, {"roughnessFactor", 0.4}};
  gltf["buffers"][0]["byteLength"] = offset;
  gltf["nodes"][0]["mesh"] = 0;
  return offset;
}

std::string words(std::initializer_list<std::size_t> values) {
  std::string bytes(4 * values.size(), '\0');
  char* out = bytes.data();
  for (const std::size_t value : values) out = put(out, static_cast<std::uint32_t>(value));
  return bytes;
}

template <class T>
void writeArray(const std::vector<T>& array, RecordWriter& writer) {
  writer.records(array.size(), sizeof(T), [&](auto i, char* out) { return put(out, array[i]); });
}

void writeColors(const std::vector<Color>& colors, RecordWriter& writer) {
  std::array<std::uint16_t, 256> linear{};
  for (std::size_t srgb = 0; srgb < linear.size(); ++srgb) {
    linear[srgb] = static_cast<std::uint16_t>(std::lround(65535 * linearChannel(srgb)));
  }
  writer.records(colors.size(), sizeof(LinearColor), [&](std::size_t i, char* out) {
    const Color color = colors[i];
    return put(out, LinearColor{linear[color.r], linear[color.g], linear[color.b], 65535});
  });
}

}  // namespace

void writeGlb(const Mesh& mesh, RecordWriter& writer) {
  Json gltf = {{"asset", {{"version", "2.0"}, {"generator", "metamarch"}}}, {"scene", 0}};
  gltf["scenes"][0]["nodes"][0] = 0;
  gltf["nodes"][0]["name"] = "surface";
  if (mesh.origin != Vec3{}) gltf["nodes"][0]["translation"] = mesh.origin;
  // glTF allows no empty array, so an empty mesh is a node with nothing on it.
  const std::size_t buffer = mesh.triangles.empty() ? 0 : describeMesh(mesh, gltf);
  std::string json = gltf.dump();
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const std::size_t size = 12 + 8 + json.size() + (buffer > 0 ? 8 + buffer : 0);
  checkLimit(size, std::numeric_limits<std::uint32_t>::max(), "bytes for GLB (PLY has no limit)");
  writer.text("glTF" + words({2, size, json.size()}) + "JSON" + json);
  if (buffer == 0) return;

  writer.text(words({buffer}) + std::string("BIN\0", 4));
  std::size_t records =
      mesh.positions.size() + mesh.normals.size() + mesh.colors.size() + mesh.triangles.size();
  for (const Attribute& attribute : mesh.attributes) records += attribute.values.size();
  writer.expect(records);
  writeArray(mesh.positions, writer);
  writeArray(mesh.normals, writer);
  writeColors(mesh.colors, writer);
  for (const Attribute& attribute : mesh.attributes) writeArray(attribute.values, writer);
  writeArray(mesh.triangles, writer);
}

}  // namespace metamarch::io
