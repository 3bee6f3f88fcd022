// Wavefront OBJ, with sRGB colours after each position, as Blender and MeshLab read them.
#include <charconv>

#include "io/write/record_writer.hpp"
#include "mesh/geometry.hpp"

namespace metamarch::io {
namespace {

constexpr std::size_t kMaxDigits = 25;  // "-2.2250738585072014e-308"

/// The shortest digits that read back exactly.
template <class Number>
char* putNumbers(char* out, const std::array<Number, 3>& numbers) {
  for (const Number number : numbers) {
    *out++ = ' ';
    out = std::to_chars(out, out + kMaxDigits, number).ptr;
  }
  return out;
}

/// Four decimals give the byte back, whether a reader rounds or truncates.
char* putColor(char* out, Color color) {
  for (const int channel : {color.r, color.g, color.b}) {
    const int ten_thousandths = (channel * 10000 + 254) / 255;
    *out++ = ' ';
    out = std::to_chars(out, out + kMaxDigits, static_cast<float>(ten_thousandths) / 10000).ptr;
  }
  return out;
}

}  // namespace

void writeObj(const Mesh& mesh, RecordWriter& writer) {
  const bool far = mesh.origin != Vec3{};
  writer.text("# made by metamarch\n");
  writer.expect(mesh.positions.size() + mesh.normals.size() + mesh.triangles.size());
  writer.records(mesh.positions.size(), 7 * kMaxDigits, [&](std::size_t i, char* out) {
    out = put(out, 'v');
    out = far ? putNumbers(out, worldPosition(mesh, i)) : putNumbers(out, mesh.positions[i]);
    if (!mesh.colors.empty()) out = putColor(out, mesh.colors[i]);
    return put(out, '\n');
  });
  writer.records(mesh.normals.size(), 4 * kMaxDigits, [&](std::size_t i, char* out) {
    return put(putNumbers(put(out, std::array{'v', 'n'}), mesh.normals[i]), '\n');
  });
  writer.records(mesh.triangles.size(), 4 * kMaxDigits, [&](std::size_t i, char* out) {
    out = put(out, 'f');
    for (const std::uint64_t index : mesh.triangles[i]) {
      char* digits = put(out, ' ');
      out = std::to_chars(digits, digits + kMaxDigits, index + 1).ptr;
      if (!mesh.normals.empty()) out = std::copy(digits, out, put(out, std::array{'/', '/'}));
    }
    return put(out, '\n');
  });
}

}  // namespace metamarch::io
