// Binary STL.
#include <limits>
#include <string>

#include "io/failure.hpp"
#include "io/write/record_writer.hpp"
#include "mesh/geometry.hpp"

namespace metamarch::io {

void writeStl(const Mesh& mesh, RecordWriter& writer) {
  checkLimit(mesh.triangles.size(), std::numeric_limits<std::uint32_t>::max(), "triangles for STL");
  std::string header = "made by metamarch";  // Never "solid", which would mean a text file.
  header.resize(84, '\0');
  put(&header[80], static_cast<std::uint32_t>(mesh.triangles.size()));
  writer.text(header);

  writer.expect(mesh.triangles.size());
  writer.records(mesh.triangles.size(), 50, [&](std::size_t i, char* out) {
    const auto [a, b, c] = mesh.triangles[i];
    const std::array corners = {stlPosition(mesh, a), stlPosition(mesh, b), stlPosition(mesh, c)};
    // From the corners as they are written, since that is what a reader checks it against.
    const Vec3 normal = areaVector(corners[0], corners[1], corners[2]);
    const double size = length(normal);
    out = put(out, narrow(scaled(normal, size > 0 ? 1 / size : 0)));
    return put(put(out, corners), std::uint16_t{0});
  });
}

}  // namespace metamarch::io
