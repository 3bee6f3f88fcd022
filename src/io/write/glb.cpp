// Binary glTF 2.0: a JSON chunk, and then one buffer with each array of each part in turn.
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "core/color.hpp"
#include "io/failure.hpp"
#include "io/write/names.hpp"
#include "io/write/record_writer.hpp"
#include "mesh/geometry.hpp"
#include "mesh/parts.hpp"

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

/// A part's colour is its material's, which a vertex's would be multiplied by.
bool hasVertexColors(const Mesh& mesh) {
  return !mesh.colors.empty() && mesh.parts.empty();
}

/// Describes a node's arrays in the order that they are written, and moves `offset` past them.
void describeMesh(const Mesh& mesh, const PartRange& range, std::size_t node, Json& gltf,
                  std::size_t& offset) {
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
  const std::size_t vertices = range.vertices;
  Json& primitive = gltf["meshes"][node]["primitives"][0];
  primitive["attributes"]["POSITION"] = add(vertices, sizeof(Vec3f), "VEC3", kFloat);
  const Box box = boxOf(std::span(mesh.positions).subspan(range.first_vertex, vertices));
  gltf["accessors"].back().update({{"min", box.min}, {"max", box.max}});
  if (!mesh.normals.empty()) {
    primitive["attributes"]["NORMAL"] = add(vertices, sizeof(Vec3f), "VEC3", kFloat);
  }
  if (hasVertexColors(mesh)) {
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
  primitive["indices"] = add(3 * range.triangles, 4, "SCALAR", kUnsignedInt);
  primitive["material"] = node;  // Without one, a viewer shows bare metal.
  gltf["materials"][node]["pbrMetallicRoughness"] = {{"metallicFactor", 0},
                                                     {"roughnessFactor", 0.4}};
  gltf["buffers"][0]["byteLength"] = offset;
  gltf["nodes"][node]["mesh"] = node;
}

void describePart(const Part& part, std::size_t node, Json& gltf) {
  const std::string title = partTitle(part);
  for (const char* list : {"nodes", "meshes", "materials"}) gltf[list][node]["name"] = title;
  // As text, since JavaScript's numbers have only 53 bits.
  gltf["nodes"][node]["extras"]["label"] = toString(part.label);
  gltf["materials"][node]["pbrMetallicRoughness"]["baseColorFactor"] = {
      linearChannel(part.color.r), linearChannel(part.color.g), linearChannel(part.color.b), 1};
}

std::string words(std::initializer_list<std::size_t> values) {
  std::string bytes(4 * values.size(), '\0');
  char* out = bytes.data();
  for (const std::size_t value : values) out = put(out, static_cast<std::uint32_t>(value));
  return bytes;
}

template <class T>
void writeArray(const std::vector<T>& array, const PartRange& range, RecordWriter& writer,
                std::size_t width = 1) {
  const std::size_t first = range.first_vertex * width;
  writer.records(array.empty() ? 0 : range.vertices * width, sizeof(T),
                 [&](auto i, char* out) { return put(out, array[first + i]); });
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
  const std::vector<PartRange> ranges = partRanges(mesh);
  std::size_t buffer = 0;
  for (std::size_t node = 0; node < ranges.size(); ++node) {
    gltf["scenes"][0]["nodes"][node] = node;
    gltf["nodes"][node]["name"] = "surface";
    if (mesh.origin != Vec3{}) gltf["nodes"][node]["translation"] = mesh.origin;
    // glTF allows no empty array, so an empty mesh is a node with nothing on it.
    if (!mesh.triangles.empty()) describeMesh(mesh, ranges[node], node, gltf, buffer);
    if (!mesh.parts.empty()) describePart(mesh.parts[node], node, gltf);
  }
  std::string json = gltf.dump();
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const std::size_t size = 12 + 8 + json.size() + (buffer > 0 ? 8 + buffer : 0);
  checkLimit(size, std::numeric_limits<std::uint32_t>::max(), "bytes for GLB (PLY has no limit)");
  writer.text("glTF" + words({2, size, json.size()}) + "JSON" + json);
  if (buffer == 0) return;

  writer.text(words({buffer}) + std::string("BIN\0", 4));
  std::size_t records = mesh.positions.size() + mesh.normals.size() + mesh.triangles.size();
  if (hasVertexColors(mesh)) records += mesh.colors.size();
  for (const Attribute& attribute : mesh.attributes) records += attribute.values.size();
  writer.expect(records);
  for (const PartRange& range : ranges) {
    writeArray(mesh.positions, range, writer);
    writeArray(mesh.normals, range, writer);
    if (hasVertexColors(mesh)) writeColors(mesh.colors, writer);
    for (const Attribute& attribute : mesh.attributes) {
      writeArray(attribute.values, range, writer, attribute.components);
    }
    writer.records(range.triangles, sizeof(Triangle), [&](std::size_t i, char* out) {
      return put(out, range.local(mesh.triangles[range.first_triangle + i]));
    });
  }
}

}  // namespace metamarch::io
