// Meshing a grid that is never in memory whole: one that is stored in chunks, or a function.
//
// The grid is meshed a tile at a time on the CPU, and the tiles are stitched into the very mesh
// that one pass would give. Only the dual method's vertices and quads come in another order, and
// beyond plain marching cubes, a number may differ in its last digit.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "metamarch/mesher.hpp"

namespace metamarch {

/// A box of a grid's samples.
struct IndexRange {
  std::array<int, 3> first{};
  std::array<int, 3> dims{};
};

/// Whether a volume can be meshed in tiles with these options. Smoothed labels cannot, since each
/// keeps its whole volume, and nor can anything that has neither labels nor a level.
bool canBeTiled(const MeshOptions& options);

/// Cuts a grid into tiles. Any thread or machine may mesh any of them, given an equal Tiling.
class Tiling {
 public:
  /// Tiles end at multiples of `size`, and start a few samples before one, to overlap. Smoothing
  /// needs more overlap, and may double the size. Throws Error if the grid or options are invalid.
  Tiling(const Grid& grid, const MeshOptions& options, const std::array<int, 3>& size);

  /// How many tiles there are.
  std::size_t size() const;

  /// The part of the grid that is meshed, as in MeshInfo.
  const Grid& grid() const { return grid_; }

  /// The samples that a tile needs.
  IndexRange samplesOf(std::size_t tile) const;

  /// A tile's share of the mesh, from those samples in host memory. Their transform is not used.
  /// It is open, and its `edges` tell `stitch` which vertices it has in common with other tiles.
  Mesh mesh(std::size_t tile, const Volume& samples, int threads = 0,
            const Progress& progress = {}) const;

  /// Joins the meshes of all the tiles, in any order. It takes about twice their memory.
  Mesh stitch(std::vector<Mesh> tiles, const Progress& progress = {}) const;

 private:
  /// The multiple of `size_` on each axis that the tile starts just before.
  std::array<int, 3> placeOf(std::size_t tile) const;

  Grid grid_;
  MeshOptions options_;
  std::array<int, 3> first_{};  ///< Of `grid_`, in the grid that was given.
  std::array<int, 3> size_{};
  std::array<int, 3> first_place_{};
  std::array<int, 3> places_{};
  int overlap_ = 0;  ///< How far a tile reads beyond its own cells, on each side.
};

/// Fills in the value at each point. It is called on the caller's thread, and may throw.
using FieldFunction = std::function<void(std::span<const Vec3> points, std::span<double> values)>;

struct FunctionOptions {
  /// The most that the value changes over a unit of distance: 1 for a signed distance. With
  /// infinity, every sample is evaluated.
  double slope = 1;
  std::size_t batch = std::size_t{1} << 18;  ///< The most points in one call. At least 8.
  int threads = 0;                           ///< As in MesherOptions.
  Progress progress{};
};

struct FunctionResult {
  Grid grid{};
  std::size_t evaluations = 0;
  /// The largest slope that was seen. If it is above the bound, the mesh is still sound, but may be
  /// blocky or lack small parts.
  double steepest = 0;
};

/// Meshes a function on the grid that MeshOptions::bounds gives, with `samples` or `cell`, and at
/// its `level`. It is evaluated coarse to fine, and only where the slope allows a surface nearby,
/// yet the mesh is that of a volume of all the samples. Throws Error.
FunctionResult meshFunction(const FieldFunction& function, const MeshOptions& options, Mesh& mesh,
                            const FunctionOptions& how = {});

}  // namespace metamarch
