// scikit-image's `values`: for each vertex, the largest range of any cell round its edge.
#include <algorithm>

#include "base/parallel.hpp"
#include "metamarch/mesh.hpp"
#include "python/core/arrays.hpp"

namespace metamarch::python {
namespace {

using FloatVolume = nb::ndarray<const float, nb::ndim<3>, nb::device::cpu>;

/// The four cells have 3 x 3 edges like this one. Beyond the grid the border is repeated, which
/// makes a flat cell whose range is within that of its neighbour.
float largestRange(const Volume& volume, const Strides& strides, const GridEdge& edge) {
  const int u = (edge.axis + 1) % 3;
  const int v = (edge.axis + 2) % 3;
  const auto offset = [&](int axis, int step) {
    return std::clamp(edge.start[axis] + step, 0, volume.dims[axis] - 1) * strides[axis];
  };
  const float* starts = static_cast<const float*>(volume.data) + offset(edge.axis, 0);
  const float* ends = static_cast<const float*>(volume.data) + offset(edge.axis, 1);
  float low[3][3];
  float high[3][3];
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      const std::ptrdiff_t at = offset(u, i - 1) + offset(v, j - 1);
      low[i][j] = std::min(starts[at], ends[at]);
      high[i][j] = std::max(starts[at], ends[at]);
    }
  }
  float largest = 0;
  for (const int i : {0, 2}) {
    for (const int j : {0, 2}) {
      largest = std::max(largest, std::max({high[1][1], high[i][1], high[1][j], high[i][j]}) -
                                      std::min({low[1][1], low[i][1], low[1][j], low[i][j]}));
    }
  }
  return largest;
}

nb::object cellRanges(const FloatVolume& array, const DenseArray& edge_array) {
  const Volume volume = volumeOf(AnyArray(array));
  const Strides strides = stridesOf(volume);
  const std::span<const GridEdge> edges = itemsOf<GridEdge>(edge_array);
  std::vector<float> ranges(edges.size());
  {
    const nb::gil_scoped_release no_gil;
    parallelFor(edges.size(),
                [&](std::size_t i) { ranges[i] = largestRange(volume, strides, edges[i]); });
  }
  return toNumpy<float>(std::move(ranges));
}

}  // namespace

void bindCellRanges(nb::module_& module) {
  module.def("cell_ranges", cellRanges);
}

}  // namespace metamarch::python
