// Cutting a grid into tiles, and meshing one. Along an axis, with tiles of size S and overlap m:
//
//   samples that tile k reads    |kS-2m . . . . . . . . . . . . . . . (k+1)S|
//   cells that it owns                  |kS-m . . . . . . . (k+1)S-m|
//
// A tile is meshed like any volume, but placed as part of the whole grid, so that its vertices are
// rounded alike. Its border spoils the mesh only within the overlap, which is then dropped. Tiles
// end where chunks of storage do, so one that is a single chunk reads from 8 of them and not 27.
#include <algorithm>
#include <numeric>

#include "base/host_memory.hpp"
#include "base/mapped_file.hpp"
#include "cpu/cpu_engine.hpp"
#include "mesh/geometry.hpp"
#include "mesh/parts.hpp"
#include "metamarch/tiles.hpp"
#include "plan/mesh_arrays.hpp"
#include "plan/placement.hpp"
#include "plan/planner.hpp"
#include "plan/validate.hpp"
#include "plan/volume_view.hpp"
#include "tiles/cells.hpp"

namespace metamarch {
namespace {

/// How many samples beyond a cell have a say in its triangles and their vertices.
int overlapFor(const MeshOptions& options) {
  // A normal takes the samples on either side of an edge's ends. A quad takes the cells round its
  // edge too, and each pass of smoothing looks two crossings further.
  const bool plain = options.method != Method::kDual && options.smooth == 0 &&
                     options.unknown == Unknown::kOutside;
  return plain ? 3 : 6 + 2 * options.smooth;
}

/// Meshes samples that start at index `first` of `whole`, with edges by either method.
Mesh meshWithin(const Grid& whole, Int3 first, Volume samples, const MeshOptions& options,
                int threads, const Progress& progress) {
  samples.transform = whole.transform;
  const Source source = std::move(samples);
  const std::unique_ptr<Engine> engine = cpu::makeEngine({.threads = threads});
  Planner planner;
  MeshInfo info;
  Job job = planner.plan(source, options, *engine, nullptr, info);
  job.channels.edges = true;
  const Placement common = placementOf(whole, Inside::kAbove);
  for (Setting* setting : {&job.setting, job.negative ? &*job.negative : &job.setting}) {
    Placement& placement = setting->placement;
    placement.pivot = {common.pivot.x - static_cast<float>(first.x),
                       common.pivot.y - static_cast<float>(first.y),
                       common.pivot.z - static_cast<float>(first.z)};
    placement.offset = common.offset;
    placement.margin = common.margin;
  }
  Mesh mesh;
  MeshArrays arrays(mesh, job.channels);
  engine->run(job, nullptr, progress, arrays, info);
  MappedFile::checkHolderOf(std::get<Volume>(source).data);
  mesh.origin = outputOrigin(whole);
  mesh.parts = std::move(info.parts);
  for (GridEdge& edge : mesh.edges) edge.start = toEdgeStart(startOf(edge) + first);
  return mesh;
}

/// See axisOf. The two are written one after the other.
void markSecondCopies(Mesh& mesh) {
  for (const PartRange& range : partRanges(mesh)) {
    const auto edges = std::span(mesh.edges).subspan(range.first_vertex, range.vertices);
    for (std::size_t i = 1; i < edges.size(); ++i) {
      if (edges[i] == edges[i - 1]) edges[i].axis = static_cast<std::int16_t>(~edges[i].axis);
    }
  }
}

/// A vertex of the dual method comes with the cell or the edge that owns it, which may own several.
/// In place of an axis it gets its rank among those of the same sample, in the order of writing.
void rankWithinSamples(Mesh& mesh) {
  std::vector<std::uint32_t> order(mesh.edges.size());
  std::iota(order.begin(), order.end(), 0);
  for (const PartRange& range : partRanges(mesh)) {
    const auto part = std::span(order).subspan(range.first_vertex, range.vertices);
    std::ranges::stable_sort(part, {}, [&](std::uint32_t i) { return mesh.edges[i].start; });
    const GridEdge* before = nullptr;
    for (const std::uint32_t i : part) {
      GridEdge& edge = mesh.edges[i];
      const bool follows = before != nullptr && before->start == edge.start;
      edge.axis = static_cast<std::int16_t>(follows ? before->axis + 1 : 0);
      before = &edge;
    }
  }
}

}  // namespace

bool canBeTiled(const MeshOptions& options) {
  return options.labels ? options.smooth == 0 : options.level.has_value();
}

Tiling::Tiling(const Grid& grid, const MeshOptions& options, const std::array<int, 3>& size)
    : grid_(grid), options_(options), size_(size) {
  validate(options);
  if (!canBeTiled(options)) {
    throw Error(Error::Kind::kInvalidInput, "tiles need a level, or labels with no smoothing",
                {{options.labels ? Parameter::kSmooth : Parameter::kLevel}});
  }
  // Without two samples on each axis there is nothing to crop, and the check below says so.
  if (options.bounds && std::ranges::min(grid.dims) >= 2) {
    const auto [first, dims] = samplesCovering(grid, *options.bounds);
    const Vec3 corner = mapPoint(grid.transform, {1.0 * first[0], 1.0 * first[1], 1.0 * first[2]});
    for (int axis = 0; axis < 3; ++axis) grid_.transform[axis][3] = corner[axis];
    grid_.dims = dims;
    first_ = first;
    options_.bounds.reset();
  }
  validate(grid_);
  overlap_ = overlapFor(options);
  for (int axis = 0; axis < 3; ++axis) {
    int& side = size_[axis] = std::clamp(size[axis], 1, kMaxAxisSamples);
    while (side < 4 * overlap_) side *= 2;
    first_place_[axis] = (first_[axis] + overlap_ + 1) / side;
    const int last_place = (first_[axis] + grid_.dims[axis] - 1) / side;
    places_[axis] = std::max(last_place - first_place_[axis], 0) + 1;
  }
}

std::size_t Tiling::size() const {
  return std::size_t{1} * places_[0] * places_[1] * places_[2];
}

std::array<int, 3> Tiling::placeOf(std::size_t tile) const {
  if (tile >= size()) throw Error(Error::Kind::kInvalidInput, "there is no such tile");
  const Int3 place = unflatten(tile, toInt3(places_)) + toInt3(first_place_);
  return {place.x, place.y, place.z};
}

IndexRange Tiling::samplesOf(std::size_t tile) const {
  const std::array<int, 3> place = placeOf(tile);
  IndexRange range;
  for (int axis = 0; axis < 3; ++axis) {
    const int start = place[axis] * size_[axis];
    range.first[axis] = std::max(start - 2 * overlap_, first_[axis]);
    range.dims[axis] =
        std::min(start + size_[axis], first_[axis] + grid_.dims[axis]) - range.first[axis];
  }
  return range;
}

Mesh Tiling::mesh(std::size_t tile, const Volume& samples, int threads,
                  const Progress& progress) const try {
  const IndexRange range = samplesOf(tile);
  if (samples.dims != range.dims || threads < 0) {
    throw Error(Error::Kind::kInvalidInput,
                threads < 0 ? "threads must not be negative" : "these are not the tile's samples");
  }
  const std::array<int, 3> place = placeOf(tile);
  std::array<int, 3> low{};  // Of its own cells, in `grid_`.
  std::array<int, 3> high{};
  bool at_border = false;
  for (int axis = 0; axis < 3; ++axis) {
    const int start = place[axis] * size_[axis] - overlap_ - first_[axis];
    const int nth = place[axis] - first_place_[axis];
    low[axis] = nth == 0 ? -1 : start;
    high[axis] = nth == places_[axis] - 1 ? kMaxAxisSamples : start + size_[axis];
    at_border |= range.first[axis] == first_[axis] || nth == places_[axis] - 1;
  }

  const bool dual = options_.method == Method::kDual;
  MeshOptions options = options_;
  options.open |= !at_border;  // Caps would only be dropped.
  Mesh mesh =
      meshWithin(grid_, toInt3(range.first) - toInt3(first_), samples, options, threads, progress);
  if (dual) {
    rankWithinSamples(mesh);
  } else if (options.unknown == Unknown::kSkip) {
    markSecondCopies(mesh);
  }

  std::vector<Triangle> own;
  for (const Triangle& triangle : mesh.triangles) {
    // The halves of a quad start at the same vertex, so they stay together.
    const Int3 cell = dual ? startOf(mesh.edges[triangle[0]]) : cellOf(triangle, mesh.edges);
    if (cell.x >= low[0] && cell.y >= low[1] && cell.z >= low[2] && cell.x < high[0] &&
        cell.y < high[1] && cell.z < high[2]) {
      own.push_back(triangle);
    }
  }
  own.shrink_to_fit();
  replaceTriangles(mesh, std::move(own));
  return mesh;
} catch (const std::bad_alloc&) {
  throw NoRoom("out of memory for a tile");
}

}  // namespace metamarch
