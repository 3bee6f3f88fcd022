// Chooses the grid for a scene or for particles.
#pragma once

#include "core/lattice.hpp"
#include "core/particles.hpp"
#include "metamarch/mesher.hpp"

namespace metamarch {

/// A grid of cubic cells, and the coordinates in which a field is evaluated on it. Those count
/// cells from `zero`, and the grid's first sample is at `shift`.
///
/// A grid of so many samples has zero at its first one. A grid of a given cell has it at a place
/// that is fixed in the world. It may then grow or move from frame to frame, and whatever stands
/// still is computed from the very same numbers.
struct FieldGrid {
  Grid grid;
  Vec3 zero;  ///< In the source's own coordinates, which for particles start at their origin.
  Int3 shift;
  std::optional<Vec3> anchor;  ///< `zero` in the world, if it is fixed there.
  bool sparse = false;         ///< Its empty blocks may cost nothing.

  double cell() const { return grid.transform[0][0]; }
};

/// With a given cell, zero is at the multiple of this many cells that is nearest the grid's middle:
/// near enough for float32, and at the world's own zero for most grids. A sparse grid keeps it
/// there while any part of the grid is that near, so that a stray particle does not move it.
inline constexpr int kAnchorCells = 4096;

/// Keeps rounding from adding a layer beyond a side that lies on a layer of samples, in cells.
inline constexpr double kOnSample = 1e-6;

/// The box that holds a scene's surface at this level, or at both of its signs.
Box fitScene(const Scene& scene, double level, bool both_signs = false);

FieldGrid sceneGrid(const Scene& scene, const MeshOptions& options);

/// Whether particleGrid uses the particles' extent.
inline bool needsExtent(const Particles& particles, const MeshOptions& options) {
  return !particles.bounds && !options.bounds;
}

/// How far the surface may lie from the centre of a particle of this radius.
double reachOf(double radius, const MeshOptions& options);

FieldGrid particleGrid(const Particles& particles, const ParticleExtent& extent,
                       const MeshOptions& options);

/// The extent of particles in host memory.
ParticleExtent extentOf(const ParticleArrays& particles);

}  // namespace metamarch
