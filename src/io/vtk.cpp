// Legacy VTK: structured points are a volume, and the points of any other data set are particles.
#include <algorithm>

#include "io/failure.hpp"
#include "io/particles/column_roles.hpp"
#include "io/text.hpp"
#include "io/volume/stored_volume.hpp"
#include "io/vtk_parser.hpp"

namespace metamarch::io {
namespace {

/// SCALARS before a FIELD's arrays, and one component before several.
const VtkArray& bestArray(const std::vector<VtkArray>& arrays) {
  return *std::min_element(arrays.begin(), arrays.end(), [](const auto& a, const auto& b) {
    return std::pair(a.components > 1, a.section == "field") <
           std::pair(b.components > 1, b.section == "field");
  });
}

Reader openVolume(const VtkFile& file) {
  if (!file.dims) fail("STRUCTURED_POINTS has no DIMENSIONS; the file may be truncated");
  const bool on_cells = file.point_data.empty();  // Then samples stand at the cells' centres.
  const std::vector<VtkArray>& arrays = on_cells ? file.cell_data : file.point_data;
  if (arrays.empty()) fail("there are no SCALARS to mesh; the file may be truncated");
  const VtkArray& array = bestArray(arrays);

  StoredVolume stored;
  stored.data = array.data;
  stored.scalar = array.scalar;
  stored.big_endian = array.big_endian;
  stored.axes = {{array.components}};
  stored.setColumn(3, file.origin);
  for (int i = 0; i < 3; ++i) {
    stored.axes.push_back({(*file.dims)[i] - on_cells, i});
    const auto& direction = file.direction;
    stored.setColumn(i, Vec3{direction[i], direction[3 + i], direction[6 + i]}, file.spacing[i]);
    for (auto& row : stored.transform) row[3] += row[i] * (file.first_index[i] + 0.5 * on_cells);
  }
  if (stored.sampleCount() / array.components != array.tuples) {
    fail("DIMENSIONS promise " + std::to_string(stored.sampleCount() / array.components) +
         " samples, but the data has " + std::to_string(array.tuples));
  }
  if (arrays.size() > 1) {
    stored.warnings.emplace_back("it has several arrays; took " + quote(array.name));
  }
  return volumeReader(std::move(stored));
}

Reader openParticles(const VtkFile& file) {
  if (!file.points) fail("there are no POINTS; the file may be truncated");
  const VtkArray& points = *file.points;
  if (points.components != 3) fail("the POINTS are not numbers");
  ParticleColumns columns{points.tuples, {points.column(0), points.column(1), points.column(2)}};
  for (const VtkArray& array : file.point_data) {
    if (array.tuples != points.tuples) fail("POINT_DATA and POINTS give different counts");
    const std::string_view name = array.name;
    const ColumnRoles roles = findRoles({&name, 1});
    if (array.components == 1 && roles.radius && keyOf(name) != "r") {
      columns.radius = array.column(0);
      columns.radius_factor = roles.radius_factor;
    }
    if (array.components >= 3 &&
        (array.section == "colorscalars" || isOneOf(keyOf(name), "color colors colour rgb rgba"))) {
      columns.color = {array.column(0), array.column(1), array.column(2)};
    }
  }
  ParsedFrame frame = particlesFrom(columns);
  if (file.dataset == "structuredgrid") {
    frame.warnings.emplace_back("took the STRUCTURED_GRID's points as particles, not as a volume");
  }
  return readerOf({std::move(frame)});
}

}  // namespace

Reader openVtk(const OpenFile& file) {
  const VtkFile parsed = parseVtk(file.bytes);
  return parsed.dataset == "structuredpoints" ? openVolume(parsed) : openParticles(parsed);
}

}  // namespace metamarch::io
