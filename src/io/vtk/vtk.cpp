// From what a VTK file holds to a volume or particles.
#include <algorithm>
#include <map>

#include "io/failure.hpp"
#include "io/particles/column_roles.hpp"
#include "io/text.hpp"
#include "io/volume/stored_volume.hpp"
#include "io/vtk/vtk_file.hpp"

namespace metamarch::io {
namespace {

/// One component before several, the points' before the cells', and SCALARS before a FIELD's
/// arrays.
std::size_t bestOf(const std::vector<VtkArray>& arrays, std::size_t on_points) {
  const auto rank = [&](const VtkArray& array) {
    return std::tuple(array.components > 1, &array >= arrays.data() + on_points,
                      array.section != "scalars", array.name.starts_with("vtk"));
  };
  return std::ranges::min_element(arrays, {}, rank) - arrays.begin();
}

std::vector<std::string> namesOf(const std::vector<VtkArray>& arrays) {
  std::vector<std::string> names(arrays.size());
  std::ranges::transform(arrays, names.begin(), &VtkArray::name);
  return names;
}

Reader openVolume(const VtkFile& file, const ReadOptions& options) {
  if (!file.dims) fail("the image has no dimensions; the file may be truncated");
  std::vector<VtkArray> arrays = file.point_data;
  arrays.insert(arrays.end(), file.cell_data.begin(), file.cell_data.end());
  if (arrays.empty()) fail("there are no SCALARS to mesh; the file may be truncated");
  const std::vector<std::string> names = namesOf(arrays);
  const std::size_t chosen = chooseArray(names, options, bestOf(arrays, file.point_data.size()));
  const VtkArray& array = arrays[chosen];
  const bool on_cells =
      chosen >= file.point_data.size();  // Then samples stand at the cells' centres.

  StoredVolume stored;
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
  stored.data = array.bytes();
  return withArrays(volumeReader(std::move(stored)), names, chosen, options);
}

Reader openParticles(const VtkFile& file, const WantedArrays& wanted) {
  if (!file.points) fail("there are no POINTS; the file may be truncated");
  const VtkArray& points = *file.points;
  if (points.components != 3) fail("the POINTS are not numbers");
  std::map<const VtkArray*, Bytes> decoded;
  const auto column = [&](const VtkArray& array, std::size_t component) {
    if (!decoded.contains(&array)) decoded[&array] = array.bytes();
    const std::size_t size = sizeOf(array.scalar);
    return Column{decoded[&array].from(component * size).data(), array.components * size,
                  array.scalar, array.big_endian};
  };
  ParticleColumns columns{points.tuples, {column(points, 0), column(points, 1), column(points, 2)}};
  for (const VtkArray& array : file.point_data) {
    if (array.tuples != points.tuples) fail("POINT_DATA and POINTS give different counts");
    columns.adopt(array.section == "colorscalars" ? std::string_view("color") : array.name,
                  array.components, wanted,
                  [&](std::size_t component) { return column(array, component); });
  }
  ParsedFrame frame = particlesFrom(columns);
  if (file.dataset == "structuredgrid") {
    frame.warnings.emplace_back("took the STRUCTURED_GRID's points as particles, not as a volume");
  }
  Reader reader = readerOf({std::move(frame)});
  reader.arrays = namesOf(file.point_data);
  return reader;
}

}  // namespace

Reader readerOf(const VtkFile& file, const OpenFile& opened) {
  return file.dataset == "structuredpoints" ? openVolume(file, opened.options)
                                            : openParticles(file, opened.wanted);
}

}  // namespace metamarch::io
