// Binary PLY.
#include <limits>
#include <set>
#include <string>

#include "io/failure.hpp"
#include "io/write/record_writer.hpp"
#include "mesh/geometry.hpp"

namespace metamarch::io {

void writePly(const Mesh& mesh, RecordWriter& writer) {
  const bool far = mesh.origin != Vec3{};
  const bool has_normals = !mesh.normals.empty();
  const bool has_colors = !mesh.colors.empty();
  std::string header = "ply\nformat binary_little_endian 1.0\ncomment made by metamarch\n";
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
  std::size_t record_bytes = sizeof(Vec3) + sizeof(Vec3f) + 3;
  for (const Attribute& attribute : mesh.attributes) {
    const std::string name = attributeWord(attribute);
    if (attribute.components == 1) declare("float", {name});
    if (attribute.components == 3) declare("float", {name + "_x", name + "_y", name + "_z"});
    record_bytes += attribute.components * sizeof(float);
  }
  header += "element face " + std::to_string(mesh.triangles.size()) + '\n';
  // Some readers know only int.
  const bool fits_int = mesh.positions.size() <= std::numeric_limits<std::int32_t>::max();
  declare(fits_int ? "list uchar int" : "list uchar uint", {"vertex_indices"});
  writer.text(header + "end_header\n");

  writer.expect(mesh.positions.size() + mesh.triangles.size());
  writer.records(mesh.positions.size(), record_bytes, [&](auto i, char* out) {
    out = far ? put(out, worldPosition(mesh, i)) : put(out, mesh.positions[i]);
    if (has_normals) out = put(out, mesh.normals[i]);
    if (has_colors)
      out = put(out, std::array{mesh.colors[i].r, mesh.colors[i].g, mesh.colors[i].b});
    for (const auto& [name, components, values] : mesh.attributes) {
      for (int c = 0; c < components; ++c) out = put(out, values[i * components + c]);
    }
    return out;
  });
  writer.records(mesh.triangles.size(), 1 + sizeof(Triangle), [&](auto i, char* out) {
    return put(put(out, std::uint8_t{3}), mesh.triangles[i]);
  });
}

}  // namespace metamarch::io
