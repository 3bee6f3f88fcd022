// Binary PLY.
#include <limits>
#include <set>
#include <string>

#include "io/failure.hpp"
#include "io/write/names.hpp"
#include "io/write/record_writer.hpp"
#include "mesh/geometry.hpp"
#include "mesh/parts.hpp"

namespace metamarch::io {
namespace {

/// The vertex property `label`.
struct LabelProperty {
  const char* type = "int";
  std::vector<std::uint32_t> of_part;
  std::string comments;  ///< Give the true labels, if these are not.
};

LabelProperty labelPropertyOf(const std::vector<Part>& parts) {
  LabelProperty property;
  bool fits_int = true;
  bool fits_uint = true;
  for (const Part& part : parts) {
    const auto [magnitude, negative] = part.label;
    fits_int = fits_int && magnitude <= (negative ? 0x80000000U : 0x7fffffffU);
    fits_uint = fits_uint && !negative && magnitude <= 0xffffffffU;
    property.of_part.push_back(negative ? 0 - magnitude : magnitude);
  }
  const bool distinct =
      std::set(property.of_part.begin(), property.of_part.end()).size() == parts.size();
  if (distinct && (fits_int || fits_uint)) {
    if (!fits_int) property.type = "uint";
    return property;
  }
  for (std::size_t i = 0; i < parts.size(); ++i) {
    property.of_part[i] = i + 1;
    property.comments += "comment part " + std::to_string(i + 1) + " has label " +
                         toString(parts[i].label) + " in layer " + std::to_string(parts[i].layer) +
                         '\n';
  }
  return property;
}

}  // namespace

void writePly(const Mesh& mesh, bool quads, RecordWriter& writer) {
  const bool far = mesh.origin != Vec3{};
  const bool has_normals = !mesh.normals.empty();
  const bool has_colors = !mesh.colors.empty();
  std::string header = "ply\nformat binary_little_endian 1.0\ncomment made by metamarch\n";
  const LabelProperty labels = labelPropertyOf(mesh.parts);
  const Array<std::uint32_t> parts = partOfEachVertex(mesh);
  header += labels.comments;
  std::set<std::string> declared;
  const auto declare = [&](const char* type, std::initializer_list<std::string> names) {
    for (const std::string& name : names) {
      if (!declared.insert(name).second) fail("two properties would be named " + quote(name));
      header += std::string("property ") + type + ' ' + name + '\n';
    }
  };
  header += "element vertex " + std::to_string(mesh.positions.size()) + '\n';
  declare(far ? "double" : "float", {"x", "y", "z"});
  if (has_normals) declare("float", {"nx", "ny", "nz"});
  if (has_colors) declare("uchar", {"red", "green", "blue"});
  if (parts.size() > 0) declare(labels.type, {"label"});
  std::size_t record_bytes = sizeof(Vec3) + sizeof(Vec3f) + 3 + sizeof(std::uint32_t);
  for (const Attribute& attribute : mesh.attributes) {
    const std::string name = attributeWord(attribute);
    if (attribute.components == 1) declare("float", {name});
    if (attribute.components == 3) declare("float", {name + "_x", name + "_y", name + "_z"});
    record_bytes += attribute.components * sizeof(float);
  }
  const std::size_t faces = mesh.triangles.size() / (quads ? 2 : 1);
  header += "element face " + std::to_string(faces) + '\n';
  // Some readers know only int.
  const bool fits_int = mesh.positions.size() <= std::numeric_limits<std::int32_t>::max();
  declare(fits_int ? "list uchar int" : "list uchar uint", {"vertex_indices"});
  writer.text(header + "end_header\n");

  writer.expect(mesh.positions.size() + faces);
  writer.records(mesh.positions.size(), record_bytes, [&](auto i, char* out) {
    out = far ? put(out, worldPosition(mesh, i)) : put(out, mesh.positions[i]);
    if (has_normals) out = put(out, mesh.normals[i]);
    if (has_colors)
      out = put(out, std::array{mesh.colors[i].r, mesh.colors[i].g, mesh.colors[i].b});
    if (parts.size() > 0) out = put(out, labels.of_part[parts[i]]);
    for (const auto& [name, components, values] : mesh.attributes) {
      for (int c = 0; c < components; ++c) out = put(out, values[i * components + c]);
    }
    return out;
  });
  writer.records(faces, 1 + 4 * sizeof(std::uint32_t), [&](auto i, char* out) {
    if (quads) return put(put(out, std::uint8_t{4}), quadAt(mesh, i));
    return put(put(out, std::uint8_t{3}), mesh.triangles[i]);
  });
}

}  // namespace metamarch::io
