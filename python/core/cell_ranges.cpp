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
  const float* start = static_cast<const float*>(volume.data);
  for (int axis = 0; axis < 3; ++axis) start += edge.start[axis] * strides[axis];
  const auto steps_on = [&](int axis) {
    const int at = edge.start[axis];
    return std::array{at > 0 ? -strides[axis] : 0, at + 1 < volume.dims[axis] ? strides[axis] : 0};
  };
  struct Range {
    float low, high;
    Range operator|(Range b) const { return {std::min(low, b.low), std::max(high, b.high)}; }
  };
  const auto of_edge = [start, along = strides[edge.axis]](std::ptrdiff_t step) {
    return Range{start[step], start[step]} | Range{start[step + along], start[step + along]};
  };
  float largest = 0;
#pragma GCC unroll 2
  for (const std::ptrdiff_t u : steps_on((edge.axis + 1) % 3)) {
#pragma GCC unroll 2
    for (const std::ptrdiff_t v : steps_on((edge.axis + 2) % 3)) {
      const Range cell = of_edge(0) | of_edge(u) | of_edge(v) | of_edge(u + v);
      largest = std::max(largest, cell.high - cell.low);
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
    parallelRanges(edges.size(), 1024, [&](std::size_t first, std::size_t end) {
      for (std::size_t i = first; i < end; ++i) ranges[i] = largestRange(volume, strides, edges[i]);
    });
  }
  return toNumpy<float>(std::move(ranges));
}

}  // namespace

void bindCellRanges(nb::module_& module) {
  module.def("cell_ranges", cellRanges);
}

}  // namespace metamarch::python
