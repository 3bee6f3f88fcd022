// Joins tiles by their vertices' edge ids. An id is the edge's rank in the order that one pass
// writes (core/lattice.hpp), so one sort both finds the copies of a vertex and restores that order.
#include <tbb/parallel_sort.h>

#include <map>

#include "base/host_memory.hpp"
#include "base/label.hpp"
#include "mesh/geometry.hpp"
#include "mesh/parts.hpp"
#include "metamarch/tiles.hpp"
#include "plan/engine.hpp"
#include "plan/placement.hpp"
#include "plan/volume_view.hpp"
#include "tiles/cells.hpp"

namespace metamarch {
namespace {

struct EdgeIds {
  Lattice lattice;
  bool by_block;  ///< Labels take their bricks row by row instead.

  /// By brick, layer, axis, row and column. A cell has the id of its edge along axis 0.
  std::uint64_t of(Int3 start, int axis = 0) const {
    const Int3 at = start + Int3{1, 1, 1} * lattice.border;
    const Int3 brick{at.x / kBrickCells, at.y / kBrickCells, at.z / kBrickCells};
    const Int3 within = at - brick * kBrickCells;
    const Int3 bricks = lattice.blocks * kBlockBricks;
    const std::int64_t bricks_before =
        by_block ? std::int64_t{lattice.blockIndex(blockOf(brick))} * kBricksInBlock +
                       indexInBlock(brick)
                 : (std::int64_t{brick.z} * bricks.y + brick.y) * bricks.x + brick.x;
    return bricks_before << 24 | within.z << 21 | axis << 6 | within.y << 3 | within.x;
  }

