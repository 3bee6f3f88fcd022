// Meshes a function: its values go into a sparse tree, from which each tile that has any of the
// surface is filled and meshed. So time and memory go with the surface, not with the grid.
#include "base/host_memory.hpp"
#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "metamarch/tiles.hpp"
#include "tiles/sample_tree.hpp"

namespace metamarch {
namespace {

/// A tile of this many samples a side stays in a core's cache.
constexpr int kFunctionTile = 64;

// The shares of the work that are done after evaluating and after meshing.
constexpr double kEvaluated = 0.7;
constexpr double kTilesMeshed = 0.85;

/// 0 outside. The two parts of Inside::kBoth are 1 and -1.
int partAt(double value, const MeshOptions& options) {
  const double level = options.level.value_or(0);
  if (options.inside == Inside::kBoth)
    return (value >= std::abs(level)) - (value <= -std::abs(level));
  return static_cast<int>(options.inside == Inside::kAbove ? value >= level : value <= level);
}

bool mayHaveSurface(const SampleTree& tree, const IndexRange& range, const MeshOptions& options) {
  std::optional<int> part;
  for (int axis = 0; axis < 3; ++axis) {
    const int end = range.first[axis] + range.dims[axis];
    // What is beyond the grid is outside.
    if (range.first[axis] == 0 || end == tree.result().grid.dims[axis]) part = 0;
  }
  return !tree.forEachLeaf(range, [&](const IndexRange&, double value, bool exact) {
    if (!part) part = partAt(value, options);
    return !exact && part == partAt(value, options);
  });
}

template <class Sample>
Volume samplesFrom(const SampleTree& tree, const IndexRange& range, SampleType type) {
  const auto [width, height, depth] = range.dims;
  const std::size_t row = width;
  const std::size_t plane = row * height;
  requireHostMemory(plane * depth * sizeof(Sample), "a tile", "try less smoothing");
  const std::shared_ptr<char> memory = allocateUninitialized(plane * depth * sizeof(Sample));
  auto* samples = reinterpret_cast<Sample*>(memory.get());
  tree.forEachLeaf(range, [&](const IndexRange& leaf, double value, bool) {
    Sample* corner = samples + (leaf.first[0] - range.first[0]) +
                     (leaf.first[1] - range.first[1]) * row +
                     (leaf.first[2] - range.first[2]) * plane;
    for (int z = 0; z < leaf.dims[2]; ++z) {
      for (int y = 0; y < leaf.dims[1]; ++y)
        std::fill_n(corner + z * plane + y * row, leaf.dims[0], static_cast<Sample>(value));
    }
    return true;
  });
  return {.data = samples, .type = type, .dims = range.dims, .owner = memory};
}

void checkFunctionOptions(const MeshOptions& options, const FunctionOptions& how) {
  const auto require = [](bool holds, const char* message, std::vector<Remedy> remedies = {}) {
    if (!holds) throw Error(Error::Kind::kInvalidInput, message, std::move(remedies));
  };
  require(options.bounds.has_value(), "a function needs bounds", {{Parameter::kBounds}});
  require(options.level.has_value(), "a function needs a level", {{Parameter::kLevel}});
  require(!options.labels, "only a volume can have labels", {{Parameter::kLabels}});
  require(how.slope > 0, "the slope must be positive");
  require(how.batch >= 8, "a batch must have at least 8 points");
  require(how.threads >= 0, "threads must not be negative");
}

}  // namespace

FunctionResult meshFunction(const FieldFunction& function, const MeshOptions& options, Mesh& mesh,
                            const FunctionOptions& how) try {
  checkFunctionOptions(options, how);
  const Grid grid = gridOf(Scene{}, options);
  MeshOptions on_grid = options;
  on_grid.bounds.reset();
  const Tiling tiling(grid, on_grid, {kFunctionTile, kFunctionTile, kFunctionTile});

  FunctionOptions evaluating = how;
  evaluating.progress = partOf(how.progress, 0, kEvaluated);
  auto tree = std::make_unique<const SampleTree>(function, grid, options, evaluating);
  const FunctionResult result = tree->result();

  std::vector<Mesh> tiles(tiling.size());
  Meter meter(partOf(how.progress, kEvaluated, kTilesMeshed), tiles.size());
  const auto mesh_tile = [&](std::size_t i) {
    const IndexRange range = tiling.samplesOf(i);
    if (mayHaveSurface(*tree, range, options)) {
      const Volume samples = tree->isSinglePrecision()
                                 ? samplesFrom<float>(*tree, range, SampleType::kFloat32)
                                 : samplesFrom<double>(*tree, range, SampleType::kFloat64);
      tiles[i] = tiling.mesh(i, samples, 1, [&](double) { meter.add(); });
    }
    meter.add(1);
  };
  ThreadPool(threadCount(how.threads)).run([&] {
    parallelFor(tiles.size(), mesh_tile);
    tree.reset();
    mesh = tiling.stitch(std::move(tiles), partOf(how.progress, kTilesMeshed, 1));
  });
  return result;
} catch (const std::bad_alloc&) {
  throw NoRoom("out of memory; try fewer samples");
}

}  // namespace metamarch
