// Wavefront OBJ, with sRGB colours after each position, as Blender and MeshLab read them.
#include "io/write/names.hpp"
#include "io/write/record_writer.hpp"
#include "mesh/geometry.hpp"
#include "mesh/parts.hpp"

namespace metamarch::io {
namespace {

template <class Number>
char* putNumbers(char* out, const std::array<Number, 3>& numbers) {
  for (const Number number : numbers) out = putNumber(put(out, ' '), number);
  return out;
}

/// Four decimals give the byte back, whether a reader rounds or truncates.
char* putColor(char* out, Color color) {
  for (const int channel : {color.r, color.g, color.b}) {
    const int ten_thousandths = (channel * 10000 + 254) / 255;
    out = putNumber(put(out, ' '), static_cast<float>(ten_thousandths) / 10000);
  }
  return out;
}

template <std::size_t Corners>
char* putFace(char* out, const std::array<std::uint32_t, Corners>& corners, bool with_normals) {
  out = put(out, 'f');
  for (const std::uint64_t index : corners) {
    char* digits = put(out, ' ');
    out = putNumber(digits, index + 1);
    if (with_normals) out = std::copy(digits, out, put(out, std::array{'/', '/'}));
  }
  return put(out, '\n');
}

void writeObjPart(const Mesh& mesh, const PartRange& range, bool quads, RecordWriter& writer) {
  const bool far = mesh.origin != Vec3{};
  const bool has_normals = !mesh.normals.empty();
  writer.records(range.vertices, 7 * kMaxDigits, [&](std::size_t i, char* out) {
    i += range.first_vertex;
    out = put(out, 'v');
    out = far ? putNumbers(out, worldPosition(mesh, i)) : putNumbers(out, mesh.positions[i]);
    if (!mesh.colors.empty()) out = putColor(out, mesh.colors[i]);
    return put(out, '\n');
  });
  writer.records(has_normals ? range.vertices : 0, 4 * kMaxDigits, [&](std::size_t i, char* out) {
    out = put(out, std::array{'v', 'n'});
    return put(putNumbers(out, mesh.normals[range.first_vertex + i]), '\n');
  });
  writer.records(range.triangles / (quads ? 2 : 1), 4 * kMaxDigits, [&](std::size_t i, char* out) {
    return quads ? putFace(out, quadAt(mesh, range.first_triangle / 2 + i), has_normals)
                 : putFace(out, mesh.triangles[range.first_triangle + i], has_normals);
  });
}

}  // namespace

void writeObj(const Mesh& mesh, bool quads, RecordWriter& writer) {
  writer.text("# made by metamarch\n");
  writer.expect(mesh.positions.size() + mesh.normals.size() +
                mesh.triangles.size() / (quads ? 2 : 1));
  // Readers merge objects of one name. A backslash would join lines, and # would start a comment.
  const std::vector<std::string> titles = distinctTitles(
      mesh.parts, [](std::string title) { return replacing(std::move(title), "\\#"); });
  const std::vector<PartRange> ranges = partRanges(mesh);
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    if (!titles.empty()) writer.text("o " + titles[i] + '\n');
    writeObjPart(mesh, ranges[i], quads, writer);
  }
}

}  // namespace metamarch::io