  std::uint64_t of(const GridEdge& edge) const {
    return 2 * of(startOf(edge), axisOf(edge)) + (edge.axis < 0 ? 1 : 0);
  }
};

struct Ranked {
  std::uint64_t rank;
  std::size_t index;
  bool operator<(const Ranked& other) const {
    return rank != other.rank ? rank < other.rank : index < other.index;
  }
};

/// The items of each range, in the order of their ranks. Range i ends at ends[i].
template <class RankOf>
Array<Ranked> sortedWithin(const std::vector<std::size_t>& ends, const RankOf& rank_of) {
  Array<Ranked> items(ends.back());
  parallelFor(items.size(), [&](std::size_t i) { items[i] = {rank_of(i), i}; });
  parallelFor(ends.size(), [&](std::size_t i) {
    tbb::parallel_sort(&items[0] + (i == 0 ? 0 : ends[i - 1]), &items[0] + ends[i]);
  });
  return items;
}

/// The tiles as one mesh, in which a vertex on a seam still has a copy for each of them.
Mesh concatenate(const std::vector<Mesh>& tiles, bool by_sign) {
  struct Piece {
    const Mesh* tile;
    PartRange range;
  };
  std::map<PartKey, std::pair<Part, std::vector<Piece>>> parts;
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  for (const Mesh& tile : tiles) {
    checkMesh(tile);
    if (tile.triangles.empty()) continue;
    if (tile.edges.empty()) throw Error(Error::Kind::kInvalidInput, "a tile has lost its edges");
    const std::vector<PartRange> ranges = partRanges(tile);
    for (std::size_t i = 0; i < ranges.size(); ++i) {
      const Part part = tile.parts.empty() ? Part{} : tile.parts[i];
      auto& entry = parts[by_sign ? PartKey{0, part.label.negative, 0} : kPartKey(part)];
      entry.first = part;
      entry.second.push_back({&tile, ranges[i]});
    }
    vertices += tile.positions.size();
    triangles += tile.triangles.size();
  }
  checkVertexCount(vertices);
  requireHostMemory(40 * vertices + 28 * triangles, "stitching the tiles",
                    "mesh a part of the grid, or at a level with less surface");

  Mesh mesh;
  mesh.triangles.reserve(triangles);
  for (auto& [key, entry] : parts) {
    auto& [part, pieces] = entry;
    part.vertices = part.triangles = 0;
    for (const Piece& piece : pieces) {
      const PartRange& range = piece.range;
      for (std::size_t i = 0; i < range.triangles; ++i) {
        Triangle& triangle = mesh.triangles.emplace_back(
            range.local(piece.tile->triangles[range.first_triangle + i]));
        for (std::uint32_t& index : triangle) index += mesh.positions.size();
      }
      const auto append = [&](auto channel) {
        const auto& from = piece.tile->*channel;
        if (from.empty()) return;
        (mesh.*channel).reserve(vertices);
        const auto* first = &from[range.first_vertex];
        (mesh.*channel).insert((mesh.*channel).end(), first, first + range.vertices);
      };
      append(&Mesh::positions);
      append(&Mesh::normals);
      append(&Mesh::colors);
      append(&Mesh::edges);
      part.vertices += range.vertices;
      part.triangles += range.triangles;
    }
    if (!pieces[0].tile->parts.empty()) mesh.parts.push_back(part);
  }
  checkMesh(mesh);
  return mesh;
}

void mergeVertices(Mesh& mesh, const EdgeIds& ids) {
  std::vector<std::size_t> ends;
  for (const PartRange& range : partRanges(mesh))
    ends.push_back(range.first_vertex + range.vertices);
  const Array<Ranked> sorted =
      sortedWithin(ends, [&](std::size_t i) { return ids.of(mesh.edges[i]); });
  Array<std::uint32_t> new_index(sorted.size());
  std::vector<std::uint32_t> kept;
  for (std::size_t part = 0, i = 0; part < ends.size(); ++part) {
    const std::size_t kept_before = kept.size();
    for (const std::size_t first = i; i < ends[part]; ++i) {
      if (i == first || sorted[i].rank != sorted[i - 1].rank) kept.push_back(sorted[i].index);
      new_index[sorted[i].index] = kept.size() - 1;
    }
    if (!mesh.parts.empty()) mesh.parts[part].vertices = kept.size() - kept_before;
  }
  parallelFor(mesh.triangles.size(), [&](std::size_t i) {
    for (std::uint32_t& index : mesh.triangles[i]) index = new_index[index];
  });
  mesh.positions = gather(mesh.positions, kept);
  mesh.normals = gather(mesh.normals, kept);
  mesh.colors = gather(mesh.colors, kept);
  mesh.edges = gather(mesh.edges, kept);
}

/// Triangles go by their cells. Quads go by their first side, which no other has in that direction.
void sortTriangles(Mesh& mesh, const EdgeIds& ids) {
  const std::size_t together = mesh.quads ? 2 : 1;
  std::vector<std::size_t> ends;
  for (const PartRange& range : partRanges(mesh))
    ends.push_back((range.first_triangle + range.triangles) / together);
  const Array<Ranked> sorted = sortedWithin(ends, [&](std::size_t i) {
    const Triangle& triangle = mesh.triangles[together * i];
    return mesh.quads ? std::uint64_t{triangle[0]} << 32 | triangle[1]
                      : ids.of(cellOf(triangle, mesh.edges));
  });
  std::vector<Triangle> triangles(mesh.triangles.size());
  parallelFor(sorted.size(), [&](std::size_t i) {
    std::copy_n(&mesh.triangles[together * sorted[i].index], together, &triangles[together * i]);
  });
  mesh.triangles = std::move(triangles);
}

}  // namespace

Mesh Tiling::stitch(std::vector<Mesh> tiles, const Progress& progress) const try {
  const auto report = [&](double share) {
    if (progress) progress(share);
  };
  const bool closed = !options_.open && options_.unknown == Unknown::kOutside;
  const EdgeIds ids{Lattice::of(toInt3(grid_.dims), closed), !options_.labels};
  Mesh mesh = concatenate(tiles, options_.inside == Inside::kBoth && !options_.labels);
  tiles.clear();
  mesh.origin = outputOrigin(grid_);
  mesh.quads = options_.method == Method::kDual;
  if (mesh.triangles.empty()) return mesh;
  report(0.1);
  mergeVertices(mesh, ids);
  report(0.5);
  sortTriangles(mesh, ids);
  if (!options_.edges) mesh.edges = std::vector<GridEdge>();
  for (GridEdge& edge : mesh.edges) edge.axis = axisOf(edge);
  report(1);
  return mesh;
} catch (const std::bad_alloc&) {
  throw NoRoom("out of memory for stitching the tiles");
}

}  // namespace metamarch
