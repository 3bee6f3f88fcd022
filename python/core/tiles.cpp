// Meshing arrays that are stored in chunks, and functions.
#include "metamarch/tiles.hpp"

#include "base/host_memory.hpp"
#include "python/core/records.hpp"
#include "python/core/sources.hpp"

namespace metamarch::python {
namespace {

/// Python's _core.Tiling.
struct ArrayTiling {
  MeshOptions options;
  int threads;
  Tiling tiling;
};

std::optional<ArrayTiling> tilingOf(const std::array<int, 3>& dims, const nb::dict& keywords,
                                    const std::array<int, 3>& size) {
  const Request request = parseRequest(keywords, kForArray);
  const MeshOptions options = asGiven(request);
  if (!canBeTiled(options) || request.mesher.backend == Backend::kCuda) return std::nullopt;
  const Grid grid{dims, placed({}, request).transform};
  return ArrayTiling{options, request.mesher.threads, Tiling(grid, options, size)};
}

nb::tuple slicesOf(const ArrayTiling& self, std::size_t tile) {
  const IndexRange range = self.tiling.samplesOf(tile);
  const auto slice = [&](int i) {
    return nb::slice(range.first[i], range.first[i] + range.dims[i]);
  };
  return nb::make_tuple(slice(0), slice(1), slice(2));
}

nb::dict meshTile(const ArrayTiling& self, std::size_t tile, const Given& samples, bool alone) {
  return toRecord(interruptibly([&](const Progress& progress) {
    return self.tiling.mesh(tile, std::get<Volume>(samples.source), alone ? self.threads : 1,
                            progress);
  }));
}

/// It empties the list as it goes, so that no tile is in memory twice.
nb::dict stitchTiles(const ArrayTiling& self, const nb::list& records) {
  std::vector<Mesh> tiles;
  for (std::size_t i = 0; i < records.size(); ++i) {
    tiles.push_back(toMesh(nb::cast<nb::dict>(records[i])));
    records[i] = nb::none();
  }
  Mesh mesh = interruptibly(
      [&](const Progress& progress) { return self.tiling.stitch(std::move(tiles), progress); });
  requireListedLabels(self.options, mesh.parts);
  nb::dict record = toRecord(std::move(mesh));
  record["affine"] = self.tiling.grid().transform;
  return record;
}

/// `function` takes an N x 3 array of float64 and returns a dense one of N.
nb::dict meshCallable(const nb::callable& function, const nb::dict& keywords, double slope,
                      std::size_t batch) {
  const Request request = parseRequest(keywords, kForFunction);
  const FieldFunction evaluate = [&](std::span<const Vec3> points, std::span<double> values) {
    const nb::gil_scoped_acquire gil;
    const auto result =
        nb::cast<nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu>>(
            function(toNumpy<double>(std::vector<Vec3>(points.begin(), points.end()))));
    std::copy_n(result.data(), std::min(result.size(), values.size()), values.begin());
  };
  Mesh mesh;
  const FunctionResult result = interruptibly([&](const Progress& progress) {
    return meshFunction(evaluate, asGiven(request), mesh,
                        {slope, batch, request.mesher.threads, progress});
  });
  nb::dict record = toRecord(std::move(mesh));
  record["affine"] = result.grid.transform;
  record["steepest"] = result.steepest;
  return record;
}

}  // namespace

void bindTiles(nb::module_& module) {
  nb::class_<ArrayTiling>(module, "Tiling")
      .def_static("of", tilingOf)
      .def("__len__", [](const ArrayTiling& self) { return self.tiling.size(); })
      .def("slices", slicesOf)
      .def("mesh", meshTile)
      .def("stitch", stitchTiles);
  module.def("mesh_function", meshCallable);
  module.def("require_memory", [](std::size_t bytes, const char* what, const char* advice) {
    requireHostMemory(bytes, what, advice);
  });
}

}  // namespace metamarch::python
